// Sums of secret rotations by a barrel shifter (CCK, sections 3.1 and 5), at any r.
//
// Buffers: an element takes padded_words(r) words, aligned to 64 bytes, and is zero from
//          coefficient r on. Outputs overlap no input.
// Secret:  elements, counters, thresholds and positions. Their numbers are public.
#pragma once

#include "base/backend.h"

namespace gf2ring {

static constexpr size_t padded_words(size_t r) { return round_up(words_for(r), kMaxVecWords); }

struct RotationKernels {
  // out = a times the sum of x^p, for `count` positions p < r.
  void (*multiply)(Word* out, const Word* a, size_t r, const uint32_t* positions, size_t count);

  // Counter j is the sum of a[(j + p) mod r] over the positions. Element k of `planes`, of which
  // there are bit_length(count), gets bit k of every counter. Counters from r on are rubbish.
  void (*count)(Word* planes, const Word* a, size_t r, const uint32_t* positions, size_t count);
};
GF2RING_KERNEL_TABLE(RotationKernels, rotation_kernels)

}  // namespace gf2ring
