#include "base/ct.h"
#include "base/interrupt.h"
#include "kernels/common/bit_lengths.h"
#include "kernels/common/bit_moves.h"
#include "kernels/common/periodic.h"
#include "kernels/strings/strings.h"

namespace gf2ring::GF2RING_ISA {
namespace {

template <class Combine>
GF2RING_INLINE void combine_words(Word* out, const Word* a, const Word* b, size_t n,
                                  Combine combine) {
  size_t i = 0;
  for (; i + kVecWords <= n; i += kVecWords) store(out + i, combine(load(a + i), load(b + i)));
  store_within(out, i, n, combine(load_within(a, i, n), load_within(b, i, n)));
}

void add(Word* out, const Word* a, const Word* b, size_t words) {
  combine_words(out, a, b, words, [](Vec x, Vec y) { return x ^ y; });
}

void both(Word* out, const Word* a, const Word* b, size_t words) {
  combine_words(out, a, b, words, [](Vec x, Vec y) { return x & y; });
}

void sum_rows(Word* out, const Word* a, size_t rows, size_t words) {
  fill_words(out, words, [=](size_t i) {
    const size_t some = smaller(kVecWords, words - i);
    Vec sum = zero();
    for (size_t row = 0; row < rows; ++row) sum ^= load_partial(a + row * words + i, some);
    return sum;
  });
}

void mirror_bytes(Word* out, const Word* a, size_t words) {
  combine_words(out, a, a, words, [](Vec x, Vec) { return flip_bits<7>(x); });
}

int64_t degree(const Word* a, size_t words) {
  static constexpr Word kFirstBits[kMaxVecWords] = {0, 64, 128, 192, 256, 320, 384, 448};
  TopWords top;
  Vec below = load(kFirstBits);
  size_t i = 0;
  for (; i + kVecWords <= words; i += kVecWords, below = add_words(below, broadcast(kVecBits))) {
    top.meet(load(a + i), below);
  }
  top.meet(load_within(a, i, words), below);
  Word lengths[kVecWords], longest = 0;
  store(lengths, top.lengths());
  for (const Word length : lengths)
    longest = ct::select(ct::less_mask(longest, length), length, longest);
  return static_cast<int64_t>(longest) - 1;
}

// Transposes each word as 8 x 8 bits.
GF2RING_INLINE Vec transpose_bits(Vec a) {
  constexpr Word kAboveDiagonal[] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
  GF2RING_UNROLL
  for (unsigned level = 0; level < 3; ++level) {
    const Vec change = (a ^ shr(a, 7 << level)) & broadcast(kAboveDiagonal[level]);
    a = xor3(a, change, shl(change, 7 << level));
  }
  return a;
}

constexpr Word kLowestBits = 0x0101010101010101;

// The 64 bytes of a word are 8 words. Word k goes to bit k of each byte, which leaves the transpose
// of the result.
bool pack(Word* out, const uint8_t* bytes, size_t words) {
  Vec seen = zero();
  fill_words(out, words, [&](size_t first) GF2RING_INLINE_LAMBDA {
    Vec sum = zero();
    GF2RING_UNROLL
    for (size_t k = 0; k < 8; k += kVecWords) {
      Vec rows[kVecWords];
      GF2RING_UNROLL
      for (size_t j = 0; j < kVecWords; ++j) {
        rows[j] = first + j < words ? load(bytes + 64 * (first + j) + 8 * k) : zero();
        seen = seen | rows[j];
      }
      transpose_words(rows);
      GF2RING_UNROLL
      for (size_t j = 0; j < kVecWords; ++j) sum = sum | shl(rows[j], static_cast<unsigned>(k + j));
    }
    return transpose_bits(sum);
  });
  return sum_of_words(popcount_words(seen & broadcast(~kLowestBits))) == 0;
}

void unpack(uint8_t* bytes, const Word* a, size_t words) {
  for (size_t first = 0; first < words; first += kVecWords) {
    const Vec bits = transpose_bits(load_within(a, first, words));
    GF2RING_UNROLL
    for (size_t k = 0; k < 8; k += kVecWords) {
      Vec rows[kVecWords];
      GF2RING_UNROLL
      for (size_t j = 0; j < kVecWords; ++j) {
        rows[j] = shr(bits, static_cast<unsigned>(k + j)) & broadcast(kLowestBits);
      }
      transpose_words(rows);
      GF2RING_UNROLL
      for (size_t j = 0; j < kVecWords; ++j) {
        if (first + j < words) store(bytes + 64 * (first + j) + 8 * k, rows[j]);
      }
    }
  }
}

// A rotation is a window of the element written twice.
void sum_rotations(Word* out, const Word* a, size_t count, size_t r,
                   const StringKernels::Rotation* rotations, const size_t* bounds, size_t sums) {
  const size_t n = words_for(r), room = ceil_div(2 * n, kVecWords) + 2;
  Scratch scratch;
  Vec* const twice = vectors(scratch, count * room);
  for (size_t k = 0; k < count; ++k) copy_padded(twice + k * room, room, a + k * n, n);
  for (size_t k = 0; k < count; ++k) double_up(as_words(twice + k * room), r);
  for (size_t j = 0; j < sums; ++j) {
    fill_element(out + j * n, r, [=](size_t i) GF2RING_INLINE_LAMBDA {
      Vec sum = zero();
      for (size_t t = bounds[j]; t < bounds[j + 1]; ++t) {
        sum ^= load_bits(as_words(twice + rotations[t].element * room) + i, r - rotations[t].shift);
      }
      return sum;
    });
    if ((bounds[j + 1] - bounds[j]) * n > 4096) poll_interrupt();
  }
}

}  // namespace

const StringKernels string_kernels = {add,    both, sum_rows, mirror_bytes,
                                      degree, pack, unpack,   sum_rotations};

}  // namespace gf2ring::GF2RING_ISA
