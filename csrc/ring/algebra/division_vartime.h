// Division with remainder in GF(2)[x], of elements read as polynomials of degree below r.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// a = quotient b + remainder, with deg remainder < deg b. b is not zero. It takes about as long as
// four products, and the time depends on the degrees.
void divide_vartime(const Ring& ring, Word* quotient, Word* remainder, const Word* a,
                    const Word* b);

// out = (x^r - 1) / divisor, for a divisor of x^r - 1. In both, zero stands for x^r - 1.
void divide_modulus_vartime(const Ring& ring, Word* out, const Word* divisor);

}  // namespace gf2ring
