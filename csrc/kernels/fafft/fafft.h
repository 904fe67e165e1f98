// Products by the Frobenius additive FFT over GF(2^64) (CCK, section 7).
#pragma once

#include "base/backend.h"

namespace gf2ring {

struct FafftKernels {
  void (*multiply)(Word* out, const Word* a, const Word* b, size_t words);
  double (*cost)(size_t words);
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(FafftKernels, fafft_kernels)

// The contract of Product::operator(), for operands of up to 2^24 bits.
static inline void fafft_multiply(Backend backend, Word* out, const Word* a, const Word* b,
                                  size_t words) {
  fafft_kernels_for(backend).multiply(out, a, b, words);
}

static inline double fafft_cost(Backend backend, size_t words) {
  return fafft_kernels_for(backend).cost(words);
}

}  // namespace gf2ring
