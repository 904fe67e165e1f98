// Adding up elements over the integers, into bit planes: plane k holds bit k of every sum.
#pragma once

#include "base/contract.h"
#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Adds a to the sum bit by bit, and returns the carries.
GF2RING_INLINE Vec half_add(Vec& sum, Vec a) {
  sum ^= a;
  return andnot(sum, a);
}

// Adds up `count` elements of n vectors, into kCount planes that are `stride` vectors apart. Each
// sum must fit. add_four(ones, twos, a, b, c, d) adds four terms to two planes, and returns the
// carries.
template <size_t kCount, Vec (*add_four)(Vec&, Vec&, Vec, Vec, Vec, Vec)>
void count_elements(Vec* planes, size_t stride, const Vec* elements, size_t count, size_t n) {
  GF2RING_REQUIRE(count % 4 == 0 && n <= stride);
  for (size_t v = 0; v < n; ++v) {
    Vec sums[kCount] = {};
    for (size_t i = 0; i < count; i += 4) {
      const Vec* const x = elements + i * n + v;
      Vec carry = add_four(sums[0], sums[1], x[0], x[n], x[2 * n], x[3 * n]);
      GF2RING_UNROLL
      for (size_t k = 2; k < kCount; ++k) carry = half_add(sums[k], carry);
    }
    GF2RING_UNROLL
    for (size_t k = 0; k < kCount; ++k) planes[k * stride + v] = sums[k];
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
