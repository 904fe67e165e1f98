// The product with a sparse element, by constant-time rotations (CCK, section 8.2).
#pragma once

#include "base/backend.h"

namespace gf2ring {

// out = a b, for elements of words_for(r) words. out may be a or b.
// Secret: a, b and out, except for the weight of b, to which the time is proportional.
void mul_sparse(Backend backend, size_t r, Word* out, const Word* a, const Word* b);

}  // namespace gf2ring
