// The sums of schemes/walk.h, one move at a time: sixteen registers hold no more.
//
// A window on the element moves by whole vectors, in three selections. The rest of each rotation
// is made as the window is read, and is not kept. So a stop costs no mask: it shifts its bits out.
#pragma once

#include "generic/strings.h"
#include "schemes/walk.h"

namespace gf2ring::avx2 {
namespace {

using walk::Move;
using walk::Shape;

constexpr size_t kAhead = 7;  // the most vectors that a move takes the window

constexpr walk::Pace kPace = {.vec_words = kVecWords,
                              .longest_stride = kAhead * kVecBits,
                              .moves_per_pass = 1,
                              .least_vectors = kAhead + 2,
                              .add_cost = 1.4};

// Shifts a stream of vectors down by less than one. The stream arrives from its bottom.
class Shifter {
 public:
  // Word j takes its bits from coefficient c = j + offset on: from word c % 4, at bit c / 4.
  // Both arguments hold one value in every word. With 64 for `closed`, all results are zero.
  GF2RING_INLINE explicit Shifter(Vec offset, Vec closed = zero()) {
    const Vec from = add_words(offset, {_mm256_setr_epi64x(0, 1, 2, 3)}), bit = shr(from, 2);
    halves_ = shl(from, 1) | shl(from, 33) | broadcast(Word{1} << 32);
    down_ = bit | closed;
    up_ = Vec{_mm256_sub_epi64(broadcast(64).v, bit.v)} | closed;
  }

  // Takes the next vector, and returns the shifted one before it.
  GF2RING_INLINE Vec next(Vec x) {
    const __m256i turned = _mm256_permutevar8x32_epi32(x.v, halves_.v);
    const Vec shifted = low_ | Vec{_mm256_sllv_epi64(turned, up_.v)};
    low_ = {_mm256_srlv_epi64(turned, down_.v)};
    return shifted;
  }

 private:
  Vec halves_, down_, up_;
  Vec low_ = zero();
};

// b in the words whose top bit is set in `which`, and a in the others.
GF2RING_INLINE Vec blend(Vec which, Vec a, Vec b) {
  return {_mm256_castpd_si256(_mm256_blendv_pd(_mm256_castsi256_pd(a.v), _mm256_castsi256_pd(b.v),
                                               _mm256_castsi256_pd(which.v)))};
}

Shifter past_padding(const Shape& shape) {
  return Shifter(broadcast(kVecBits * shape.vectors - shape.r));
}

// One vector more than an element takes, of the element repeated without end.
class Window {
 public:
  GF2RING_INLINE Window(Scratch& scratch, const Shape& shape, const Vec* a)
      : n_(shape.vectors), at_(vectors(scratch, n_ + 1 + kAhead)), wrap_(past_padding(shape)) {
    for (size_t v = 0; v + 1 < n_; ++v) at_[v] = a[v];
    Shifter wrap = wrap_;
    at_[n_ - 1] = a[n_ - 1] | wrap.next(a[0]);
    at_[n_] = wrap.next(a[1]);
  }

  // Makes a move, and shows take(v, x) each vector x of the rotation, or zero at a stop.
  template <class Take>
  GF2RING_INLINE void move(Move move, Take take) {
    extend();
    const Vec place = broadcast(offset_ + move.stride);
    offset_ = (offset_ + move.stride) % kVecBits;
    const Vec one = shl(place, 55), two = shl(place, 54), four = shl(place, 53);
    Shifter shifter(place & broadcast(kVecBits - 1), broadcast(~move.mask & 64));

    // Each selection works as far ahead as the next ones reach.
    Vec* const at = at_;
    const auto by_four = [=](size_t v) { return blend(four, at[v], at[v + 4]); };
    Vec first = by_four(1), second = by_four(2), by_two = blend(two, by_four(0), second);
    const auto next = [&](size_t v) {
      const Vec third = by_four(v + 3), ahead = blend(two, first, third);
      const Vec moved = blend(one, by_two, ahead);
      first = second, second = third, by_two = ahead;
      at[v] = moved;
      return shifter.next(moved);
    };
    next(0);
    const size_t n = n_;
    size_t v = 0;
    for (; v + 4 <= n; v += 4) {
      GF2RING_UNROLL
      for (size_t i = 0; i < 4; ++i) take(v + i, next(v + i + 1));
    }
    for (; v < n; ++v) take(v, next(v + 1));
  }

 private:
  GF2RING_INLINE void extend() {
    Vec *const from = at_ + 1, *const to = from + n_;
    Shifter wrap = wrap_;
    wrap.next(from[0]);
    GF2RING_UNROLL
    for (size_t i = 0; i < kAhead; ++i) to[i] = wrap.next(from[i + 1]);
  }

