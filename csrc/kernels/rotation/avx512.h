// The sums of kernels/rotation/walk.h, by chains of moves in registers.
//
// A stride of nearly two vectors takes one selection of words and one funnel shift, so each
// rotation is made from the one before.
#pragma once

#include "kernels/common/word_arrays.h"
#include "kernels/rotation/avx512_steps.h"
#include "kernels/rotation/plane_sums.h"
#include "kernels/rotation/walk.h"

namespace gf2ring::avx512 {
namespace {

using walk::Move;
using walk::Shape;

constexpr size_t kMoves = 8;  // in a pass: as many as the registers hold

// A pass reads two vectors ahead for each move, and two more to wrap around.
constexpr walk::Pace kPace = {.vec_words = kVecWords,
                              .longest_stride = 2 * kVecBits - kVecWords,
                              .moves_per_group = kMoves,
                              .least_vectors = 2 * kMoves + 2,
                              .add_cost = 1.0};

// Moves an interleaved string toward x^0 by a secret stride, in place. It is given the vectors from
// the highest down, a few at a time. Each result draws on the two vectors above it, so the first
// two results are rubbish.
class Shifter {
 public:
  Shifter() = default;

  // Word j takes its bits from coefficient c = j + stride on: from word c % 8 of this vector or of
  // the one above, starting at bit c / 8 % 64.
  GF2RING_INLINE explicit Shifter(size_t stride) : above_(zero()), picked_above_(zero()) {
    const Vec from = add_words(broadcast(stride), {_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)});
    bits_ = shr(from, 3);
    words_ = ternary<0xb1>(from, shr(from, 6), broadcast(7));  // c % 8, plus 8 unless c >= 512
  }

  // Takes the next n vectors, x[n - 1] first. Both instructions overwrite an operand, so each
  // call costs two register copies, whatever n is.
  template <size_t n>
  GF2RING_INLINE void shift(Vec (&x)[n]) {
    Vec picked[n + 1];
    picked[n] = picked_above_;
    GF2RING_UNROLL
    for (size_t j = 1; j <= n; ++j) {
      const size_t i = n - j;
      picked[i] = {_mm512_permutex2var_epi64(above_.v, words_.v, x[i].v)};
      above_ = x[i];
    }
    picked_above_ = picked[0];
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i)
      x[i] = {_mm512_shrdv_epi64(picked[i].v, picked[i + 1].v, bits_.v)};
  }

 private:
  Vec words_, bits_;
  Vec above_, picked_above_;
};

// Adds where a move's mask is set.
class Gate {
 public:
  Gate() = default;
  GF2RING_INLINE explicit Gate(int16_t mask) : open_(static_cast<__mmask8>(mask)) {}
  GF2RING_INLINE Vec add(Vec sum, Vec x) const {
#if defined(__GNUC__) && defined(__AVX512F__)
    // In registers: a compiler may take a memory operand, and the secret mask would steer its load.
    __asm__("vpxorq %2, %0, %0%{%1%}" : "+v"(sum.v) : "Yk"(open_), "v"(x.v));
    return sum;
#else
    return {_mm512_mask_xor_epi64(sum.v, open_, sum.v, x.v)};
#endif
  }

 private:
  __mmask8 open_;
};

// The carry of a full adder, from two of its terms and its sum.
GF2RING_INLINE Vec carry_of(Vec a, Vec b, Vec sum) { return ternary<0xd4>(a, b, sum); }

// The bits that went from one to zero in either of two additions: the carries of those.
GF2RING_INLINE Vec fallen(Vec before, Vec between, Vec after) {
  return ternary<0x74>(before, between, after);
}

// The vectors in one turn of each inner loop. They spread the register copies of a shift over more
// work.
constexpr size_t kAddGroup = 8, kCountGroup = 4;

size_t padding(const Shape& shape) { return kVecBits * shape.vectors - shape.r; }

// Vector 0 of the string (x0, x1, x2), shifted down by the padding.
Vec past_padding(const Shape& shape, Vec x0, Vec x1, Vec x2) {
  Vec x[] = {x0, x1, x2};
  Shifter(padding(shape)).shift(x);
  return x[0];
}

// A copy of a, with its first coefficients repeated in the padding.
Vec* start(const Shape& shape, Scratch& scratch, const Vec* a) {
  Vec* const state = vectors(scratch, shape.vectors);
  const size_t last = shape.vectors - 1;
  for (size_t v = 0; v < last; ++v) state[v] = a[v];
  state[last] = a[last] | past_padding(shape, zero(), a[0], a[1]);
  return state;
}

template <size_t n>
GF2RING_INLINE void copy(Vec* to, const Vec* from) {
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) to[i] = from[i];
}

// Takes the state through kMoves moves, a few vectors at a time from the top.
class Pass {
 public:
  GF2RING_INLINE Pass(const Shape& shape, const Vec* state, const Move* moves) {
    GF2RING_UNROLL
    for (size_t k = 0; k < kMoves; ++k) {
      shifters_[k] = Shifter(moves[k].stride);
      gates_[k] = Gate(moves[k].mask);
    }
    // Fill the shifters with what lies past the top: the state again, from the padding on.
    Shifter wrap(padding(shape));
    GF2RING_UNROLL
    for (size_t i = 0; i <= kMoves; ++i) {
      Vec x[] = {state[2 * (kMoves - i)], state[2 * (kMoves - i) + 1]};
      wrap.shift(x);
      GF2RING_UNROLL
      for (size_t k = 0; k < kMoves; ++k) {
        if (k < i) shifters_[k].shift(x);
      }
    }
  }

