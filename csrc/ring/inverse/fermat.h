// Inversion by Fermat's little theorem: DGK's Algorithm 2 and BP's Algorithm 5, for every odd r.
#pragma once

#include <span>

#include "ring/ring.h"

namespace gf2ring {

// Two rows of the table in inverse_methods.h.
const char* fermat_objection(size_t r);
Word invert_fermat(const Ring& ring, Word* out, const Word* a);
Word invert_fermat_bp(const Ring& ring, Word* out, const Word* a);
double fermat_cost(Backend backend, size_t r);

// Register `total` becomes `low` times `high`^(2^k).
struct ChainStep {
  uint32_t total, low, high, k;
};

// As Ring::invert, by public steps that read only the registers written before them, and register
// 0, which holds a. The last one must give a^(2^(m-1) - 1), for m the order of 2.
Word invert_by_steps(const Ring& ring, Word* out, const Word* a, std::span<const ChainStep> steps);

}  // namespace gf2ring
