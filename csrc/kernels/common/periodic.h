// An element written out periodically, so that its rotations are windows of one string.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Copies the first `count` <= r bits of a string to bit r on, in place. What lay there is ignored.
// It reads and writes up to kVecWords words beyond the copy, and leaves rubbish after its last bit.
GF2RING_INLINE void repeat_start(Word* a, size_t r, size_t count) {
  const size_t at = r / kWordBits, offset = r % kWordBits;
  const Word seam = (a[at] & ((Word{1} << offset) - 1)) | a[0] << offset;
  for (size_t i = 0, rest = words_for(r + count) - at - 1; i < rest; i += kVecWords) {
    store(a + at + 1 + i, load_bits(a + i, kWordBits - offset));
  }
  a[at] = seam;
}

// Doubles an element in place: bit r + i becomes bit i.
inline void double_up(Word* a, size_t r) { repeat_start(a, r, r); }

// Returns a string whose bit i is a[i mod r], for i < bits. A vector of zeros precedes it, and
// load_bits may start at any of those bits.
inline const Word* repeated(Scratch& scratch, const Word* a, size_t r, size_t bits) {
  const size_t words = words_for(r), length = words_for(larger(bits, r)) + 2 * kVecWords + 1;
  Vec* buffer = vectors(scratch, 1 + ceil_div(length, kVecWords));
  copy_padded(buffer, 1, a, 0);
  copy_padded(buffer + 1, ceil_div(length, kVecWords), a, words);
  Word* out = as_words(buffer + 1);
  // Each round appends a copy of what is there, which is a whole number of periods.
  for (size_t have = r; have < bits; have *= 2) repeat_start(out, have, smaller(have, bits - have));
  return out;
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
