// The constant-time steps that choose positions by their rank, not by a threshold.
//
// Elements are in the natural order of bits. Each takes padded_words(r) words, aligned to 64 bytes.
// `flips` and `h` have settings.blocks of them, and `supports` has d positions for each block.
// Secret: the key, the syndrome, its weight and all results.
#pragma once

#include "mdpc/rules.h"
#include "ring/ring.h"

namespace gf2ring::mdpc {

// The `count` positions of the largest counters, the lowest first among equals, or none if the
// syndrome is zero. Returns the least of their counters.
int32_t choose_largest(const Ring& ring, const Settings& settings, Word* flips, uint32_t count,
                       const uint32_t* supports, const Word* syndrome, uint32_t weight);

// The first word x^v h_b whose syndrome this is, or zero if there is none. Needs an odd r.
// Here the blocks of h are ring.words() words apart.
void choose_near_codeword(const Ring& ring, const Settings& settings, Word* flips, const Word* h,
                          const uint32_t* supports, const Word* syndrome, uint32_t weight);

}  // namespace gf2ring::mdpc
