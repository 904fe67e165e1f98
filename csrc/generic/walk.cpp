// The kernels of schemes/walk.h, for the backends that have a walk_leaves.h. That file gives:
//
//   interleaved(x), deinterleaved(x)
//   all_keys(k), count_if_below(count, a, b), keep_if_equal(keys, a, b): on 32-bit keys below 2^27
//   Shifter(stride).shift(x): shifts a stream of interleaved vectors down, in place. The stream
//       arrives from its top, a few vectors at a time, and all but the first two results are valid.
//   Gate(mask).add(sum, x): sum ^ x if the mask is all ones, and sum if it is zero
//   carry_of(a, b, sum): the carry of a full adder, from two of its terms and its sum
//   fallen(before, between, after): the bits that went from one to zero
//   kAddGroup, kCountGroup: how many vectors one turn of each inner loop takes
#include "schemes/walk.h"

#if __has_include("walk_leaves.h")
#include "core/ct.h"
#include "walk_leaves.h"

namespace gf2ring::GF2RING_ISA {
namespace {

using walk::Move;
using walk::Shape;

constexpr size_t kMoves = walk::kMovesPerPass;
constexpr uint32_t kStride = walk::longest_stride(kVecWords);

Vec* as_vectors(Word* words) { return reinterpret_cast<Vec*>(words); }
const Vec* as_vectors(const Word* words) { return reinterpret_cast<const Vec*>(words); }

template <Vec (*change)(Vec)>
void reorder(Word* x, size_t words) {
  for (size_t i = 0; i < words; i += kVecWords) store(x + i, change(load(x + i)));
}

// Sorts distinct keys: counts the smaller ones for each, then gives each place the key of its rank.
// The buffers reach to a whole number of vectors.
void sort(uint32_t* sorted, uint32_t* ranks, const uint32_t* keys, size_t count) {
  constexpr size_t kKeys = 2 * kVecWords;
  for (size_t i = 0; i < count; i += kKeys) {
    const Vec these = load(keys + i);
    Vec rank = zero();
    for (size_t j = 0; j < count; ++j) rank = count_if_below(rank, all_keys(keys[j]), these);
    store(ranks + i, rank);
  }
  for (uint32_t i = 0; i < count; ++i) sorted[i] = i;
  for (size_t i = 0; i < count; i += kKeys) {
    const Vec places = load(sorted + i);
    Vec found = zero();
    for (size_t j = 0; j < count; ++j) {
      found ^= keep_if_equal(all_keys(keys[j]), all_keys(ranks[j]), places);
    }
    store(sorted + i, found);
  }
}

void route(const Shape& shape, Move* down, Move* up, const uint32_t* positions) {
  Scratch scratch;
  const size_t count = shape.weight + shape.stops;
  const auto buffer = [&] { return reinterpret_cast<uint32_t*>(scratch.zeroed_words(count)); };
  uint32_t *const keys = buffer(), *const sorted = buffer(), *const ranks = buffer();

  // Twice the place in the ring, and one more for a position.
  for (size_t i = 0; i < shape.weight; ++i) keys[i] = 2 * positions[i] + 1;
  for (uint32_t i = 0; i < shape.stops; ++i) keys[shape.weight + i] = 2 * kStride * (i + 1);
  sort(sorted, ranks, keys, count);

  for (size_t i = 0; i < count; ++i) {
    const uint32_t before = i > 0 ? sorted[i - 1] >> 1 : 0;
    const uint32_t here = sorted[i] >> 1;
    const uint32_t after = i + 1 < count ? sorted[i + 1] >> 1 : static_cast<uint32_t>(shape.r);
    const auto mask = static_cast<int16_t>(ct::bit_mask(sorted[i]));
    down[i] = {static_cast<uint16_t>(here - before), mask};
    up[count - 1 - i] = {static_cast<uint16_t>(after - here), mask};
  }
  for (size_t i = count; i < shape.passes * kMoves; ++i) down[i] = up[i] = {0, 0};
}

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
  const size_t n = shape.vectors;
  Vec* const sum = as_vectors(sum_words);
  Vec* const state = start(shape, scratch, as_vectors(a));
  for (size_t p = 0; p < shape.passes; ++p) {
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

GF2RING_INLINE Vec half_add(Vec& sum, Vec a) {
  sum ^= a;
  return andnot(sum, a);
}

// Adds up `count` elements of n vectors, a multiple of four and at most 31 in value, into 5 planes.
void count_elements(Vec* planes, size_t stride, const Vec* elements, size_t count, size_t n) {
  for (size_t v = 0; v < n; ++v) {
    Vec sums[5] = {};
    for (size_t i = 0; i < count; i += 4) {
      const Vec* const x = elements + i * n + v;
      const Vec first = full_add(sums[0], x[0], x[n]);
      const Vec second = full_add(sums[0], x[2 * n], x[3 * n]);
      sums[4] ^= half_add(sums[3], half_add(sums[2], full_add(sums[1], first, second)));
    }
    GF2RING_UNROLL
    for (size_t k = 0; k < 5; ++k) planes[k * stride + v] = sums[k];
  }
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
  const size_t n = shape.vectors, carry_count = round_up(shape.passes, 4);
  const size_t stride = padded_words(shape.r) / kVecWords;
  Vec* const planes = as_vectors(plane_words);
  Vec* const state = start(shape, scratch, as_vectors(a));
  Vec* const eights = vectors(scratch, carry_count * n);
  for (size_t v = 0; v < 3 * stride; ++v) planes[v] = zero();
  for (size_t v = shape.passes * n; v < carry_count * n; ++v) eights[v] = zero();

  for (size_t p = 0; p < shape.passes; ++p) {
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
  count_elements(planes + 3 * stride, stride, eights, carry_count, n);
}

}  // namespace

const walk::Kernels walk_kernels = {
    kVecWords, reorder<interleaved>, reorder<deinterleaved>, route, add, count};

}  // namespace gf2ring::GF2RING_ISA
#else
const gf2ring::walk::Kernels gf2ring::GF2RING_ISA::walk_kernels = {};
#endif
