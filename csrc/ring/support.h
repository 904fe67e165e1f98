// Between elements and the positions of their ones.
#pragma once

#include "base/word.h"

namespace gf2ring {

// The lowest `count` positions, in rising order.
void list_support_vartime(int64_t* out, size_t count, const Word* a, size_t words);

// Makes `count` consecutive elements, of `weight` positions each. False if a position is repeated
// or not in [0, r).
bool set_supports_vartime(Word* out, size_t r, const int64_t* positions, size_t weight,
                          size_t count);

// x^positions[i], or zero for -1, as each of `count` consecutive elements. Positions are public and
// below r.
void set_monomials(Word* out, size_t r, const int64_t* positions, size_t count);

}  // namespace gf2ring
