// Products by the Frobenius additive FFT over GF(2^64) (CCK, section 7). docs/fafft.md derives it.
#pragma once

#include "kernels/product/product.h"

namespace gf2ring {

struct FafftKernels {
  // A ProductKernel for operands of up to kMaxR bits. It takes its own scratch space, and the tape
  // holds the values of b. It may have a child, of top_words(words).
  ProductKernel multiply;
  // By how many words the product passes a power of two, if a child can supply those, and else 0.
  size_t (*top_words)(size_t words);
  // At how many points it evaluates, with a child of `top` words or none. A value takes a word.
  size_t (*points)(size_t words, size_t top);
  double (*cost)(size_t words, size_t top);  // without the child's
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(FafftKernels, fafft_kernels)

}  // namespace gf2ring