  // Makes move k on the next n vectors, and adds them to `sum` unless it is a stop.
  template <size_t n>
  GF2RING_INLINE void move_and_add(size_t k, Vec (&x)[n], Vec (&sum)[n]) {
    shifters_[k].shift(x);
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) sum[i] = gates_[k].add(sum[i], x[i]);
  }

  // The same for moves k and k + 1, as a full adder. A carry is a bit of the sum that fell.
  GF2RING_INLINE Vec move_twice_and_count(size_t k, Vec (&x)[1], Vec (&ones)[1]) {
    const Vec before = ones[0];
    move_and_add(k, x, ones);
    const Vec between = ones[0];
    move_and_add(k + 1, x, ones);
    return fallen(before, between, ones[0]);
  }

 private:
  Shifter shifters_[kMoves];
  Gate gates_[kMoves];
};

template <size_t n>
GF2RING_INLINE void add_vectors(Pass& pass, Vec* state, Vec* sum) {
  Vec x[n], total[n];
  copy<n>(x, state);
  copy<n>(total, sum);
  GF2RING_UNROLL
  for (size_t k = 0; k < kMoves; ++k) pass.move_and_add(k, x, total);
  copy<n>(state, x);
  copy<n>(sum, total);
}

void add(const Shape& shape, Word* sum_words, const Word* a, const Move* route) {
  Scratch scratch;
  const size_t n = shape.vectors, passes = shape.moves / kMoves;
  Vec* const sum = as_vectors(sum_words);
  Vec* const state = start(shape, scratch, as_vectors(a));
  for (size_t p = 0; p < passes; ++p) {
    Pass pass(shape, state, route + kMoves * p);
    size_t v = n;
    for (; v >= kAddGroup; v -= kAddGroup)
      add_vectors<kAddGroup>(pass, state + v - kAddGroup, sum + v - kAddGroup);
    while (v-- > 0) add_vectors<1>(pass, state + v, sum + v);
  }
  sum[n - 1] = sum[n - 1] & past_padding(shape, broadcast(~Word{0}), zero(), zero());
}

// These add to the sum bit by bit, and return the carries.
GF2RING_INLINE Vec full_add(Vec& sum, Vec a, Vec b) {
  sum = xor3(a, b, sum);
  return carry_of(a, b, sum);
}

GF2RING_INLINE Vec add_four(Vec& ones, Vec& twos, Vec a, Vec b, Vec c, Vec d) {
  const Vec first = full_add(ones, a, b);
  return full_add(twos, first, full_add(ones, c, d));
}

// Adds a pass to a vector of three planes that are `stride` apart, and returns the carries.
GF2RING_INLINE Vec count_vector(Pass& pass, Vec& state, Vec* planes, size_t stride) {
  Vec x[] = {state}, ones[] = {planes[0]}, twos = planes[stride], fours[2];
  GF2RING_UNROLL
  for (size_t half = 0; half < 2; ++half) {
    const Vec first = pass.move_twice_and_count(4 * half, x, ones);
    const Vec second = pass.move_twice_and_count(4 * half + 2, x, ones);
    fours[half] = full_add(twos, first, second);
  }
  state = x[0];
  planes[0] = ones[0];
  planes[stride] = twos;
  return full_add(planes[2 * stride], fours[0], fours[1]);
}

// Each pass updates the three low planes, and sets its carries out of them aside.
void count(const Shape& shape, Word* plane_words, const Word* a, const Move* route) {
  Scratch scratch;
  const size_t n = shape.vectors, passes = shape.moves / kMoves, carry_count = round_up(passes, 4);
  const size_t stride = padded_words(shape.r) / kVecWords;
  Vec* const planes = as_vectors(plane_words);
  Vec* const state = start(shape, scratch, as_vectors(a));
  Vec* const eights = vectors(scratch, carry_count * n);
  for (size_t v = 0; v < 3 * stride; ++v) planes[v] = zero();
  for (size_t v = passes * n; v < carry_count * n; ++v) eights[v] = zero();

  for (size_t p = 0; p < passes; ++p) {
    Pass pass(shape, state, route + kMoves * p);
    Vec* const carries = eights + p * n;
    size_t v = n;
    for (; v >= kCountGroup; v -= kCountGroup) {
      GF2RING_UNROLL
      for (size_t i = 1; i <= kCountGroup; ++i) {
        carries[v - i] = count_vector(pass, state[v - i], planes + v - i, stride);
      }
    }
    while (v-- > 0) carries[v] = count_vector(pass, state[v], planes + v, stride);
  }
  count_elements<5, add_four>(planes + 3 * stride, stride, eights, carry_count, n);
}

}  // namespace
}  // namespace gf2ring::avx512
