// The blocks of a key of BIKE's round 2 or of LEDAcrypt. Constant time, as ring/random_element.h.
#pragma once

#include <optional>

#include "base/bytes.h"
#include "ring/ring.h"

namespace gf2ring {

constexpr size_t kMaxKeyBlocks = 4;

// The first count <= kMaxKeyBlocks elements that Ring.random makes of a seed, as docs/ring.md
// defines them: of this weight, or else uniform. Their streams are hashed side by side.
void draw_blocks(const Ring& ring, Word* out, size_t count, std::optional<size_t> weight,
                 Bytes seed);

// Writes the other count - 1 blocks, each divided by block `divisor`, which must be a unit.
void divide_blocks(const Ring& ring, Word* out, const Word* blocks, size_t count, size_t divisor);

}  // namespace gf2ring
