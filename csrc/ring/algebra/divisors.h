// What an element has in common with x^r - 1. All is constant-time.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// For each of `count` consecutive elements, a secret mask: whether it is a unit.
void are_units(const Ring& ring, Word* masks, const Word* a, size_t count);

// For each of `count` rows of `operands` consecutive elements, the gcd of x^r - 1 and the row, with
// zero for x^r - 1. The output is a separate buffer.
void gcds(const Ring& ring, Word* out, const Word* rows, size_t operands, size_t count);

// The predicted time of either for one element, roughly.
double divisor_cost(const Ring& ring);

// The ring modulo x^m - 1, from the cache of plans, so that it chooses its methods once.
std::shared_ptr<const Ring> smaller_ring(Backend backend, size_t m);

// out = a mod x^m - 1, for an element of r bits and a divisor m of r.
void fold_to_divisor(Backend backend, Word* out, size_t m, const Word* a, size_t r);

}  // namespace gf2ring
