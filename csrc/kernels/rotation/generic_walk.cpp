// The kernels of kernels/rotation/walk.h, for the backends that walk. Their variant gives kPace,
// the kernels `add` and `count`, and these operations on one vector:
//
//   interleaved(x), deinterleaved(x)  to the order of walk.h, and back
//   all_keys(k)                       k in every 32-bit field. Keys are below 2^27
//   count_if_below(count, a, b)       count + 1 in the fields where a < b, and count elsewhere
//   keep_if_equal(keys, a, b)         keys in the fields where a == b, and zero elsewhere
#include "kernels/rotation/walk.h"

#ifdef GF2RING_ROTATION_VARIANT
#include "base/contract.h"
#include "base/ct.h"
#include GF2RING_ROTATION_VARIANT

namespace gf2ring::GF2RING_ISA {
namespace {

using walk::Move;
using walk::Shape;

template <Vec (*change)(Vec)>
void reorder(Word* x, size_t words) {
  GF2RING_REQUIRE(words % kMaxVecWords == 0);
  for (size_t i = 0; i < words; i += kVecWords) store(x + i, change(load(x + i)));
}

// Sorts distinct keys: counts the smaller ones for each, then gives each place the key of its rank.
// Two vectors at a time hide the latency, and the buffers reach to a whole number of such pairs.
void sort(uint32_t* sorted, uint32_t* ranks, const uint32_t* keys, size_t count) {
  constexpr size_t kKeys = 2 * kVecWords;
  const auto fold = [=](uint32_t* out, const uint32_t* in, auto step) GF2RING_INLINE_LAMBDA {
    for (size_t i = 0; i < count; i += 2 * kKeys) {
      const Vec first = load(in + i), second = load(in + i + kKeys);
      Vec of_first = zero(), of_second = zero();
      for (size_t j = 0; j < count; ++j) {
        of_first = step(of_first, first, j), of_second = step(of_second, second, j);
      }
      store(out + i, of_first), store(out + i + kKeys, of_second);
    }
  };
  fold(ranks, keys, [=](Vec rank, Vec these, size_t j) GF2RING_INLINE_LAMBDA {
    return count_if_below(rank, all_keys(keys[j]), these);
  });
  for (uint32_t i = 0; i < count; ++i) sorted[i] = i;
  fold(sorted, sorted, [=](Vec found, Vec places, size_t j) GF2RING_INLINE_LAMBDA {
    return found ^ keep_if_equal(all_keys(keys[j]), all_keys(ranks[j]), places);
  });
}

void route(const Shape& shape, Move* down, Move* up, const uint32_t* positions) {
  GF2RING_REQUIRE(2 * shape.r <= size_t{1} << 27 && shape.weight + shape.stops <= shape.moves);
  GF2RING_REQUIRE_OF_SECRET(all_below(positions, shape.weight, shape.r));
  Scratch scratch;
  const size_t count = shape.weight + shape.stops;
  const size_t words = round_up(count, 4 * kVecWords) / 2;
  const auto buffer = [&] { return reinterpret_cast<uint32_t*>(scratch.zeroed_words(words)); };
  uint32_t *const keys = buffer(), *const sorted = buffer(), *const ranks = buffer();

  // A key is twice a place in the ring, plus one if it is a position. So no stop equals a position.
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

// Runs `add` or `count`, which share their contract.
template <void (*kernel)(const Shape&, Word*, const Word*, const Move*)>
void checked(const Shape& shape, Word* out, const Word* a, const Move* moves) {
  GF2RING_REQUIRE(shape.vectors >= kPace.least_vectors && shape.weight >> walk::kPlanes == 0);
  GF2RING_REQUIRE(is_aligned(out, sizeof(Vec)) && is_aligned(a, sizeof(Vec)));
  GF2RING_REQUIRE(disjoint(out, padded_words(shape.r), a, padded_words(shape.r)));
  kernel(shape, out, a, moves);
}

}  // namespace

const walk::Kernels walk_kernels = {kPace, reorder<interleaved>, reorder<deinterleaved>,
                                    route, checked<add>,         checked<count>};

}  // namespace gf2ring::GF2RING_ISA
#else
const gf2ring::walk::Kernels gf2ring::GF2RING_ISA::walk_kernels = {};
#endif
