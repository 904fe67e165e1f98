// The AVX-512 vector. portable/vec.h states the contract.
#pragma once

#if defined(__GNUC__) && !defined(__clang__)
// GCC 12 warns about the undefined vectors in its own intrinsics.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <immintrin.h>
#endif

#include "base/word.h"

#ifndef GF2RING_GNU_DIALECT
#error "only inline assembly can keep a secret mask off a load"
#endif

namespace gf2ring::avx512 {
namespace {

struct Vec {
  __m512i v;
};
constexpr size_t kVecWords = 8;

constexpr double kOpCost = 0.18;
constexpr double kWideMulCost = 1.1;
constexpr double kMoveCost = 0.8, kFarMoveCost = 0.6, kCallCost = 2;

GF2RING_INLINE Vec zero() { return {_mm512_setzero_si512()}; }
GF2RING_INLINE Vec broadcast(Word w) { return {_mm512_set1_epi64(static_cast<long long>(w))}; }

GF2RING_INLINE Vec load(const void* p) { return {_mm512_loadu_si512(p)}; }
GF2RING_INLINE void store(void* p, Vec a) { _mm512_storeu_si512(p, a.v); }

// Keeps the compiler from making a memory operand of a.
GF2RING_INLINE __m512i in_register(__m512i a) {
#ifdef __AVX512F__  // and not its stand-ins
  __asm__("" : "+v"(a));
#endif
  return a;
}

GF2RING_INLINE __mmask8 first_words(size_t n) { return static_cast<__mmask8>((1u << n) - 1); }
GF2RING_INLINE Vec load_partial(const Word* p, size_t n) {
  return {_mm512_maskz_loadu_epi64(first_words(n), p)};
}
GF2RING_INLINE void store_partial(Word* p, Vec a, size_t n) {
  _mm512_mask_storeu_epi64(p, first_words(n), a.v);
}

// The Boolean function of a, b and c whose truth table this is.
template <int table>
GF2RING_INLINE Vec ternary(Vec a, Vec b, Vec c) {
  return {_mm512_ternarylogic_epi64(a.v, b.v, c.v, table)};
}

GF2RING_INLINE Vec operator^(Vec a, Vec b) { return {_mm512_xor_si512(a.v, b.v)}; }
GF2RING_INLINE Vec operator&(Vec a, Vec b) { return {_mm512_and_si512(a.v, b.v)}; }
GF2RING_INLINE Vec operator|(Vec a, Vec b) { return {_mm512_or_si512(a.v, b.v)}; }
GF2RING_INLINE Vec andnot(Vec a, Vec b) { return {_mm512_andnot_si512(a.v, b.v)}; }
GF2RING_INLINE Vec xor3(Vec a, Vec b, Vec c) { return ternary<0x96>(a, b, c); }
GF2RING_INLINE Vec xor_and(Vec a, Vec b, Vec c) { return ternary<0x78>(a, b, c); }
GF2RING_INLINE Vec majority(Vec a, Vec b, Vec c) { return ternary<0xe8>(a, b, c); }
GF2RING_INLINE Vec select(Vec mask, Vec a, Vec b) { return ternary<0xe4>(a, b, mask); }

GF2RING_INLINE Vec shl(Vec a, unsigned n) { return {_mm512_sllv_epi64(a.v, broadcast(n).v)}; }
GF2RING_INLINE Vec shr(Vec a, unsigned n) { return {_mm512_srlv_epi64(a.v, broadcast(n).v)}; }
template <unsigned n>
GF2RING_INLINE Vec rotl(Vec a) {
  return {_mm512_rol_epi64(a.v, n)};
}
GF2RING_INLINE Vec funnel_shr(Vec low, Vec high, unsigned n) {
  return {_mm512_shrdv_epi64(low.v, high.v, broadcast(n).v)};
}
GF2RING_INLINE Vec funnel_shl(Vec low, Vec high, unsigned n) {
  return {_mm512_shldv_epi64(high.v, low.v, broadcast(n).v)};
}
GF2RING_INLINE Vec add_words(Vec a, Vec b) { return {_mm512_add_epi64(a.v, b.v)}; }
GF2RING_INLINE Vec popcount_words(Vec a) { return {_mm512_popcnt_epi64(a.v)}; }
GF2RING_INLINE Vec equal_words(Vec a, Vec b) {
  return {_mm512_movm_epi64(_mm512_cmpeq_epi64_mask(a.v, b.v))};
}

GF2RING_INLINE Word sum_of_words(Vec a) {
  const __m256i four =
      _mm256_add_epi64(_mm512_castsi512_si256(a.v), _mm512_extracti64x4_epi64(a.v, 1));
  const __m128i two =
      _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
  return static_cast<Word>(_mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))));
}

