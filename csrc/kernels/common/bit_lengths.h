// Where the highest one of a word lies, in constant time.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Sets every bit of a word that lies below its highest one.
GF2RING_INLINE Vec fill_downward(Vec a) {
  GF2RING_UNROLL
  for (unsigned distance = 1; distance < kWordBits; distance *= 2) a = a | shr(a, distance);
  return a;
}

// The highest nonzero word that each lane has met, and how many bits lie below that word.
struct TopWords {
  Vec word = zero(), below = zero();

  // Words must be met in rising order.
  GF2RING_INLINE void meet(Vec next, Vec bits_below) {
    const Vec is_zero = equal_words(next, zero());
    word = select(is_zero, word, next);
    below = select(is_zero, below, bits_below);
  }

  // One more than the degree.
  GF2RING_INLINE Vec lengths() const {
    return add_words(below, popcount_words(fill_downward(word)));
  }
};

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
