// The linear maps of the ring, each in a pass or two over an element. All are constant-time.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// Readable words that `fold` needs past the end of a product.
constexpr size_t kFoldSlack = kMaxVecWords + 1;

// Unless it says otherwise, a kernel has the contract of the Ring method of its name.
struct LinearKernels {
  // out = product mod x^r - 1, for a product of two elements.
  void (*fold)(Word* out, const Word* product, size_t r);
  // out = a^(2^k), by k squarings.
  void (*square)(Word* out, const Word* a, size_t r, size_t k);
  void (*shift)(Word* out, const Word* a, size_t r, size_t k);
  void (*conjugate)(Word* out, const Word* a, size_t r);
  double square_cost;  // the predicted time of one squaring, for each word
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(LinearKernels, linear_kernels)

}  // namespace gf2ring
