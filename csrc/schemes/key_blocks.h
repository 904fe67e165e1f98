// The blocks of a key of BIKE's round 2 or of LEDAcrypt. Constant time, as ring/random_element.h.
#pragma once

#include <span>

#include "base/bytes.h"
#include "ring/ring.h"

namespace gf2ring {

constexpr size_t kMaxKeyBlocks = 8;

// The first `count` elements that Ring.random makes of a seed, as docs/ring.md defines them.
struct BlockDraw {
  Word* out;
  size_t count;
  size_t weight;  // zero for uniform elements
  Bytes seed;
};

// Makes at most kMaxKeyBlocks elements in all, whose streams are hashed side by side.
void draw_blocks(const Ring& ring, std::span<const BlockDraw> draws);

// Writes the other count - 1 blocks, each divided by block `divisor`, which must be a unit.
void divide_blocks(const Ring& ring, Word* out, const Word* blocks, size_t count, size_t divisor);

}  // namespace gf2ring
