// Stand-ins for the Ice Lake instructions of csrc/avx512, written in those of Skylake-X. With
//
//   cmake -DGF2RING_AVX512_STAND_INS=<this file>
//
// the avx512 backend's source runs, slowly, on a CPU that has F, BW, DQ and VL alone. That is for
// tests only. No stand-in branches on its operands or makes an address of them.
#pragma once

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

namespace stand_in {
namespace {

// VPCLMULQDQ
template <int halves>
inline __m512i clmul(__m512i a, __m512i b) {
  __m128i x[4], y[4];
  _mm512_storeu_si512(x, a);
  _mm512_storeu_si512(y, b);
  for (int i = 0; i < 4; ++i) x[i] = _mm_clmulepi64_si128(x[i], y[i], halves);
  return _mm512_loadu_si512(x);
}

// VPSHLDVQ, VPSHRDVQ. A shift by 64 gives zero.
inline __m512i shift_left(__m512i high, __m512i low, __m512i count) {
  const __m512i n = count & _mm512_set1_epi64(63);
  return _mm512_sllv_epi64(high, n) | _mm512_srlv_epi64(low, _mm512_set1_epi64(64) - n);
}
inline __m512i shift_right(__m512i low, __m512i high, __m512i count) {
  const __m512i n = count & _mm512_set1_epi64(63);
  return _mm512_srlv_epi64(low, n) | _mm512_sllv_epi64(high, _mm512_set1_epi64(64) - n);
}

inline __m512i popcount_bytes(__m512i a) {
  const __m512i counts = _mm512_set4_epi32(0x04030302, 0x03020201, 0x03020201, 0x02010100);
  const __m512i nibble = _mm512_set1_epi8(15);
  return _mm512_add_epi8(_mm512_shuffle_epi8(counts, a & nibble),
                         _mm512_shuffle_epi8(counts, _mm512_srli_epi16(a, 4) & nibble));
}

// VPOPCNTQ
inline __m512i popcount(__m512i a) {
  return _mm512_sad_epu8(popcount_bytes(a), _mm512_setzero_si512());
}

// VPERMB, as two permutations of 16-bit words.
inline __m512i permute_bytes(__m512i order, __m512i a) {
  const auto pick = [a](__m512i index) {
    const __m512i pairs = _mm512_permutexvar_epi16(_mm512_srli_epi16(index, 1), a);
    const __m512i shift = _mm512_slli_epi16(index & _mm512_set1_epi16(1), 3);
    return _mm512_srlv_epi16(pairs, shift) & _mm512_set1_epi16(255);
  };
  return pick(order) | _mm512_slli_epi16(pick(_mm512_srli_epi16(order, 8)), 8);
}

// GF2P8AFFINEQB: bit i of each byte is its parity under byte 7 - i of the matrix in its word.
inline __m512i affine(__m512i a, __m512i matrix, int constant) {
  __m512i out = _mm512_set1_epi8(static_cast<char>(constant));
  const __m512i first_byte = _mm512_set4_epi64(0x0808080808080808, 0, 0x0808080808080808, 0);
  for (int i = 0; i < 8; ++i) {
    const __m512i row = _mm512_shuffle_epi8(
        matrix, _mm512_add_epi8(first_byte, _mm512_set1_epi8(static_cast<char>(7 - i))));
    out ^= _mm512_sll_epi16(popcount_bytes(a & row) & _mm512_set1_epi8(1), _mm_cvtsi32_si128(i));
  }
  return out;
}

// GF2P8MULB: products of bytes modulo x^8 + x^4 + x^3 + x + 1.
inline __m512i mul_bytes(__m512i a, __m512i b) {
  const auto top_bits = [](__m512i v) { return _mm512_movm_epi8(_mm512_movepi8_mask(v)); };
  __m512i out = _mm512_setzero_si512();
  for (int i = 0; i < 8; ++i) {
    out = _mm512_add_epi8(out, out) ^ (top_bits(out) & _mm512_set1_epi8(0x1b)) ^ (top_bits(b) & a);
    b = _mm512_add_epi8(b, b);
  }
  return out;
}

}  // namespace
}  // namespace stand_in

#undef _mm512_clmulepi64_epi128
#undef _mm512_gf2p8affine_epi64_epi8
#define _mm512_clmulepi64_epi128(a, b, halves) stand_in::clmul<(halves)>(a, b)
#define _mm512_shldv_epi64 stand_in::shift_left
#define _mm512_shrdv_epi64 stand_in::shift_right
#define _mm512_popcnt_epi64 stand_in::popcount
#define _mm512_permutexvar_epi8 stand_in::permute_bytes
#define _mm512_gf2p8affine_epi64_epi8 stand_in::affine
#define _mm512_gf2p8mul_epi8 stand_in::mul_bytes
