// The operations on one vector that kernels/rotation/generic_walk.cpp asks of a variant.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::avx2 {
namespace {

// In each word, moves every bit to the place whose number has digits k and k + 2 exchanged.
template <unsigned k>
GF2RING_INLINE Vec exchange_digits(Vec x) {
  constexpr auto digit_clear = [](unsigned digit) {
    return ~Word{0} / ((Word{1} << (1u << digit)) + 1);
  };
  constexpr unsigned kDistance = 3u << k;
  const Vec moved = (x ^ shr(x, kDistance)) & broadcast(~digit_clear(k) & digit_clear(k + 2));
  return xor3(x, moved, shl(moved, kDistance));
}

// Transposes the vector, as a matrix of 4 by 4 quarter words.
GF2RING_INLINE Vec transpose_quarters(Vec x) {
  const __m256i halves =
      _mm256_permutevar8x32_epi32(x.v, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
  constexpr long long kEven = 0x0d0c090805040100, kOdd = 0x0f0e0b0a07060302;
  return {_mm256_shuffle_epi8(halves, _mm256_setr_epi64x(kEven, kOdd, kEven, kOdd))};
}

GF2RING_INLINE Vec interleaved(Vec x) {
  return transpose_quarters(
      exchange_digits<3>(exchange_digits<2>(exchange_digits<1>(exchange_digits<0>(x)))));
}

GF2RING_INLINE Vec deinterleaved(Vec x) {
  return exchange_digits<0>(
      exchange_digits<1>(exchange_digits<2>(exchange_digits<3>(transpose_quarters(x)))));
}

GF2RING_INLINE Vec all_keys(uint32_t key) { return {_mm256_set1_epi32(static_cast<int>(key))}; }

GF2RING_INLINE Vec count_if_below(Vec count, Vec a, Vec b) {
  return {_mm256_sub_epi32(count.v, _mm256_cmpgt_epi32(b.v, a.v))};
}

GF2RING_INLINE Vec keep_if_equal(Vec keys, Vec a, Vec b) {
  return keys & Vec{_mm256_cmpeq_epi32(a.v, b.v)};
}

}  // namespace
}  // namespace gf2ring::avx2
