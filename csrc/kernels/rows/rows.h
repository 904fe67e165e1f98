// The row operation of Gaussian elimination, for rings whose elements fit a word.
#pragma once

#include "base/backend.h"

namespace gf2ring {

struct RowKernels {
  // out[i] = c a[i] + b[i] in the ring, for r < 64 and i < count, a multiple of kMaxVecWords.
  // A null b stands for zeros. out may be a or b.
  void (*multiply_add)(Word* out, Word c, const Word* a, const Word* b, size_t count, size_t r);
};
GF2RING_KERNEL_TABLE(RowKernels, row_kernels)

}  // namespace gf2ring
