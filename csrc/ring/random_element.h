// The sampler behind Ring.random. Its output is fixed for good: seeds must keep their meaning.
#pragma once

#include <optional>

#include "base/bytes.h"
#include "ring/ring.h"

namespace gf2ring {

// Constant time up to this weight, and variable time above, where that would be too slow.
constexpr size_t kMaxSecretWeight = 2048;

// An element of this weight from as many uniform words. For i from weight - 1 down to 0, with u the
// next word, it takes position i + floor(u (r - i) / 2^64), or i if that one is taken already.
void sample_fixed_weight(const Ring& ring, Word* out, const Word* draws, size_t weight);

// What Ring.random is asked for. The seed is secret.
struct RandomRequest {
  std::optional<size_t> weight;
  bool unit;
  Bytes seed;
};

constexpr size_t kMaxAttempts = 10'000;

// Elements first to first + count - 1 of the batch that docs/ring.md defines under "Seeds". Reveals
// which draws were no units. False if kMaxAttempts draws of one element gave none.
bool draw_elements(const Ring& ring, Word* out, size_t first, size_t count,
                   const RandomRequest& request);

}  // namespace gf2ring
