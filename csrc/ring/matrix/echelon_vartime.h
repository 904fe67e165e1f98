// Linear algebra over the ring, at any r. All of it is variable-time.
#pragma once

#include <vector>

#include "ring/ring.h"

namespace gf2ring {

// Consecutive elements, row after row.
struct RingMatrix {
  const Word* entries;
  size_t rows, columns;
};

// The dimension over GF(2) of the module that the rows generate.
size_t rank_vartime(const Ring& ring, RingMatrix a);

// For a square matrix.
void determinant_vartime(const Ring& ring, Word* out, RingMatrix a);

// For the matrix [A B], where A has `unknowns` columns: writes an X with A X = B, row after row,
// and returns whether there is one.
bool solve_vartime(const Ring& ring, Word* out, RingMatrix system, size_t unknowns);

// At most a.columns vectors, one after another, that generate all v with A v = 0. The last nonzero
// entry of each divides x^r - 1, and lies further right than that of the vector before.
std::vector<Word> null_space_vartime(const Ring& ring, RingMatrix a);

// For `count` consecutive pairs, writes u a + v b = g = gcd(a, b, x^r - 1), or zero for x^r - 1.
// The outputs are separate buffers.
void xgcd_vartime(const Ring& ring, Word* g, Word* u, Word* v, const Word* a, const Word* b,
                  size_t count);

}  // namespace gf2ring