GF2RING_INLINE unsigned nonzero_words(Vec a) { return _mm512_test_epi64_mask(a.v, a.v); }

template <size_t k>
GF2RING_INLINE Vec align(Vec low, Vec high) {
  if constexpr (k % kVecWords == 0) return k ? high : low;
  return {_mm512_alignr_epi64(high.v, low.v, k % kVecWords)};
}

// Picks words of the string (a, b): those that `order` lists, and those `step` further on.
GF2RING_INLINE void pick_words(Vec& a, Vec& b, __m512i order, Word step) {
  const __m512i first = _mm512_permutex2var_epi64(a.v, order, b.v);
  b.v = _mm512_permutex2var_epi64(a.v, _mm512_add_epi64(order, broadcast(step).v), b.v);
  a.v = first;
}
GF2RING_INLINE void zip(Vec& a, Vec& b) {
  pick_words(a, b, _mm512_set_epi64(11, 3, 10, 2, 9, 1, 8, 0), 4);
}
GF2RING_INLINE void unzip(Vec& a, Vec& b) {
  pick_words(a, b, _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0), 1);
}

GF2RING_INLINE void transpose_words(Vec* rows) {
  __m512i a[8], b[8];
  GF2RING_UNROLL
  for (int i = 0; i < 4; ++i) {
    a[i] = _mm512_unpacklo_epi64(rows[2 * i].v, rows[2 * i + 1].v);
    a[i + 4] = _mm512_unpackhi_epi64(rows[2 * i].v, rows[2 * i + 1].v);
  }
  GF2RING_UNROLL
  for (int i = 0; i < 4; ++i) {
    b[i] = _mm512_shuffle_i64x2(a[2 * i], a[2 * i + 1], 0x88);
    b[i + 4] = _mm512_shuffle_i64x2(a[2 * i], a[2 * i + 1], 0xdd);
  }
  GF2RING_UNROLL
  for (int i = 0; i < 4; ++i) {
    rows[i].v = _mm512_shuffle_i64x2(b[2 * i], b[2 * i + 1], 0x88);
    rows[i + 4].v = _mm512_shuffle_i64x2(b[2 * i], b[2 * i + 1], 0xdd);
  }
}

// Byte i holds i.
GF2RING_INLINE Vec byte_indices() {
  return {_mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928,
                           0x2726252423222120, 0x1f1e1d1c1b1a1918, 0x1716151413121110,
                           0x0f0e0d0c0b0a0908, 0x0706050403020100)};
}

template <size_t c>
GF2RING_INLINE Vec flip_bytes(Vec a) {
  if constexpr (c == 2) return {_mm512_rol_epi32(a.v, 16)};
  if constexpr (c == 4) return rotl<32>(a);
  const __m512i order = (byte_indices() ^ broadcast(c * 0x0101010101010101)).v;
  return {c < 16 ? _mm512_shuffle_epi8(a.v, order) : _mm512_permutexvar_epi8(order, a.v)};
}

// GF2P8AFFINEQB: each byte times the 8 x 8 bit matrix in its word. Use this, not the intrinsic.
GF2RING_INLINE __m512i times_matrices(__m512i bytes, __m512i matrices) {
#ifdef __clang__
  // Clang's assembler encodes the offset of a broadcast operand wrongly here, so that another word
  // is read.
  matrices = in_register(matrices);
#endif
  return _mm512_gf2p8affine_epi64_epi8(bytes, matrices, 0);
}

template <Word images>
GF2RING_INLINE Vec map_bytes(Vec a) {
  constexpr Word kMatrix = [] {
    Word rows = 0;  // byte 7 - j lists the bits that reach bit j
    for (unsigned i = 0; i < 64; ++i) rows |= (images >> i & 1) << (8 * (7 - i % 8) + i / 8);
    return rows;
  }();
  return {times_matrices(a.v, broadcast(kMatrix).v)};
}

struct Wide {
  Vec even, odd;
};
GF2RING_INLINE Wide wide_mul(Vec a, Vec b) {
  return {{_mm512_clmulepi64_epi128(a.v, b.v, 0x00)}, {_mm512_clmulepi64_epi128(a.v, b.v, 0x11)}};
}
GF2RING_INLINE Wide wide_square(Vec a) { return wide_mul(a, a); }
GF2RING_INLINE Vec low(Wide p) { return {_mm512_unpacklo_epi64(p.even.v, p.odd.v)}; }
GF2RING_INLINE Vec high(Wide p) { return {_mm512_unpackhi_epi64(p.even.v, p.odd.v)}; }

using Part = Vec;

}  // namespace
}  // namespace gf2ring::avx512
