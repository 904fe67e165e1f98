// Rotation by a secret amount: a barrel shifter on the doubled element (CCK, section 3.1).
#pragma once

#include "base/ct.h"
#include "kernels/common/periodic.h"
#include "kernels/rotation/rotation.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Shifts a string down by `amount` modulo 2^(levels + 6) bits, and shows take(i, v) the vector v at
// each word i of the first `words`. The window may be the string itself, and levels is at least 1.
// Reads words + 2^levels words, uses words + 2^(levels - 1) of the window, and up to 8 more of
// each.
template <class Take>
GF2RING_INLINE void shift_down(Word* window, const Word* from, size_t words, unsigned levels,
                               uint32_t amount, Take take) {
  constexpr size_t kGroup = 4;
  for (unsigned level = levels; level-- > 0; from = window) {
    const size_t step = size_t{1} << level;
    const Vec moves = broadcast(ct::bit_mask<Word>(amount >> 6 >> level));
    const auto chosen = [=](size_t i) {
      return select(moves, load(from + i + step), load(from + i));
    };
    size_t i = 0;
    for (; i + kGroup * kVecWords <= words + step; i += kGroup * kVecWords) {
      Vec group[kGroup];
      GF2RING_UNROLL
      for (size_t j = 0; j < kGroup; ++j) group[j] = chosen(i + j * kVecWords);
      GF2RING_UNROLL
      for (size_t j = 0; j < kGroup; ++j) store(window + i + j * kVecWords, group[j]);
    }
    for (; i < words + step; i += kVecWords) store(window + i, chosen(i));
  }
  for (size_t i = 0; i < words; i += kVecWords) {
    take(i, funnel_shr(load(window + i), load(window + i + 1), amount & 63));
  }
}

class Barrel {
 public:
  Barrel(Scratch& scratch, const Word* a, size_t r)
      : words_(padded_words(r)),
        levels_(bit_length(larger(r / kWordBits, 1))),
        doubled_(scratch.zeroed_words(words_ + (size_t{1} << levels_) + kMaxVecWords)),
        window_(scratch.zeroed_words(words_ + (size_t{1} << levels_) / 2 + kMaxVecWords)) {
    memcpy(doubled_, a, words_for(r) * sizeof(Word));
    double_up(doubled_, r);
  }

  // Shows take(i, v) each vector v of a x^-amount, for amount <= r, where i is its first word.
  // Coefficients from r on are rubbish.
  template <class Take>
  GF2RING_INLINE void rotate(uint32_t amount, Take take) const {
    shift_down(window_, doubled_, words_, levels_, amount, take);
  }

 private:
  size_t words_;
  unsigned levels_;  // of moves by whole words
  Word* doubled_;
  Word* window_;
};

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
