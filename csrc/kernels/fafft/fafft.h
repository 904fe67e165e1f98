// Products by the Frobenius additive FFT over GF(2^64) (CCK, section 7). docs/fafft.md derives it.
#pragma once

#include "kernels/product/product.h"

namespace gf2ring {

struct FafftKernels {
  // The contract of a ProductKernel, for operands of up to kMaxR bits. It takes its own scratch
  // space. The tape holds the values of b.
  void (*multiply)(Word* out, const Word* a, const Word* b, size_t words, const ProductJob& job);
  // At how many points it evaluates. A value takes a word.
  size_t (*points)(size_t words);
  double (*cost)(size_t words);
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(FafftKernels, fafft_kernels)

}  // namespace gf2ring
