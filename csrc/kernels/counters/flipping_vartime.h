// Bit-flipping kernels for simulation. Their time and addresses depend on every input.
//
// Position b r + j is coefficient j of block b of the error. Its counter is the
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
  uint32_t r, d, blocks;
  uint64_t reciprocal;             // reciprocal_of(r)
  const Word* ones;                // r ones, then zeros up to a whole number of the widest vectors
  const Word* const* block;        // doubled
  const uint32_t* const* support;  // d positions each
};

// position / r without a division, for positions below 2^26 and 2^15 r.
static constexpr uint64_t reciprocal_of(uint32_t r) { return ((uint64_t{1} << 48) + r - 1) / r; }
static constexpr uint32_t block_of(uint32_t position, uint64_t reciprocal) {
  return static_cast<uint32_t>(position * reciprocal >> 48);
}

struct FlippingKernels {
  // Doubles an element in place.
  void (*repeat)(Word* a, size_t r);
  // Adds the columns at these positions to a doubled syndrome. Returns its new weight.
  uint32_t (*add_columns)(Word* syndrome, const ParityChecks& h, const uint32_t* positions,
                          size_t count);
  // The same, but sets their checks.
  uint32_t (*set_columns)(Word* syndrome, const ParityChecks& h, const uint32_t* positions,
                          size_t count);
  // Lists the positions, of all blocks, whose counter is at least `least` <= d, and returns how
  // many. Unless `excess` is null, it gets each of those counters less `least`. The syndrome's
  // `weight` only chooses the method.
  size_t (*select_all)(uint32_t* positions, uint32_t* excess, const Word* syndrome, uint32_t weight,
                       const ParityChecks& h, uint32_t least);
  // The same, among `count` given positions.
  size_t (*select_among)(uint32_t* positions, const uint32_t* given, size_t count,
                         const Word* syndrome, const ParityChecks& h, uint32_t least);
  // The counters of `count` given positions.
  void (*count_among)(uint32_t* counters, const uint32_t* given, size_t count, const Word* syndrome,
                      const ParityChecks& h);
  // All counters: for each block, bit_length(d) planes of round_up(words_for(r), kMaxVecWords)
  // words. Those from r on are rubbish.
  void (*count_all)(Word* planes, const Word* syndrome, const ParityChecks& h);
  // Lists the indices of those among `count` integers of `width` bytes, 1, 2 or 4, that are at
  // least `least` <= 2^(8 width - 1). Returns how many.
  size_t (*list_at_least)(uint32_t* indices, const void* integers, size_t count, size_t width,
                          uint32_t least);
};
GF2RING_KERNEL_TABLE(FlippingKernels, flipping_kernels)

}  // namespace gf2ring
