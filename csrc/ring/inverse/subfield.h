// Inversion through the norm to the palindromes. docs/inverse.md derives it.
#pragma once

#include <vector>

#include "ring/ring.h"

namespace gf2ring {

// A row of the table in methods.h.
const char* subfield_objection(size_t r);
Word invert_subfield(const Ring& ring, Word* out, const Word* a);
double subfield_cost(Backend backend, size_t r);

// What the method runs in a ring: the degree of the small field, or 1 for none, and the addends of
// the chain, in units of s squarings.
struct SubfieldChain {
  size_t s;
  std::vector<uint32_t> addends;
};
SubfieldChain subfield_chain(const Ring& ring);

}  // namespace gf2ring
