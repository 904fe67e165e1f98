// The variable-time inverses, over the kernels of kernels/euclid.
#pragma once

#include "base/backend.h"

namespace gf2ring {

class Ring;

// Rows of inverse_methods().
Word invert_euclid_vartime(const Ring& ring, Word* out, const Word* a);
Word invert_brunner_vartime(const Ring& ring, Word* out, const Word* a);
Word invert_kobayashi_vartime(const Ring& ring, Word* out, const Word* a);
// b / (a b) for a fresh random unit b. The time depends on a b, which for a unit a is uniform.
Word invert_blinded_vartime(const Ring& ring, Word* out, const Word* a);

}  // namespace gf2ring
