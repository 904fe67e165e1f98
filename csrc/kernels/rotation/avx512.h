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

constexpr size_t kMoves = 4;  // in a pass: as many shifters as the registers hold

constexpr walk::Pace kPace = {.vec_words = kVecWords,
                              .longest_stride = 2 * kVecBits - kVecWords,
                              .moves_per_group = kMoves,
                              .least_vectors = 18,
                              .add_cost = 1.0};
// A pass reads two vectors ahead for each move, and two more to wrap around.
static_assert(kPace.least_vectors >= 2 * kMoves + 2);

// Moves an interleaved string toward x^0 by a secret stride, in place. It is given the vectors from
// the highest down, a few at a time. Each result draws on the two vectors above it, so the first
// two results are rubbish.
class Shifter {
 public:
  Shifter() = default;
  GF2RING_INLINE explicit Shifter(size_t stride) { aim(stride); }

  // Word j takes its bits from coefficient c = j + stride on: from word c % 8 of this vector or of
  // the one above, starting at bit c / 8 % 64.
  GF2RING_INLINE void aim(size_t stride) {
    above_.v = picked_above_.v = zero().v;
    const Vec from = add_words(broadcast(stride), {_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)});
    bits_.v = shr(from, 3).v;
    words_.v = ternary<0xb1>(from, shr(from, 6), broadcast(7)).v;  // c % 8, plus 8 unless c >= 512
  }

  // Takes the next n vectors, x[n - 1] first.
  template <size_t n>
  GF2RING_INLINE void shift(Vec* x) {
    Vec picked[n + 1];
    picked[n].v = picked_above_.v;
    GF2RING_UNROLL
    for (size_t j = 1; j <= n; ++j) {
      const size_t i = n - j;
      picked[i].v = _mm512_permutex2var_epi64(above_.v, words_.v, x[i].v);
      above_.v = x[i].v;
    }
    picked_above_.v = picked[0].v;
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i)
      x[i].v = _mm512_shrdv_epi64(picked[i].v, picked[i + 1].v, bits_.v);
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
#ifdef __AVX512F__  // and not its stand-ins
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

size_t padding(const Shape& shape) { return kVecBits * shape.vectors - shape.r; }

// Vector 0 of the string (x0, x1, x2), shifted down by the padding.
Vec past_padding(const Shape& shape, Vec x0, Vec x1, Vec x2) {
  Vec x[] = {x0, x1, x2};
  Shifter(padding(shape)).shift<3>(x);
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

// Takes the state through kMoves moves, one vector at a time from the top.
class Pass {
 public:
  GF2RING_INLINE Pass(const Shape& shape, const Vec* state, const Move* moves) {
    GF2RING_UNROLL
    for (size_t k = 0; k < kMoves; ++k) {
      shifters_[k].aim(moves[k].stride);
      gates_[k] = Gate(moves[k].mask);
    }
    // Fill the shifters with what lies past the top: the state again, from the padding on.
    Vec x[2 * kMoves + 2];
    GF2RING_UNROLL
    for (size_t i = 0; i < 2 * kMoves + 2; ++i) x[i].v = state[i].v;
    Shifter(padding(shape)).shift<2 * kMoves + 2>(x);
    fill<0>(x);
  }

  // Makes move k on the next vector, and adds that to `sum` unless it is a stop.
  GF2RING_INLINE void move_and_add(size_t k, Vec& x, Vec& sum) {
    shifters_[k].shift<1>(&x);
    sum.v = gates_[k].add(sum, x).v;
  }

  // The same for moves k and k + 1, as a full adder. Returns the carries: bits that went 1 to 0.
  GF2RING_INLINE Vec move_twice_and_count(size_t k, Vec& x, Vec& ones) {
    const Vec before{ones.v};
    move_and_add(k, x, ones);
    const Vec between{ones.v};
    move_and_add(k + 1, x, ones);
    return fallen(before, between, ones);
  }

 private:
  // After each move, two fewer vectors at the top are valid.
  template <size_t k>
  GF2RING_INLINE void fill(Vec* x) {
    shifters_[k].template shift<2 * (kMoves - k)>(x);
    if constexpr (k + 1 < kMoves) fill<k + 1>(x);
  }

  Shifter shifters_[kMoves];
  Gate gates_[kMoves];
};

void add(const Shape& shape, Word* sum_words, const Word* a, const Move* route) {
  Scratch scratch;
  const size_t n = shape.vectors, passes = shape.moves / kMoves;
  Vec* const sum = as_vectors(sum_words);
  Vec* const state = start(shape, scratch, as_vectors(a));
  for (size_t p = 0; p < passes; ++p) {
    Pass pass(shape, state, route + kMoves * p);
    for (size_t v = n; v-- > 0;) {
      Vec x{state[v].v}, total{sum[v].v};
      GF2RING_UNROLL
      for (size_t k = 0; k < kMoves; ++k) pass.move_and_add(k, x, total);
      state[v].v = x.v, sum[v].v = total.v;
    }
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

// Adds a pass to two planes that are `stride` apart, and hands their carries to keep(v, fours).
template <class Keep>
GF2RING_INLINE void count_pass(const Shape& shape, Vec* state, const Move* moves, Vec* planes,
                               size_t stride, Keep keep) {
  Pass pass(shape, state, moves);
  for (size_t v = shape.vectors; v-- > 0;) {
    Vec x{state[v].v}, ones{planes[v].v};
    const Vec first = pass.move_twice_and_count(0, x, ones);
    const Vec second = pass.move_twice_and_count(2, x, ones);
    state[v].v = x.v, planes[v].v = ones.v;
    keep(v, full_add(planes[stride + v], first, second));
  }
}

// Each pair of passes updates the three low planes, and sets its carries out of them aside. With an
// odd number of passes, the first pair has only its second.
void count(const Shape& shape, Word* plane_words, const Word* a, const Move* route) {
  Scratch scratch;
  const size_t n = shape.vectors, passes = shape.moves / kMoves, pairs = ceil_div(passes, 2);
  const size_t stride = padded_words(shape.r) / kVecWords, carry_count = round_up(pairs, 4);
  Vec* const planes = as_vectors(plane_words);
  Vec* const state = start(shape, scratch, as_vectors(a));
  Vec* const eights = vectors(scratch, carry_count * n);
  for (size_t v = 0; v < 3 * stride; ++v) planes[v] = zero();
  for (size_t v = 0; v < passes % 2 * n; ++v) eights[v] = zero();
  for (size_t v = pairs * n; v < carry_count * n; ++v) eights[v] = zero();

  for (size_t p = passes % 2; p < 2 * pairs; ++p, route += kMoves) {
    Vec* const carries = eights + p / 2 * n;
    if (p % 2 == 0) {
      count_pass(shape, state, route, planes, stride,
                 [=](size_t v, Vec fours) GF2RING_INLINE_LAMBDA { carries[v].v = fours.v; });
    } else {
      count_pass(shape, state, route, planes, stride,
                 [=](size_t v, Vec fours) GF2RING_INLINE_LAMBDA {
                   carries[v].v = full_add(planes[2 * stride + v], carries[v], fours).v;
                 });
    }
  }
  count_elements<5, add_four>(planes + 3 * stride, stride, eights, carry_count, n);
}

}  // namespace
}  // namespace gf2ring::avx512
