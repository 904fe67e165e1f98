// Counting and listing ones, and reading the counters in the bit planes of kernels/rotation.
// Buffers and secrets are as there.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// `words` is a multiple of kMaxVecWords, except for weight() and support().
struct CounterKernels {
  // The counters that reach a threshold <= 2^plane_count.
  void (*at_least)(Word* out, const Word* planes, size_t plane_count, size_t words,
                   uint32_t threshold);

  // The first r counters as bytes, from at most 8 planes.
  void (*to_bytes)(uint8_t* out, size_t r, const Word* planes, size_t plane_count, size_t words);

  // The number of ones in a string of words.
  Word (*weight)(const Word* a, size_t words);

  // The first `count` positions of a, ascending. Past a's weight, they are rubbish.
  void (*support)(uint32_t* positions, size_t count, const Word* a, size_t words);
};
GF2RING_KERNEL_TABLE(CounterKernels, counter_kernels)

}  // namespace gf2ring
