#include <string.h>

#include "base/ct.h"
#include "base/interrupt.h"
#include "kernels/common/word_arrays.h"
#include "kernels/counters/counters.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// From the lowest bit up: where the threshold has a one the counter needs one too, and where it
// has a zero, a one in the counter is enough.
void at_least(Word* out, const Word* planes, size_t plane_count, size_t words, uint32_t threshold) {
  Word zeros[32];
  for (size_t k = 0; k <= plane_count; ++k) zeros[k] = ct::bit_mask<Word>(~threshold >> k);
  for (size_t i = 0; i < words; i += kVecWords) {
    Vec reached = broadcast(~Word{0});
    for (size_t k = 0; k < plane_count; ++k) {
      reached = majority(reached, load(planes + k * words + i), broadcast(zeros[k]));
    }
    store(out + i, reached & broadcast(zeros[plane_count]));
  }
  ct::wipe(zeros, sizeof zeros);
}

// Transposes the 8 x 8 matrices whose rows are the vectors and whose entries have `width` bits.
template <unsigned width>
GF2RING_INLINE void transpose_entries(Vec* rows) {
  GF2RING_UNROLL
  for (unsigned distance = 1; distance < 8; distance *= 2) {
    const unsigned shift = width * distance;
    const Vec lower = broadcast(~Word{0} / ((Word{1} << shift) + 1));
    GF2RING_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
      if (i & distance) continue;
      const Vec a = rows[i], b = rows[i + distance];
      rows[i] = select(lower, a, shl(b, shift));
      rows[i + distance] = select(lower, shr(a, shift), b);
    }
  }
}

void to_bytes(uint8_t* out, size_t r, const Word* planes, size_t plane_count, size_t words) {
  Scratch scratch;
  auto* const last = static_cast<uint8_t*>(scratch.bytes(kVecBits));
  for (size_t first = 0; first < r; first += kVecBits) {
    Vec rows[8];
    GF2RING_UNROLL
    for (size_t k = 0; k < 8; ++k) {
      rows[k] = k < plane_count ? load(planes + k * words + first / kWordBits) : zero();
    }
    transpose_entries<1>(rows);
    transpose_entries<8>(rows);  // word w of rows[k] now has 8 counters, from 64 w + 8 k on
    uint8_t* const to = first + kVecBits <= r ? out + first : last;
    GF2RING_UNROLL
    for (size_t k = 0; k < 8; k += kVecWords) {
      transpose_words(rows + k);
      GF2RING_UNROLL
      for (size_t w = 0; w < kVecWords; ++w) store(to + 64 * w + 8 * k, rows[k + w]);
    }
  }
  memcpy(out + r - r % kVecBits, last, r % kVecBits);
}

Word weight(const Word* a, size_t words) {
  Vec sum = zero();
  size_t i = 0;
  for (; i + kVecWords <= words; i += kVecWords) sum = add_words(sum, popcount_words(load(a + i)));
  return sum_of_words(add_words(sum, popcount_words(load_within(a, i, words))));
}

// The masks of a >= b, given ~a, for a and b below 2^63.
GF2RING_INLINE Vec not_below(Vec not_a, Vec b) {
  return equal_words(shr(add_words(not_a, b), 63), broadcast(1));
}

// Each lane looks for the one of its own rank: in every block of words, and then within its block
// by halves.
void support(uint32_t* positions, size_t count, const Word* a, size_t words) {
  constexpr size_t kBlock = 8;
  const size_t blocks = ceil_div(words, kBlock);
  Scratch scratch;
  Word* const padded = scratch.words(blocks * kBlock);
  copy_padded(as_vectors(padded), blocks * kBlock / kVecWords, a, words);
  Word* const labels = scratch.words(blocks);  // the ones before a block, above its first position
  for (Word i = 0, ones = 0; i < blocks; ++i) {
    labels[i] = ones << 32 | i * kBlock * kWordBits;
    Vec sum = zero();
    for (size_t j = 0; j < kBlock; j += kVecWords) {
      sum = add_words(sum, popcount_words(load(padded + i * kBlock + j)));
    }
    ones += sum_of_words(sum);
  }
  Word* const lanes = scratch.words(kVecWords);

  for (size_t first = 0; first < count; first += kVecWords) {
    poll_now_and_then(first / kVecWords);
    for (size_t j = 0; j < kVecWords; ++j) lanes[j] = ~Word{first + j} << 32;
    Vec not_rank = load(lanes), block[kBlock] = {}, found = zero();
    for (size_t i = 0; i < blocks; ++i) {
      const Vec reached = not_below(not_rank, broadcast(labels[i]));
      GF2RING_UNROLL
      for (size_t j = 0; j < kBlock; ++j) {
        block[j].v = select(reached, broadcast(padded[i * kBlock + j]), Vec{block[j].v}).v;
      }
      found = select(reached, broadcast(labels[i]), found);
    }
    not_rank = shr(add_words(not_rank, found), 32) | broadcast(~Word{0} << 32);
    Vec position = found & broadcast(0xffffffff);
    // Returns the mask of the lanes whose one lies above a lower half of this many bits.
    const auto halve = [&](Vec low_ones, size_t bits) GF2RING_INLINE_LAMBDA {
      const Vec higher = not_below(not_rank, low_ones);
      not_rank = add_words(not_rank, higher & low_ones);
      position = position | (higher & broadcast(bits));
      return higher;
    };
    GF2RING_UNROLL
    for (size_t round = 1; round <= 3; ++round) {
      const size_t half = kBlock >> round;
      Vec low_ones = zero();
      for (size_t j = 0; j < half; ++j) low_ones = add_words(low_ones, popcount_words(block[j]));
      const Vec higher = halve(low_ones, half * kWordBits);
      for (size_t j = 0; j < half; ++j) block[j] = select(higher, block[half + j], block[j]);
    }
    Vec word = block[0];
    for (unsigned half = 32; half > 0; half /= 2) {
      const Vec low_ones = popcount_words(word & broadcast((Word{1} << half) - 1));
      word = select(halve(low_ones, half), shr(word, half), word);
    }
    store(lanes, position);
    for (size_t j = 0; j < smaller(kVecWords, count - first); ++j) {
      positions[first + j] = static_cast<uint32_t>(lanes[j]);
    }
  }
}

}  // namespace

const CounterKernels counter_kernels = {at_least, to_bytes, weight, support};

}  // namespace gf2ring::GF2RING_ISA
