// The kernels of kernels/rotation/rotation.h.
#include "kernels/rotation/rotation.h"

#include "base/contract.h"
#include "base/interrupt.h"
#include "kernels/rotation/barrel.h"

namespace gf2ring::GF2RING_ISA {
namespace {

GF2RING_INLINE void require_inputs(const Word* out, const Word* a, size_t r,
                                   const uint32_t* positions, size_t count) {
  GF2RING_REQUIRE(disjoint(out, padded_words(r), a, words_for(r)));
  GF2RING_REQUIRE_OF_SECRET(has_zero_padding(a, r) && all_below(positions, count, r));
}

void multiply(Word* out, const Word* a, size_t r, const uint32_t* positions, size_t count) {
  require_inputs(out, a, r, positions, count);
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
  require_inputs(planes, a, r, positions, count);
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

}  // namespace

const RotationKernels rotation_kernels = {multiply, count};

}  // namespace gf2ring::GF2RING_ISA
