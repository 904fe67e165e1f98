// Inversion by Fermat's little theorem: DGK's Algorithm 2 and BP's Algorithm 5, for every odd r.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// Two rows of the table in inverse_methods.h.
const char* fermat_objection(size_t r);
Word invert_fermat(const Ring& ring, Word* out, const Word* a);
Word invert_fermat_bp(const Ring& ring, Word* out, const Word* a);
double fermat_cost(Backend backend, size_t r);

}  // namespace gf2ring
