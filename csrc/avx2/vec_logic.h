// The AVX2 vector, but for its carry-less products. portable/vec.h states the contract.
#pragma once

#include <immintrin.h>

#include "base/word.h"

namespace gf2ring::avx2 {
namespace {

struct Vec {
  __m256i v;
};
constexpr size_t kVecWords = 4;

constexpr double kOpCost = 0.17;

GF2RING_INLINE Vec zero() { return {_mm256_setzero_si256()}; }
GF2RING_INLINE Vec broadcast(Word w) { return {_mm256_set1_epi64x(static_cast<long long>(w))}; }

GF2RING_INLINE Vec load(const void* p) {
  return {_mm256_loadu_si256(static_cast<const __m256i*>(p))};
}
GF2RING_INLINE void store(void* p, Vec a) { _mm256_storeu_si256(static_cast<__m256i*>(p), a.v); }

// Hides from the compiler how a was made.
GF2RING_INLINE Vec hidden(Vec a) {
#ifdef GF2RING_GNU_DIALECT
  __asm__("" : "+x"(a.v));
  return a;
#else
  const Vec* volatile somewhere = &a;
  return *somewhere;
#endif
}

// Not by masked moves: they are slow on AMD CPUs, and some emulators fault on the masked words.
GF2RING_INLINE Vec load_partial(const Word* p, size_t n) {
  if (n == kVecWords) return load(p);
  const auto word = [=](size_t i) { return static_cast<long long>(i < n ? p[i] : 0); };
  return {_mm256_setr_epi64x(word(0), word(1), word(2), 0)};
}
GF2RING_INLINE void store_partial(Word* p, Vec a, size_t n) {
  if (n == kVecWords) return store(p, a);
  __m128i rest = _mm256_castsi256_si128(a.v);
  if (n & 2) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(p), rest);
    rest = _mm256_extracti128_si256(a.v, 1);
  }
  if (n & 1) _mm_storel_epi64(reinterpret_cast<__m128i*>(p + (n & 2)), rest);
}

GF2RING_INLINE Vec operator^(Vec a, Vec b) { return {_mm256_xor_si256(a.v, b.v)}; }
GF2RING_INLINE Vec operator&(Vec a, Vec b) { return {_mm256_and_si256(a.v, b.v)}; }
GF2RING_INLINE Vec operator|(Vec a, Vec b) { return {_mm256_or_si256(a.v, b.v)}; }
GF2RING_INLINE Vec andnot(Vec a, Vec b) { return {_mm256_andnot_si256(a.v, b.v)}; }
GF2RING_INLINE Vec xor3(Vec a, Vec b, Vec c) { return a ^ b ^ c; }
GF2RING_INLINE Vec xor_and(Vec a, Vec b, Vec c) { return a ^ (b & c); }
GF2RING_INLINE Vec majority(Vec a, Vec b, Vec c) { return (a & b) ^ (c & (a ^ b)); }
GF2RING_INLINE Vec select(Vec mask, Vec a, Vec b) { return b ^ (mask & (a ^ b)); }

// A count of 64 gives zero here, which the rotation and the funnel shifts rely on.
GF2RING_INLINE Vec shl(Vec a, unsigned n) { return {_mm256_sllv_epi64(a.v, broadcast(n).v)}; }
GF2RING_INLINE Vec shr(Vec a, unsigned n) { return {_mm256_srlv_epi64(a.v, broadcast(n).v)}; }
template <unsigned n>
GF2RING_INLINE Vec rotl(Vec a) {
  // Shifts have the fewest ports.
  if constexpr (n == 1)
    return {_mm256_or_si256(_mm256_add_epi64(a.v, a.v), _mm256_srli_epi64(a.v, 63))};
  if constexpr (n % 8 == 0) {
    constexpr Word kBytes = 0x0706050403020100, kLow = kBytes << n | kBytes >> (-n & 63);
    constexpr Word kHigh = kLow + 0x0808080808080808;
    return {_mm256_shuffle_epi8(a.v, _mm256_setr_epi64x(kLow, kHigh, kLow, kHigh))};
  }
  return {_mm256_or_si256(_mm256_slli_epi64(a.v, n), _mm256_srli_epi64(a.v, 64 - n))};
}
GF2RING_INLINE Vec funnel_shr(Vec low, Vec high, unsigned n) {
  return shr(low, n) | shl(high, 64 - n);
}
GF2RING_INLINE Vec funnel_shl(Vec low, Vec high, unsigned n) {
  return shl(high, n) | shr(low, 64 - n);
}
GF2RING_INLINE Vec add_words(Vec a, Vec b) { return {_mm256_add_epi64(a.v, b.v)}; }
GF2RING_INLINE Vec equal_words(Vec a, Vec b) { return {_mm256_cmpeq_epi64(a.v, b.v)}; }

