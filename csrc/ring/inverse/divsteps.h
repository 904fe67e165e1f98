// Bernstein and Yang's constant-time gcd in a ring, and the inverse that it gives.
#pragma once

#include "base/backend.h"

namespace gf2ring {

class Ring;

// out = gcd(x^r - 1, and `count` consecutive elements), with zero for x^r - 1. Constant time.
void gcd_with_modulus(const Ring& ring, Word* out, const Word* elements, size_t count);

// A secret mask: whether gcd(x^r - 1, a) = 1. Constant time.
Word coprime_to_modulus(const Ring& ring, const Word* a);

// A row of inverse_methods().
Word invert_bernstein_yang(const Ring& ring, Word* out, const Word* a);
double bernstein_yang_cost(Backend backend, size_t r);

}  // namespace gf2ring
