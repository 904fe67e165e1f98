// The kernels of kernels/rotation/walk.h, for the backends that walk. Their variant gives:
//
//   interleaved(x), deinterleaved(x)
//   all_keys(k), count_if_below(count, a, b), keep_if_equal(keys, a, b): on 32-bit keys below 2^27
//
// It also gives kPace, and the kernels `add` and `count`.
#include "kernels/rotation/walk.h"

#ifdef GF2RING_ROTATION_VARIANT
#include "base/ct.h"
#include GF2RING_ROTATION_VARIANT

namespace gf2ring::GF2RING_ISA {
namespace {

using walk::Move;
using walk::Shape;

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
  for (uint32_t i = 0; i < shape.stops; ++i)
    keys[shape.weight + i] = 2 * kPace.longest_stride * (i + 1);
  sort(sorted, ranks, keys, count);

  for (size_t i = 0; i < count; ++i) {
    const uint32_t before = i > 0 ? sorted[i - 1] >> 1 : 0;
    const uint32_t here = sorted[i] >> 1;
    const uint32_t after = i + 1 < count ? sorted[i + 1] >> 1 : static_cast<uint32_t>(shape.r);
    const auto mask = static_cast<int16_t>(ct::bit_mask(sorted[i]));
    down[i] = {static_cast<uint16_t>(here - before), mask};
    up[count - 1 - i] = {static_cast<uint16_t>(after - here), mask};
  }
  for (size_t i = count; i < shape.moves; ++i) down[i] = up[i] = {0, 0};
}

}  // namespace

const walk::Kernels walk_kernels = {kPace, reorder<interleaved>, reorder<deinterleaved>, route, add,
                                    count};

}  // namespace gf2ring::GF2RING_ISA
#else
const gf2ring::walk::Kernels gf2ring::GF2RING_ISA::walk_kernels = {};
#endif