// Looks each nibble up in a table that is held in a register: no address depends on it.
// The table's sixteen bytes are given as two words.
GF2RING_INLINE Vec map_nibbles(Vec nibbles, Word low, Word high) {
  const auto l = static_cast<long long>(low), h = static_cast<long long>(high);
  const Vec indices = nibbles & broadcast(0x0f0f0f0f0f0f0f0f);
  return {_mm256_shuffle_epi8(_mm256_setr_epi64x(l, h, l, h), indices.v)};
}

GF2RING_INLINE Vec popcount_words(Vec a) {
  constexpr Word kLow = 0x0302020102010100, kHigh = 0x0403030203020201;
  const Vec bytes = add_words(map_nibbles(a, kLow, kHigh), map_nibbles(shr(a, 4), kLow, kHigh));
  return {_mm256_sad_epu8(bytes.v, zero().v)};
}

GF2RING_INLINE Word sum_of_words(Vec a) {
  const __m128i two = _mm_add_epi64(_mm256_castsi256_si128(a.v), _mm256_extracti128_si256(a.v, 1));
  return static_cast<Word>(_mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))));
}

GF2RING_INLINE unsigned nonzero_words(Vec a) {
  return _mm256_movemask_pd(_mm256_castsi256_pd(equal_words(a, zero()).v)) ^ 15;
}

template <size_t k>
GF2RING_INLINE Vec align(Vec low, Vec high) {
  if constexpr (k % kVecWords == 0) return k ? high : low;
  const __m256i middle = _mm256_permute2x128_si256(low.v, high.v, 0x21);
  if constexpr (k == 2) return {middle};
  return {k == 1 ? _mm256_alignr_epi8(middle, low.v, 8) : _mm256_alignr_epi8(high.v, middle, 8)};
}

GF2RING_INLINE void zip(Vec& a, Vec& b) {
  const __m256i even = _mm256_unpacklo_epi64(a.v, b.v), odd = _mm256_unpackhi_epi64(a.v, b.v);
  a.v = _mm256_permute2x128_si256(even, odd, 0x20);
  b.v = _mm256_permute2x128_si256(even, odd, 0x31);
}
GF2RING_INLINE void unzip(Vec& a, Vec& b) {
  const __m256i even = _mm256_permute2x128_si256(a.v, b.v, 0x20);
  const __m256i odd = _mm256_permute2x128_si256(a.v, b.v, 0x31);
  a.v = _mm256_unpacklo_epi64(even, odd);
  b.v = _mm256_unpackhi_epi64(even, odd);
}

GF2RING_INLINE void transpose_words(Vec* rows) {
  __m256i a[4];
  GF2RING_UNROLL
  for (int i = 0; i < 2; ++i) {
    a[i] = _mm256_unpacklo_epi64(rows[2 * i].v, rows[2 * i + 1].v);
    a[i + 2] = _mm256_unpackhi_epi64(rows[2 * i].v, rows[2 * i + 1].v);
  }
  GF2RING_UNROLL
  for (int i = 0; i < 2; ++i) {
    rows[i].v = _mm256_permute2x128_si256(a[2 * i], a[2 * i + 1], 0x20);
    rows[i + 2].v = _mm256_permute2x128_si256(a[2 * i], a[2 * i + 1], 0x31);
  }
}

template <size_t c>
GF2RING_INLINE Vec flip_bytes(Vec a) {
  constexpr long long kFlip = c % 16 * 0x0101010101010101;
  constexpr long long kLow = 0x0706050403020100 ^ kFlip, kHigh = 0x0f0e0d0c0b0a0908 ^ kFlip;
  if constexpr (c % 16)
    a.v = _mm256_shuffle_epi8(a.v, _mm256_setr_epi64x(kLow, kHigh, kLow, kHigh));
  if constexpr (c & 16) a.v = _mm256_permute4x64_epi64(a.v, 0x4e);
  return a;
}

// Entries `first` to `first` + 7 of the table of a linear map on nibbles.
constexpr Word nibble_table(Word images, unsigned first) {
  Word table = 0;
  for (unsigned entry = 0; entry < 8; ++entry) {
    for (unsigned i = 0; i < 4; ++i) {
      if ((first + entry) >> i & 1) table ^= (images >> 8 * i & 255) << 8 * entry;
    }
  }
  return table;
}

template <Word images>
GF2RING_INLINE Vec map_bytes(Vec a) {
  constexpr Word kTables[] = {nibble_table(images, 0), nibble_table(images, 8),
                              nibble_table(images >> 32, 0), nibble_table(images >> 32, 8)};
  return map_nibbles(a, kTables[0], kTables[1]) ^ map_nibbles(shr(a, 4), kTables[2], kTables[3]);
}

}  // namespace
}  // namespace gf2ring::avx2
