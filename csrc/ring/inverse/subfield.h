// Inversion through the norm to the palindromes. docs/subfield.md derives it.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// A row of the table in methods.h.
const char* subfield_objection(size_t r);
Word invert_subfield(const Ring& ring, Word* out, const Word* a);
double subfield_cost(Backend backend, size_t r);

}  // namespace gf2ring
