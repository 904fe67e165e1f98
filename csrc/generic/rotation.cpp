// The kernels of schemes/rotation.h.
#include "schemes/rotation.h"

#include "core/interrupt.h"
#include "generic/barrel.h"

namespace gf2ring::GF2RING_ISA {
namespace {

void poll_now_and_then(size_t iteration) {
  if (iteration % 64 == 63) poll_interrupt();
}

void multiply(Word* out, const Word* a, size_t r, const uint32_t* positions, size_t count) {
  Scratch scratch;
  const Barrel barrel(scratch, a, r);
  const size_t words = padded_words(r);
  for (size_t i = 0; i < words; ++i) out[i] = 0;
  for (size_t k = 0; k < count; ++k) {
    poll_now_and_then(k);
    barrel.rotate(static_cast<uint32_t>(r) - positions[k],
                  [=](size_t i, Vec v) { store(out + i, load(out + i) ^ v); });
  }
  out[words_for(r) - 1] &= top_word_mask(r);
  for (size_t i = words_for(r); i < words; ++i) out[i] = 0;
}

// Adds a and b to the vector at `sum`, bit by bit, and returns the carries.
GF2RING_INLINE Vec full_add(Word* sum, Vec a, Vec b) {
  const Vec before = load(sum);
  store(sum, xor3(a, b, before));
  return majority(a, b, before);
}

// carries = full_add(sum, a, b) throughout. They may be the same buffer as b.
void full_add(Word* carries, Word* sum, const Word* a, const Word* b, size_t words) {
  for (size_t i = 0; i < words; i += kVecWords) {
    store(carries + i, full_add(sum + i, load(a + i), load(b + i)));
  }
}

// One full adder for each term, as in CCK's section 5.2: a term of weight 2^k waits in element k
// of `waiting` for another. After n terms, those waiting are the ones of n in binary.
void count(Word* planes, const Word* a, size_t r, const uint32_t* positions, size_t count) {
  Scratch scratch;
  const Barrel barrel(scratch, a, r);
  const size_t words = padded_words(r), plane_count = bit_length(count);
  Word* const waiting = scratch.words(plane_count * words);
  for (size_t i = 0; i < plane_count * words; ++i) planes[i] = 0;

  for (size_t n = 0; n < count; ++n) {
    poll_now_and_then(n);
    size_t top = 0;
    while (n >> top & 1) ++top;
    Word* const term = waiting + top * words;
    if (top == 0) {
      barrel.rotate(positions[n], [=](size_t i, Vec v) { store(term + i, v); });
      continue;
    }
    barrel.rotate(positions[n], [=](size_t i, Vec v) {
      store(term + i, full_add(planes + i, load(waiting + i), v));
    });
    for (size_t k = 1; k < top; ++k) {
      full_add(term, planes + k * words, waiting + k * words, term, words);
    }
  }

  for (size_t i = 0; i < words; i += kVecWords) {
    Vec carries = zero();
    for (size_t k = 0; k < plane_count; ++k) {
      const Vec term = count >> k & 1 ? load(waiting + k * words + i) : zero();
      carries = full_add(planes + k * words + i, term, carries);
    }
  }
}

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

uint32_t weight(const Word* a, size_t words) {
  Vec sum = zero();
  for (size_t i = 0; i < words; i += kVecWords) sum = add_words(sum, popcount_words(load(a + i)));
  return static_cast<uint32_t>(sum_of_words(sum));
}

// The masks of a >= b, given ~a, for a and b below 2^63.
GF2RING_INLINE Vec not_below(Vec not_a, Vec b) {
  return equal_words(shr(add_words(not_a, b), 63), broadcast(1));
}

// Each lane looks for the one of its own rank: in every word, and then within its word by halves.
void support(uint32_t* positions, size_t count, const Word* a, size_t words) {
  Scratch scratch;
  Word* const ones_before = scratch.words(words);
  for (size_t i = 0, ones = 0; i < words; ones += ct::popcount(a[i++])) ones_before[i] = ones;
  Word* const lanes = scratch.words(kVecWords);

  for (size_t first = 0; first < count; first += kVecWords) {
    poll_now_and_then(first / kVecWords);
    for (size_t j = 0; j < kVecWords; ++j) lanes[j] = ~Word{first + j};
    Vec not_rank = load(lanes), word = zero(), skipped = zero(), position = zero();
    for (size_t i = 0; i < words; ++i) {
      const Vec reached = not_below(not_rank, broadcast(ones_before[i]));
      word = select(reached, broadcast(a[i]), word);
      skipped = select(reached, broadcast(ones_before[i]), skipped);
      position = select(reached, broadcast(i * kWordBits), position);
    }
    not_rank = add_words(not_rank, skipped);
    for (unsigned half = 32; half > 0; half /= 2) {
      const Vec low_ones = popcount_words(word & broadcast((Word{1} << half) - 1));
      const Vec higher = not_below(not_rank, low_ones);
      word = select(higher, shr(word, half), word);
      not_rank = add_words(not_rank, higher & low_ones);
      position = position | (higher & broadcast(half));
    }
    store(lanes, position);
    for (size_t j = 0; j < smaller(kVecWords, count - first); ++j) {
      positions[first + j] = static_cast<uint32_t>(lanes[j]);
    }
  }
}

}  // namespace

const RotationKernels rotation_kernels = {multiply, count};
const CounterKernels counter_kernels = {at_least, weight, support};

}  // namespace gf2ring::GF2RING_ISA
