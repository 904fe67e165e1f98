// The sums of kernels/rotation/walk.h, one move a pass: sixteen registers hold no more.
//
// A stride of nearly four vectors takes two blends, a permutation and a funnel shift. Those leave
// the logic units idle, so the adders for earlier moves run in the same loop.
#pragma once

#include "kernels/common/word_arrays.h"
#include "kernels/rotation/avx2_steps.h"
#include "kernels/rotation/plane_sums.h"
#include "kernels/rotation/walk.h"

namespace gf2ring::avx2 {
namespace {

using walk::Move;
using walk::Shape;

constexpr size_t kAhead = 4;  // the vectors past the element that a move reads
constexpr size_t kGroup = 4;  // moves that are counted together

constexpr walk::Pace kPace = {.vec_words = kVecWords,
                              .longest_stride = kAhead * kVecBits - kVecWords,
                              .moves_per_group = kGroup,
                              .least_vectors = kAhead + 1,
                              .add_cost = 1.25};

GF2RING_INLINE Vec word_numbers() { return {_mm256_setr_epi64x(0, 1, 2, 3)}; }
GF2RING_INLINE Vec minus(Vec a, Vec b) { return {_mm256_sub_epi64(a.v, b.v)}; }

// All ones in the words that have this bit. Compilers must not see that whole words agree, or they
// blend by VBLENDVPD. Intel promises data-independent timing for the byte form alone.
GF2RING_INLINE Vec words_with(Vec a, Word bit) {
  return hidden(equal_words(a & broadcast(bit), broadcast(bit)));
}

// b where `which` is all ones, and a where it is zero.
GF2RING_INLINE Vec blend(Vec which, Vec a, Vec b) {
  return {_mm256_blendv_epi8(a.v, b.v, which.v)};
}

// Moves an interleaved string toward x^0 by a secret stride. It is given the vectors from the
// lowest up, and each result comes one call late, since it draws on the vector above.
class Shifter {
 public:
  // Word j takes its bits from coefficient c = j + stride on: from word c % 4, at bit c / 4 & mask.
  // The mask is 127 for a stride below 256, or 63 if the caller skips the c / 256 whole vectors.
  GF2RING_INLINE Shifter(Vec stride, Word mask) {
    const Vec from = add_words(stride, word_numbers());
    halves_ = shl(from, 1) | shl(from, 33) | broadcast(Word{1} << 32);
    down_ = shr(from, 2) & broadcast(mask);
    up_ = minus(broadcast(64), down_);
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

// The walk's state is the current rotation of the element, written out periodically over n + kAhead
// vectors, so that a move never has to wrap around.
class Walker {
 public:
  explicit Walker(const Shape& shape)
      : n_(shape.vectors), past_padding_(broadcast(kVecBits * n_ - shape.r), 127) {}

  size_t state_vectors() const { return n_ + kAhead; }

  void start(Vec* state, const Vec* a) const {
    for (size_t v = 0; v + 1 < n_; ++v) state[v] = a[v];
    state[n_ - 1] = a[n_ - 1] | Shifter(past_padding_).next(a[0]);
    extend(state);
  }

  // The coefficients below r, in the last vector.
  Vec last_mask() const {
    Shifter edge = past_padding_;
    edge.next(broadcast(~Word{0}));
    return edge.next(zero());
  }

  // Makes the next state, perhaps in place. Shows take(v, x) each of its first n vectors, and calls
  // beside(i) for each i < n / kGroup.
  template <class Take, class Beside>
  GF2RING_INLINE void move(Vec* to, const Vec* from, Move move, Take take, Beside beside) const {
    const Vec stride = broadcast(move.stride);
    // For each word, the c that the shifter will take from it.
    const Vec place = add_words(stride, minus(word_numbers(), stride) & broadcast(3));
    const Vec one = words_with(place, 256), two = words_with(place, 512);
    Shifter shifter(stride, 63);
    Vec here = blend(two, from[0], from[2]);
    const auto next = [&](size_t v) {
      const Vec above = blend(two, from[v + 1], from[v + 3]), picked = blend(one, here, above);
      here = above;
      return shifter.next(picked);
    };
    const auto step = [&](size_t v) {
      const Vec x = next(v + 1);
      to[v] = x;
      take(v, x);
    };
    next(0);
    const size_t n = n_;
    for (size_t i = 0; i < n / kGroup; ++i) {
      GF2RING_UNROLL
      for (size_t j = 0; j < kGroup; ++j) step(kGroup * i + j);
      beside(i);
    }
    for (size_t v = n - n % kGroup; v < n; ++v) step(v);
    extend(to);
  }

 private:
  GF2RING_INLINE void extend(Vec* state) const {
    Vec* const past = state + n_;
    Shifter wrap = past_padding_;
    wrap.next(state[0]);
    GF2RING_UNROLL
    for (size_t i = 0; i < kAhead; ++i) past[i] = wrap.next(state[i + 1]);
  }

  size_t n_;
  Shifter past_padding_;
};

constexpr auto kNothing = [](auto...) {};

GF2RING_INLINE Vec gate_of(Move move) { return {_mm256_set1_epi16(move.mask)}; }

void add(const Shape& shape, Word* sum_words, const Word* a, const Move* route) {
  Scratch scratch;
  const Walker walker(shape);
  Vec *const sum = as_vectors(sum_words), *const state = vectors(scratch, walker.state_vectors());
  walker.start(state, as_vectors(a));
  for (size_t k = 0; k < shape.moves; ++k) {
    const Vec gate = gate_of(route[k]);
    walker.move(state, state, route[k], [=](size_t v, Vec x) { sum[v] ^= x & gate; }, kNothing);
  }
  sum[shape.vectors - 1] = sum[shape.vectors - 1] & walker.last_mask();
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

// Each group updates the two low planes, and sets its carries out of them aside.
void count(const Shape& shape, Word* plane_words, const Word* a, const Move* route) {
  Scratch scratch;
  const Walker walker(shape);
  const size_t n = shape.vectors, size = walker.state_vectors();
  const size_t groups = shape.moves / kGroup, carry_count = round_up(groups, 4);
  const size_t stride = padded_words(shape.r) / kVecWords;
  Vec* const planes = as_vectors(plane_words);
  Vec* const states = vectors(scratch, 2 * kGroup * size);
  Vec* const fours = vectors(scratch, carry_count * n);
  for (size_t v = 0; v < 2 * stride; ++v) planes[v] = zero();
  for (size_t v = groups * n; v < carry_count * n; ++v) fours[v] = zero();

  const auto state_after = [=](size_t k) { return states + k % (2 * kGroup) * size; };
  const auto make_move = [&](size_t k, auto beside) {
    walker.move(state_after(k), state_after(k - 1), route[k], kNothing, beside);
  };
  walker.start(state_after(-1), as_vectors(a));
  for (size_t k = 0; k < kGroup; ++k) make_move(k, kNothing);
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = kGroup * group;
    const Vec gates[] = {gate_of(route[first]), gate_of(route[first + 1]),
                         gate_of(route[first + 2]), gate_of(route[first + 3])};
    const auto count_vector = [&, terms = state_after(first),
                               carries = fours + group * n](size_t v) {
      const auto term = [&](size_t k) { return terms[k * size + v] & gates[k]; };
      Vec ones = planes[v], twos = planes[stride + v];
      carries[v] = add_four(ones, twos, term(0), term(1), term(2), term(3));
      planes[v] = ones, planes[stride + v] = twos;
    };
    size_t done = 0;
    for (size_t k = 0; k < kGroup && group + 1 < groups; ++k, done += n / kGroup) {
      make_move(first + kGroup + k, [&, done](size_t i) { count_vector(done + i); });
    }
    for (; done < n; ++done) count_vector(done);
  }
  count_elements<6, add_four>(planes + 2 * stride, stride, fours, carry_count, n);
}

}  // namespace
}  // namespace gf2ring::avx2