  size_t n_;
  Vec* at_;
  Shifter wrap_;
  Word offset_ = 0;  // of the latest rotation in the window
};

void add(const Shape& shape, Word* sum_words, const Word* a, const Move* route) {
  Scratch scratch;
  Vec* const sum = as_vectors(sum_words);
  Window window(scratch, shape, as_vectors(a));
  for (size_t k = 0; k < shape.moves; ++k) {
    window.move(route[k], [=](size_t v, Vec x) { sum[v] ^= x; });
  }
  Shifter edge = past_padding(shape);
  edge.next(broadcast(~Word{0}));
  sum[shape.vectors - 1] = sum[shape.vectors - 1] & edge.next(zero());
}

// Adds four terms to two planes, and returns the carries. Three full adders would take 15
// instructions. This takes 14, by passing on the first carry and the sum of both.
GF2RING_INLINE Vec add_four(Vec& ones, Vec& twos, Vec a, Vec b, Vec c, Vec d) {
  const Vec ab = a ^ b, cd = c ^ d, between = ones ^ ab;
  const Vec mixed = (a ^ ones) | ab;
  const Vec carry = mixed ^ between, carries = mixed ^ andnot(cd, c ^ between);
  const Vec mixed_twos = (carry ^ twos) | carries, sum_of_twos = twos ^ carries;
  ones = between ^ cd;
  twos = sum_of_twos;
  return mixed_twos ^ sum_of_twos;
}

// Counts in base 4. Digit k is planes 2k and 2k + 1, and has room for four terms that wait.
class Digits {
 public:
  Digits(Scratch& scratch, const Shape& shape, Vec* planes)
      : n_(shape.vectors),
        stride_(padded_words(shape.r) / kVecWords),
        planes_(planes),
        terms_(vectors(scratch, (4 * kDigits + 1) * n_)) {
    for (size_t v = 0; v < walk::kPlanes * stride_; ++v) planes[v] = zero();
  }

  // Counts the rotations of the next `count` <= 4 moves.
  GF2RING_INLINE void add_moves(Window& window, const Move* moves, size_t count) {
    for (size_t k = 0; k + 1 < count; ++k) {
      window.move(moves[k], [to = term(0, k)](size_t v, Vec x) { to[v] = x; });
    }
    clear(0, count - 1, 3);
    window.move(moves[count - 1], adder(0));
    for (size_t digit = 1; digit < kDigits && ++waiting_[digit] == 4; ++digit) carry(digit);
  }

  void finish() {
    for (size_t digit = 1; digit < kDigits; ++digit) {
      if (waiting_[digit] == 0) continue;
      clear(digit, waiting_[digit], 4);
      carry(digit);
      if (digit + 1 < kDigits) ++waiting_[digit + 1];
    }
  }

 private:
  static constexpr size_t kDigits = walk::kPlanes / 2;

  Vec* term(size_t digit, size_t k) const { return terms_ + (4 * digit + k) * n_; }

  void clear(size_t digit, size_t first, size_t end) {
    for (Vec *x = term(digit, first), *last = term(digit, end); x < last; ++x) *x = zero();
  }

  // Adds three waiting terms and a fourth to a digit. The carries wait at the next, and
  // those of the last digit are zero.
  struct Adder {
    GF2RING_INLINE void operator()(size_t v, Vec x) const {
      carries[v] = add_four(ones[v], twos[v], a[v], b[v], c[v], x);
    }
    Vec *ones, *twos, *a, *b, *c, *carries;
  };

  Adder adder(size_t digit) const {
    Vec* const ones = planes_ + 2 * digit * stride_;
    return {ones,           ones + stride_, term(digit, 0),
            term(digit, 1), term(digit, 2), term(digit + 1, waiting_[digit + 1])};
  }

  void carry(size_t digit) {
    const Adder add = adder(digit);
    const Vec* const fourth = term(digit, 3);
    for (size_t v = 0, n = n_; v < n; ++v) add(v, fourth[v]);
    waiting_[digit] = 0;
  }

  size_t n_, stride_;
  Vec *planes_, *terms_;
  size_t waiting_[kDigits + 1] = {};
};

void count(const Shape& shape, Word* planes, const Word* a, const Move* route) {
  Scratch scratch;
  Window window(scratch, shape, as_vectors(a));
  Digits digits(scratch, shape, as_vectors(planes));
  for (size_t k = 0; k < shape.moves; k += 4) {
    digits.add_moves(window, route + k, smaller(shape.moves - k, 4));
  }
  digits.finish();
}

}  // namespace
}  // namespace gf2ring::avx2
