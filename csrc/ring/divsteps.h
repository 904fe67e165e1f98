// The inverse that Bernstein and Yang's constant-time gcd gives.
#pragma once

#include "base/backend.h"

namespace gf2ring {

class Ring;

// A row of inverse_methods().
Word invert_bernstein_yang(const Ring& ring, Word* out, const Word* a);
double bernstein_yang_cost(Backend backend, size_t r);

}  // namespace gf2ring
