// Inverses by Euclid's algorithm (BP, Algorithms 1 to 3). All are quadratic, and their branches and
// addresses depend on the element.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// Each returns whether a is a unit, and if so writes its inverse. out may be a.
struct EuclidKernels {
  using Invert = bool (*)(Word* out, const Word* a, size_t r);
  Invert euclid_vartime, brunner_vartime, kobayashi_vartime;
};
GF2RING_KERNEL_TABLE(EuclidKernels, euclid_kernels)

}  // namespace gf2ring
