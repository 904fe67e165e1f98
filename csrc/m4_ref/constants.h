// The Cantor basis of GF(2^32), and the linear maps that the transform applies.
#pragma once

#include <array>
#include <bit>
#include <utility>

#include "m4_ref/tower.h"

namespace gf2ring::m4_ref {

// A linear map on 32 bits: bit j of word i says whether input j enters output i. Read as a slice,
// it has in lane j the image of basis element j, so slice arithmetic builds these matrices.
using Matrix = std::array<Word32, 32>;

constexpr Matrix identity() {
  Matrix m{};
  for (size_t i = 0; i < 32; ++i) m[i] = Word32{1} << i;
  return m;
}

// The slice with `element` in the given lanes and 1 in the others.
constexpr Matrix broadcast(Word32 element, Word32 lanes = ~Word32{0}) {
  Matrix m{};
  for (size_t i = 0; i < 32; ++i) m[i] = spread_bit(element, i) & lanes;
  m[0] |= ~lanes;
  return m;
}

constexpr Matrix lane_product(Matrix a, const Matrix& b) {
  multiply<32>(a.data(), a.data(), b.data());
  return a;
}

// Gauss-Jordan elimination; m must be invertible.
constexpr Matrix inverted(Matrix m) {
  Matrix inverse = identity();
  for (size_t j = 0; j < 32; ++j) {
    size_t pivot = j;
    while (!spread_bit(m[pivot], j)) ++pivot;
    std::swap(m[j], m[pivot]);
    std::swap(inverse[j], inverse[pivot]);
    for (size_t i = 0; i < 32; ++i) {
      if (i != j && spread_bit(m[i], j)) m[i] ^= m[j], inverse[i] ^= inverse[j];
    }
  }
  return inverse;
}

// v_0 = 1 and v_(i-1) = v_i^2 + v_i, from CCK's v_31. The first 2^k span GF(2^(2^k)).
inline constexpr std::array<Word32, 32> kCantor = [] {
  const Matrix square = lane_product(identity(), identity());
  std::array<Word32, 32> v{};
  v[31] = 0x92F9C989;
  for (size_t i = 31; i > 0; --i) {
    v[i - 1] = v[i];
    for (size_t j = 0; j < 32; ++j) v[i - 1] ^= Word32(std::popcount(square[j] & v[i]) & 1) << j;
  }
  return v;
}();
static_assert(kCantor[0] == 1 && kCantor[15] >> 16 == 0);

// Multiplication by v_I.
template <size_t I>
inline constexpr Matrix kTimesCantor = lane_product(identity(), broadcast(kCantor[I]));

// CCK's equation 3: input j is multiplied by the product of v_(16-k) over the set bits k of j.
inline constexpr Matrix kEncode = [] {
  Matrix m = broadcast(kCantor[16], kLanesWithBit[0]);
  for (size_t k = 1; k < 5; ++k) m = lane_product(m, broadcast(kCantor[16 - k], kLanesWithBit[k]));
  return m;
}();
inline constexpr Matrix kDecode = inverted(kEncode);

}  // namespace gf2ring::m4_ref
