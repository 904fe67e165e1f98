// The fastest inverse at the odd part of r, lifted by a step of Newton's for each factor 2.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// A row of inverse_methods().
Word invert_lifting(const Ring& ring, Word* out, const Word* a);
double lifting_cost(Backend backend, size_t r);

}  // namespace gf2ring
