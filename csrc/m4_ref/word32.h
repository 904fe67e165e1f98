// The 32-bit word of the microcontroller design, and what every file of it needs.
//
// The design is that of Chen, Chou and Krausz, "Optimizing BIKE for the Intel Haswell and ARM
// Cortex-M4" (CCK). It is freestanding: callers own all memory, and nothing throws.
#pragma once

#include <string.h>

#include "base/word.h"

// Before a loop: unroll it n times. These choices are made for the microcontroller alone.
#if defined(__arm__) && defined(__GNUC__)
#define GF2RING_M4_PRAGMA(text) _Pragma(#text)
#define GF2RING_M4_UNROLL(n) GF2RING_M4_PRAGMA(GCC unroll n)
#else
#define GF2RING_M4_UNROLL(n)
#endif

namespace gf2ring::m4_ref {

using Word32 = uint32_t;

constexpr size_t words32_for(size_t bits) { return ceil_div(bits, 32); }

// Copies the first r bits of `words` to a ring element, and zeroes its padding.
inline void store_element(Word* element, const Word32* words, size_t r) {
  element[words_for(r) - 1] = 0;
  memcpy(element, words, words32_for(r) * sizeof(Word32));
  element[words_for(r) - 1] &= top_word_mask(r);
}

// All ones if that bit of x is set, else zero. For public values; secret masks come from base/ct.h.
constexpr Word32 spread_bit(Word32 x, size_t bit) { return 0 - (x >> bit & 1); }

// The lanes (bit positions of a word) whose index has that bit set.
inline constexpr Word32 kLanesWithBit[5] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00,
                                            0xFFFF0000};

// One step of a transposition: exchange a bit of the lane's index with the choice of word.
template <size_t Bit>
GF2RING_INLINE constexpr void exchange_lanes(Word32& low, Word32& high) {
  const Word32 moved = (low ^ high << (1 << Bit)) & kLanesWithBit[Bit];
  low ^= moved;
  high ^= moved >> (1 << Bit);
}

}  // namespace gf2ring::m4_ref
