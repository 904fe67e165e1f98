// Products by the Frobenius additive FFT over GF(2^64) (CCK, section 7). docs/product.md derives
// it.
#pragma once

#include "kernels/product/product.h"

namespace gf2ring {

// A second transform has 2^-drop as many points as the first. A drop of 0 stands for none.
constexpr unsigned kMaxDrop = 3;

struct FafftKernels {
  // A ProductKernel for operands of up to kMaxR bits. It takes its own scratch space, and the tape
  // holds the values of b and their diagonals. It may have a child, of top_words(words, drop).
  ProductKernel multiply;
  // By how many words the product passes its transforms, if a child can supply those, and else 0.
  size_t (*top_words)(size_t words, unsigned drop);
  // These are for a child of `top` words, or none.
  size_t (*tape_words)(size_t words, size_t top);
  double (*cost)(size_t words, size_t top);  // without the child's
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(FafftKernels, fafft_kernels)

}  // namespace gf2ring
