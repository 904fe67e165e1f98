// Bit-flipping kernels for simulation. Their time and addresses depend on every input.
//
// A position is j for coefficient j of e0, and r + j for coefficient j of e1. Its counter is the
// number of p in the support of its block of the key with syndrome[(j + p) mod r] = 1.
//
// Elements are *doubled*: bit r + i repeats bit i, so each rotation is a window of the string.
// A doubled element takes doubled_words(r) words, whose bits from 2r up are arbitrary.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// A kernel's last tile may hang over an element's end by this many words, or by its length if less.
constexpr size_t kMostOverhang = 7 * kMaxVecWords;

static constexpr size_t doubled_words(size_t r) {
  const size_t words = round_up(words_for(r), kMaxVecWords);
  return 2 * words + smaller(words, kMostOverhang) + 2 * kMaxVecWords;
}

struct ParityChecks {
  uint32_t r, d;
  const Word* ones;            // r ones, then zeros up to a whole number of the widest vectors
  const Word* block[2];        // h0 and h1, doubled
  const uint32_t* support[2];  // their d positions each
};

struct FlippingKernels {
  // Doubles an element in place.
  void (*repeat)(Word* a, size_t r);
  // Adds the columns at these positions to a doubled syndrome. Returns its new weight.
  uint32_t (*add_columns)(Word* syndrome, const ParityChecks& h, const uint32_t* positions,
                          size_t count);
  // Lists the positions, up to 2r, whose counter is at least `least` <= d, and returns how many.
  // Unless `excess` is null, it gets each of those counters less `least`.
  size_t (*select_all)(uint32_t* positions, uint32_t* excess, const Word* syndrome,
                       const ParityChecks& h, uint32_t least);
  // The same, among `count` given positions.
  size_t (*select_among)(uint32_t* positions, const uint32_t* given, size_t count,
                         const Word* syndrome, const ParityChecks& h, uint32_t least);
};
GF2RING_KERNEL_TABLE(FlippingKernels, flipping_kernels)

}  // namespace gf2ring
