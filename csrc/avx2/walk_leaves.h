// The leaves of generic/walk.cpp, which states their contract.
#pragma once

#include "generic/strings.h"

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

class Shifter {
 public:
  Shifter() = default;

  // Word j takes its bits from coefficient c = j + stride on: from word c % 4 of this vector or of
  // the one above, starting at bit c / 4 % 64.
  GF2RING_INLINE explicit Shifter(size_t stride) : turned_above_(zero()), rest_above_(zero()) {
    const Vec from = add_words(broadcast(stride), {_mm256_setr_epi64x(0, 1, 2, 3)});
    halves_ = shl(from, 1) | shl(from, 33) | broadcast(Word{1} << 32);
    is_above_ = shl(from, 55);
    down_ = shr(from, 2) & broadcast(63);
    up_ = {_mm256_sub_epi64(broadcast(64).v, down_.v)};
  }

  template <size_t n>
  GF2RING_INLINE void shift(Vec (&x)[n]) {
    GF2RING_UNROLL
    for (size_t i = 1; i <= n; ++i) {
      const Vec turned = {_mm256_permutevar8x32_epi32(x[n - i].v, halves_.v)};
      const __m256i picked = _mm256_castpd_si256(
          _mm256_blendv_pd(_mm256_castsi256_pd(turned.v), _mm256_castsi256_pd(turned_above_.v),
                           _mm256_castsi256_pd(is_above_.v)));
      x[n - i] = Vec{_mm256_srlv_epi64(picked, down_.v)} | rest_above_;
      turned_above_ = turned;
      rest_above_ = {_mm256_sllv_epi64(picked, up_.v)};
    }
  }

 private:
  Vec halves_, is_above_, down_, up_;
  Vec turned_above_, rest_above_;
};

class Gate {
 public:
  Gate() = default;
  GF2RING_INLINE explicit Gate(int16_t mask) : open_{_mm256_set1_epi16(mask)} {}
  GF2RING_INLINE Vec add(Vec sum, Vec x) const { return xor_and(sum, x, open_); }

 private:
  Vec open_;
};

GF2RING_INLINE Vec carry_of(Vec a, Vec b, Vec sum) { return (a & b) | andnot(sum, a ^ b); }
GF2RING_INLINE Vec fallen(Vec before, Vec between, Vec after) {
  return andnot(between, before) | andnot(after, between);
}

constexpr size_t kAddGroup = 4, kCountGroup = 1;

}  // namespace
}  // namespace gf2ring::avx2
