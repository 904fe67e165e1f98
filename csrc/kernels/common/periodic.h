// An element written out periodically, so that its rotations are windows of one string.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Returns a string whose bit i is a[i mod r], for i < bits. A vector of zeros precedes it, and
// load_bits may start at any of those bits.
inline const Word* repeated(Scratch& scratch, const Word* a, size_t r, size_t bits) {
  const size_t words = words_for(r), length = words_for(larger(bits, r)) + 2 * kVecWords + 1;
  Vec* buffer = vectors(scratch, 1 + ceil_div(length, kVecWords));
  copy_padded(buffer, 1, a, 0);
  copy_padded(buffer + 1, ceil_div(length, kVecWords), a, words);
  Word* out = as_words(buffer + 1);
  // Each round appends a copy of what is there, which is a whole number of periods.
  for (size_t have = r; have < bits; have *= 2) {
    const size_t at = have / kWordBits, offset = have % kWordBits;
    const size_t count = words_for(smaller(2 * have, bits)) - at;
    const Word shared = out[at];  // the word in which the two meet
    // Downwards, since the copy's first word is also the original's last.
    for (size_t i = round_up(count, kVecWords); i > 0;) {
      i -= kVecWords;
      store(out + at + i, funnel_shl(load(out + i - 1), load(out + i), offset));
    }
    out[at] |= shared;
  }
  return out;
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
