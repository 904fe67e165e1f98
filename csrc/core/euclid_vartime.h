// Inverses by Euclid's algorithm (BP, Algorithms 1 to 3). All are quadratic, and their branches and
// addresses depend on the element.
#pragma once

#include "core/backend.h"

namespace gf2ring {

class Ring;

// Each returns whether a is a unit, and if so writes its inverse. out may be a.
struct EuclidKernels {
  using Invert = bool (*)(Word* out, const Word* a, size_t r);
  Invert euclid_vartime, brunner_vartime, kobayashi_vartime;
};
GF2RING_KERNEL_TABLE(EuclidKernels, euclid_kernels)

// Rows of inverse_methods().
Word invert_euclid_vartime(const Ring& ring, Word* out, const Word* a);
Word invert_brunner_vartime(const Ring& ring, Word* out, const Word* a);
Word invert_kobayashi_vartime(const Ring& ring, Word* out, const Word* a);
// b / (a b) for a fresh random unit b. The time depends on a b, which for a unit a is uniform.
Word invert_blinded_vartime(const Ring& ring, Word* out, const Word* a);

}  // namespace gf2ring
