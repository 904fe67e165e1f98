// Stand-ins for the intrinsics of csrc/avx512, written in AVX2 and PCLMULQDQ. With
//
//   cmake -DGF2RING_AVX512_STAND_INS=<this file>
//
// the avx512 backend's source runs, slowly, wherever avx2 does. That is for tests only.
//
// The names below hide those of <immintrin.h> inside the backend's namespace, so an intrinsic that
// has no stand-in does not compile. No stand-in branches on its operands or makes an address of
// them, except for immediates and for the mask of a load or store, which is part of its address.
#pragma once

#include <immintrin.h>
#include <stdint.h>

// Those that take an immediate may be macros.
#undef _mm256_rol_epi64
#undef _mm256_ternarylogic_epi64
#undef _mm512_alignr_epi64
#undef _mm512_alignr_epi8
#undef _mm512_clmulepi64_epi128
#undef _mm512_cmpeq_epi64_mask
#undef _mm512_cmpeq_epi8_mask
#undef _mm512_cmplt_epu32_mask
#undef _mm512_cmplt_epu8_mask
#undef _mm512_extracti64x4_epi64
#undef _mm512_gf2p8affine_epi64_epi8
#undef _mm512_mask_cmpeq_epi32_mask
#undef _mm512_mask_cmplt_epu32_mask
#undef _mm512_mask_cmpneq_epi32_mask
#undef _mm512_mask_gf2p8affine_epi64_epi8
#undef _mm512_rol_epi32
#undef _mm512_rol_epi64
#undef _mm512_setr_epi32
#undef _mm512_setr_epi64
#undef _mm512_shuffle_i64x2
#undef _mm512_slli_epi32
#undef _mm512_srai_epi16
#undef _mm512_srli_epi32
#undef _mm512_ternarylogic_epi64

// The longer ones stay out of line, which keeps the build short.
#define STAND_IN inline __attribute__((always_inline))
#define LONG_STAND_IN __attribute__((noinline, unused))

namespace gf2ring::avx512 {
namespace {

struct alignas(64) __m512i {
  __m256i low, high;
};
using Zmm = const __m512i&;

// Constants and casts

STAND_IN __m512i twice(__m256i a) { return {a, a}; }
STAND_IN __m512i _mm512_setzero_si512() { return twice(_mm256_setzero_si256()); }
STAND_IN __m512i _mm512_set1_epi8(char a) { return twice(_mm256_set1_epi8(a)); }
STAND_IN __m512i _mm512_set1_epi32(int a) { return twice(_mm256_set1_epi32(a)); }
STAND_IN __m512i _mm512_set1_epi64(long long a) { return twice(_mm256_set1_epi64x(a)); }
STAND_IN __m512i _mm512_broadcast_i64x2(__m128i a) { return twice(_mm256_broadcastsi128_si256(a)); }

STAND_IN __m512i _mm512_setr_epi32(int a, int b, int c, int d, int e, int f, int g, int h, int i,
                                   int j, int k, int l, int m, int n, int o, int p) {
  return {_mm256_setr_epi32(a, b, c, d, e, f, g, h), _mm256_setr_epi32(i, j, k, l, m, n, o, p)};
}
STAND_IN __m512i _mm512_setr_epi64(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f,
                                   int64_t g, int64_t h) {
  return {_mm256_setr_epi64x(a, b, c, d), _mm256_setr_epi64x(e, f, g, h)};
}
STAND_IN __m512i _mm512_set_epi64(int64_t h, int64_t g, int64_t f, int64_t e, int64_t d, int64_t c,
                                  int64_t b, int64_t a) {
  return _mm512_setr_epi64(a, b, c, d, e, f, g, h);
}

// The upper half is undefined, so it is not left zero.
STAND_IN __m512i _mm512_castsi256_si512(__m256i a) { return {a, _mm256_set1_epi8(0x5a)}; }
STAND_IN __m256i _mm512_castsi512_si256(Zmm a) { return a.low; }
STAND_IN __m256i _mm512_extracti64x4_epi64(Zmm a, int half) { return half & 1 ? a.high : a.low; }

// Memory

STAND_IN __m512i _mm512_loadu_si512(const void* p) {
  const auto* halves = static_cast<const __m256i_u*>(p);
  return {_mm256_loadu_si256(halves), _mm256_loadu_si256(halves + 1)};
}
STAND_IN void _mm512_storeu_si512(void* p, Zmm a) {
  _mm256_storeu_si256(static_cast<__m256i_u*>(p), a.low);
  _mm256_storeu_si256(static_cast<__m256i_u*>(p) + 1, a.high);
}

STAND_IN void fault_if_misaligned(const void* p) {
  if (reinterpret_cast<uintptr_t>(p) % 64) __builtin_trap();
}
STAND_IN __m512i _mm512_load_si512(const void* p) {
  fault_if_misaligned(p);
  return _mm512_loadu_si512(p);
}
STAND_IN void _mm512_store_si512(void* p, Zmm a) {
  fault_if_misaligned(p);
  _mm512_storeu_si512(p, a);
}

// Item by item, so that sanitizers see each access.
template <size_t size>
LONG_STAND_IN void copy_items(void* to, const void* from, uint64_t mask) {
  for (size_t at = 0; mask; mask >>= 1, at += size) {
    if (mask & 1)
      __builtin_memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, size);
  }
}
template <size_t size>
STAND_IN __m512i load_items(uint64_t mask, const void* p) {
  __m512i out = _mm512_setzero_si512();
  copy_items<size>(&out, p, mask);
  return out;
}
STAND_IN __m512i _mm512_maskz_loadu_epi32(__mmask16 k, const void* p) {
  return load_items<4>(k, p);
}
STAND_IN __m512i _mm512_maskz_loadu_epi64(__mmask8 k, const void* p) { return load_items<8>(k, p); }
STAND_IN __m512i _mm512_maskz_loadu_epi8(__mmask64 k, const void* p) { return load_items<1>(k, p); }
STAND_IN void _mm512_mask_storeu_epi8(void* p, __mmask64 k, __m512i a) { copy_items<1>(p, &a, k); }
STAND_IN void _mm512_mask_storeu_epi32(void* p, __mmask16 k, __m512i a) { copy_items<4>(p, &a, k); }
STAND_IN void _mm512_mask_storeu_epi64(void* p, __mmask8 k, __m512i a) { copy_items<8>(p, &a, k); }

// What AVX2 does to each half

#define BY_HALVES(name, on_half) \
  STAND_IN __m512i name(Zmm a, Zmm b) { return {on_half(a.low, b.low), on_half(a.high, b.high)}; }
BY_HALVES(_mm512_and_si512, _mm256_and_si256)
BY_HALVES(_mm512_andnot_si512, _mm256_andnot_si256)
BY_HALVES(_mm512_unpacklo_epi8, _mm256_unpacklo_epi8)
BY_HALVES(_mm512_unpackhi_epi8, _mm256_unpackhi_epi8)
BY_HALVES(_mm512_or_si512, _mm256_or_si256)
BY_HALVES(_mm512_xor_si512, _mm256_xor_si256)
BY_HALVES(_mm512_add_epi8, _mm256_add_epi8)
BY_HALVES(_mm512_add_epi32, _mm256_add_epi32)
BY_HALVES(_mm512_add_epi64, _mm256_add_epi64)
BY_HALVES(_mm512_sub_epi16, _mm256_sub_epi16)
BY_HALVES(_mm512_sub_epi32, _mm256_sub_epi32)
BY_HALVES(_mm512_sub_epi64, _mm256_sub_epi64)
BY_HALVES(_mm512_sad_epu8, _mm256_sad_epu8)
BY_HALVES(_mm512_max_epu8, _mm256_max_epu8)
BY_HALVES(_mm512_max_epu32, _mm256_max_epu32)
BY_HALVES(_mm512_sllv_epi32, _mm256_sllv_epi32)
BY_HALVES(_mm512_sllv_epi64, _mm256_sllv_epi64)
BY_HALVES(_mm512_srlv_epi32, _mm256_srlv_epi32)
BY_HALVES(_mm512_srlv_epi64, _mm256_srlv_epi64)
BY_HALVES(_mm512_shuffle_epi8, _mm256_shuffle_epi8)
BY_HALVES(_mm512_unpackhi_epi64, _mm256_unpackhi_epi64)
BY_HALVES(_mm512_unpacklo_epi64, _mm256_unpacklo_epi64)
// All ones in the items that are equal.
BY_HALVES(equal8, _mm256_cmpeq_epi8)
BY_HALVES(equal32, _mm256_cmpeq_epi32)
BY_HALVES(equal64, _mm256_cmpeq_epi64)
#undef BY_HALVES

// Logic

// a where `ones` is set, and b elsewhere.
STAND_IN __m512i merge(Zmm ones, Zmm a, Zmm b) {
  return _mm512_or_si512(_mm512_and_si512(ones, a), _mm512_andnot_si512(ones, b));
}

// Bit 4a + 2b + c of the table, as a sum of products of a, b and c.
STAND_IN __m256i _mm256_ternarylogic_epi64(__m256i a, __m256i b, __m256i c, int table) {
  table ^= (table & 0x55) << 1;
  table ^= (table & 0x33) << 2;
  table ^= (table & 0x0f) << 4;
  const __m256i none = _mm256_setzero_si256();
  return (table & 1 ? ~none : none) ^ (table & 2 ? c : none) ^ (table & 4 ? b : none) ^
         (table & 8 ? b & c : none) ^ (table & 16 ? a : none) ^ (table & 32 ? a & c : none) ^
         (table & 64 ? a & b : none) ^ (table & 128 ? a & b & c : none);
}
STAND_IN __m512i _mm512_ternarylogic_epi64(Zmm a, Zmm b, Zmm c, int table) {
  return {_mm256_ternarylogic_epi64(a.low, b.low, c.low, table),
          _mm256_ternarylogic_epi64(a.high, b.high, c.high, table)};
}

// Masks, from and to items of all ones

STAND_IN __mmask64 _mm512_movepi8_mask(Zmm a) {
  return uint64_t(uint32_t(_mm256_movemask_epi8(a.high))) << 32 |
         uint32_t(_mm256_movemask_epi8(a.low));
}
STAND_IN __mmask16 _mm512_movepi32_mask(Zmm a) {
  return __mmask16(_mm256_movemask_ps(__m256(a.high)) << 8 | _mm256_movemask_ps(__m256(a.low)));
}
STAND_IN __mmask8 _mm512_movepi64_mask(Zmm a) {
  return __mmask8(_mm256_movemask_pd(__m256d(a.high)) << 4 | _mm256_movemask_pd(__m256d(a.low)));
}

LONG_STAND_IN __m512i _mm512_movm_epi8(__mmask64 k) {
  constexpr int64_t n = 0x0101010101010101;
  const __m512i byte = _mm512_setr_epi64(0, n, 2 * n, 3 * n, 4 * n, 5 * n, 6 * n, 7 * n);
  const __m512i bit = _mm512_set1_epi64(int64_t(0x8040201008040201));
  return equal8(_mm512_and_si512(_mm512_shuffle_epi8(_mm512_set1_epi64(k), byte), bit), bit);
}
LONG_STAND_IN __m512i _mm512_movm_epi32(__mmask16 k) {
  const __m256i low = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
  const __m512i bit = {low, _mm256_slli_epi32(low, 8)};
  return equal32(_mm512_and_si512(_mm512_set1_epi32(k), bit), bit);
}
STAND_IN __m512i _mm512_movm_epi64(__mmask8 k) {
  const __m512i bit = _mm512_setr_epi64(1, 2, 4, 8, 16, 32, 64, 128);
  return equal64(_mm512_and_si512(_mm512_set1_epi64(k), bit), bit);
}

// Comparisons

STAND_IN __mmask64 _mm512_cmpeq_epi8_mask(Zmm a, Zmm b) {
  return _mm512_movepi8_mask(equal8(a, b));
}
STAND_IN __mmask8 _mm512_cmpeq_epi64_mask(Zmm a, Zmm b) {
  return _mm512_movepi64_mask(equal64(a, b));
}
STAND_IN __mmask8 _mm512_test_epi64_mask(Zmm a, Zmm b) {
  return __mmask8(~_mm512_cmpeq_epi64_mask(_mm512_and_si512(a, b), _mm512_setzero_si512()));
}
STAND_IN __mmask64 _mm512_cmplt_epu8_mask(Zmm a, Zmm b) {
  return ~_mm512_cmpeq_epi8_mask(_mm512_max_epu8(a, b), a);
}
STAND_IN __mmask16 _mm512_mask_cmpeq_epi32_mask(__mmask16 k, Zmm a, Zmm b) {
  return k & _mm512_movepi32_mask(equal32(a, b));
}
STAND_IN __mmask16 _mm512_mask_cmpneq_epi32_mask(__mmask16 k, Zmm a, Zmm b) {
  return k & ~_mm512_movepi32_mask(equal32(a, b));
}
STAND_IN __mmask16 _mm512_mask_cmplt_epu32_mask(__mmask16 k, Zmm a, Zmm b) {
  return _mm512_mask_cmpneq_epi32_mask(k, _mm512_max_epu32(a, b), a);
}
STAND_IN __mmask16 _mm512_cmplt_epu32_mask(Zmm a, Zmm b) {
  return _mm512_mask_cmplt_epu32_mask(0xffff, a, b);
}

// Masked operations

STAND_IN __m512i _mm512_maskz_mov_epi8(__mmask64 k, Zmm a) {
  return _mm512_and_si512(_mm512_movm_epi8(k), a);
}
STAND_IN __m512i _mm512_mask_mov_epi32(Zmm old, __mmask16 k, Zmm a) {
  return merge(_mm512_movm_epi32(k), a, old);
}
STAND_IN __m512i _mm512_mask_mov_epi64(Zmm old, __mmask8 k, Zmm a) {
  return merge(_mm512_movm_epi64(k), a, old);
}
STAND_IN __m512i _mm512_mask_shuffle_epi8(Zmm old, __mmask64 k, Zmm a, Zmm b) {
  return merge(_mm512_movm_epi8(k), _mm512_shuffle_epi8(a, b), old);
}
STAND_IN __m512i _mm512_maskz_shuffle_epi8(__mmask64 k, Zmm a, Zmm b) {
  return _mm512_maskz_mov_epi8(k, _mm512_shuffle_epi8(a, b));
}
STAND_IN __m512i _mm512_maskz_sllv_epi32(__mmask16 k, Zmm a, Zmm b) {
  return _mm512_mask_mov_epi32(_mm512_setzero_si512(), k, _mm512_sllv_epi32(a, b));
}
STAND_IN __m512i _mm512_mask_add_epi32(Zmm old, __mmask16 k, Zmm a, Zmm b) {
  return _mm512_mask_mov_epi32(old, k, _mm512_add_epi32(a, b));
}
STAND_IN __m512i _mm512_mask_xor_epi64(Zmm old, __mmask8 k, Zmm a, Zmm b) {
  return _mm512_mask_mov_epi64(old, k, _mm512_xor_si512(a, b));
}
STAND_IN __m512i _mm512_mask_broadcast_i64x2(Zmm old, __mmask8 k, __m128i a) {
  return _mm512_mask_mov_epi64(old, k, _mm512_broadcast_i64x2(a));
}

// Shifts. One by the whole width of an item gives zero.

STAND_IN __m512i _mm512_srai_epi16(Zmm a, int n) {
  return {_mm256_srai_epi16(a.low, n), _mm256_srai_epi16(a.high, n)};
}
STAND_IN __m512i _mm512_slli_epi32(Zmm a, int n) {
  return {_mm256_slli_epi32(a.low, n), _mm256_slli_epi32(a.high, n)};
}
STAND_IN __m512i _mm512_srli_epi32(Zmm a, int n) {
  return {_mm256_srli_epi32(a.low, n), _mm256_srli_epi32(a.high, n)};
}
STAND_IN __m512i _mm512_rol_epi32(Zmm a, int n) {
  return _mm512_or_si512(_mm512_slli_epi32(a, n & 31), _mm512_srli_epi32(a, 32 - (n & 31)));
}
STAND_IN __m256i _mm256_rol_epi64(__m256i a, int n) {
  return _mm256_slli_epi64(a, n & 63) | _mm256_srli_epi64(a, 64 - (n & 63));
}
STAND_IN __m512i _mm512_rol_epi64(Zmm a, int n) {
  return {_mm256_rol_epi64(a.low, n), _mm256_rol_epi64(a.high, n)};
}
LONG_STAND_IN __m512i _mm512_shldv_epi64(Zmm high, Zmm low, Zmm count) {
  const __m512i n = _mm512_and_si512(count, _mm512_set1_epi64(63));
  const __m512i rest = _mm512_sub_epi64(_mm512_set1_epi64(64), n);
  return _mm512_or_si512(_mm512_sllv_epi64(high, n), _mm512_srlv_epi64(low, rest));
}
LONG_STAND_IN __m512i _mm512_shrdv_epi64(Zmm low, Zmm high, Zmm count) {
  const __m512i n = _mm512_and_si512(count, _mm512_set1_epi64(63));
  const __m512i rest = _mm512_sub_epi64(_mm512_set1_epi64(64), n);
  return _mm512_or_si512(_mm512_srlv_epi64(low, n), _mm512_sllv_epi64(high, rest));
}

// Permutations

STAND_IN __m128i lane_of(Zmm a, int i) {
  const __m256i half = i & 2 ? a.high : a.low;
  return i & 1 ? _mm256_extracti128_si256(half, 1) : _mm256_castsi256_si128(half);
}
STAND_IN __m512i from_lanes(__m128i a, __m128i b, __m128i c, __m128i d) {
  return {_mm256_setr_m128i(a, b), _mm256_setr_m128i(c, d)};
}

STAND_IN __m512i _mm512_shuffle_i64x2(Zmm a, Zmm b, int order) {
  return from_lanes(lane_of(a, order), lane_of(a, order >> 2), lane_of(b, order >> 4),
                    lane_of(b, order >> 6));
}
LONG_STAND_IN __m512i _mm512_alignr_epi64(Zmm high, Zmm low, int words) {
  const __m512i both[] = {low, high};
  return _mm512_loadu_si512(reinterpret_cast<const uint64_t*>(both) + (words & 7));
}
LONG_STAND_IN __m512i _mm512_permutexvar_epi32(Zmm order, Zmm a) {
  const auto from = [&](__m256i half) -> __m512i {
    return {_mm256_permutevar8x32_epi32(half, order.low),
            _mm256_permutevar8x32_epi32(half, order.high)};
  };
  const __m512i eight = _mm512_set1_epi32(8);
  return merge(equal32(_mm512_and_si512(order, eight), eight), from(a.high), from(a.low));
}
LONG_STAND_IN __m512i _mm512_permutexvar_epi64(Zmm order, Zmm a) {
  const __m512i even = _mm512_slli_epi32(_mm512_and_si512(order, _mm512_set1_epi64(7)), 1);
  const __m512i both = _mm512_or_si512(even, _mm512_rol_epi64(even, 32));
  return _mm512_permutexvar_epi32(_mm512_or_si512(both, _mm512_set1_epi64(int64_t{1} << 32)), a);
}
LONG_STAND_IN __m512i _mm512_permutex2var_epi64(Zmm a, Zmm order, Zmm b) {
  const __m512i eight = _mm512_set1_epi64(8);
  return merge(equal64(_mm512_and_si512(order, eight), eight), _mm512_permutexvar_epi64(order, b),
               _mm512_permutexvar_epi64(order, a));
}
LONG_STAND_IN __m512i _mm512_permutexvar_epi8(Zmm order, Zmm a) {
  const __m512i lane = _mm512_and_si512(order, _mm512_set1_epi8(48));
  const __m512i byte = _mm512_and_si512(order, _mm512_set1_epi8(15));
  __m512i out = _mm512_setzero_si512();
  for (int i = 0; i < 4; ++i) {
    out = merge(equal8(lane, _mm512_set1_epi8(char(16 * i))),
                _mm512_shuffle_epi8(_mm512_broadcast_i64x2(lane_of(a, i)), byte), out);
  }
  return out;
}
LONG_STAND_IN __m512i _mm512_permutex2var_epi32(Zmm a, Zmm order, Zmm b) {
  const __m512i second = _mm512_set1_epi32(16);
  return merge(equal32(_mm512_and_si512(order, second), second), _mm512_permutexvar_epi32(order, b),
               _mm512_permutexvar_epi32(order, a));
}
LONG_STAND_IN __m512i _mm512_permutex2var_epi8(Zmm a, Zmm order, Zmm b) {
  const __m512i second = _mm512_set1_epi8(64);
  return merge(equal8(_mm512_and_si512(order, second), second), _mm512_permutexvar_epi8(order, b),
               _mm512_permutexvar_epi8(order, a));
}
LONG_STAND_IN __m512i _mm512_alignr_epi8(Zmm high, Zmm low, int bytes) {
  const auto lane = [&](int i) {
    const __m128i all[] = {lane_of(low, i), lane_of(high, i), _mm_setzero_si128(),
                           _mm_setzero_si128()};
    const char* const from = reinterpret_cast<const char*>(all) + (bytes < 32 ? bytes : 32);
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
  };
  return from_lanes(lane(0), lane(1), lane(2), lane(3));
}
LONG_STAND_IN __m128i _mm512_cvtepi32_epi8(Zmm a) {
  const __m512i b = _mm512_and_si512(a, _mm512_set1_epi32(255));
  return _mm_packus_epi16(_mm_packus_epi32(lane_of(b, 0), lane_of(b, 1)),
                          _mm_packus_epi32(lane_of(b, 2), lane_of(b, 3)));
}

// Counts and products

STAND_IN __m512i popcount_bytes(Zmm a) {
  const __m512i counts =
      _mm512_broadcast_i64x2(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m512i nibble = _mm512_set1_epi8(15);
  return _mm512_add_epi8(
      _mm512_shuffle_epi8(counts, _mm512_and_si512(a, nibble)),
      _mm512_shuffle_epi8(counts, _mm512_and_si512(_mm512_srli_epi32(a, 4), nibble)));
}
LONG_STAND_IN __m512i _mm512_popcnt_epi64(Zmm a) {
  return _mm512_sad_epu8(popcount_bytes(a), _mm512_setzero_si512());
}

LONG_STAND_IN __m512i _mm512_clmulepi64_epi128(Zmm a, Zmm b, int halves) {
  const __m512i x = halves & 0x01 ? _mm512_unpackhi_epi64(a, a) : a;
  const __m512i y = halves & 0x10 ? _mm512_unpackhi_epi64(b, b) : b;
  const auto lane = [&](int i) { return _mm_clmulepi64_si128(lane_of(x, i), lane_of(y, i), 0); };
  return from_lanes(lane(0), lane(1), lane(2), lane(3));
}

// Bit i of each byte is its parity under byte 7 - i of the matrix in its word.
LONG_STAND_IN __m512i _mm512_gf2p8affine_epi64_epi8(Zmm a, Zmm matrix, int constant) {
  const __m512i one = _mm512_set1_epi8(1);
  __m512i which = _mm512_broadcast_i64x2(_mm_set_epi64x(0x0808080808080808, 0));
  __m512i out = _mm512_setzero_si512();
  for (int i = 0; i < 8; ++i, which = _mm512_add_epi8(which, one)) {
    const __m512i count = popcount_bytes(_mm512_and_si512(a, _mm512_shuffle_epi8(matrix, which)));
    out = _mm512_or_si512(_mm512_add_epi8(out, out), _mm512_and_si512(count, one));
  }
  return _mm512_xor_si512(out, _mm512_set1_epi8(char(constant)));
}
STAND_IN __m512i _mm512_mask_gf2p8affine_epi64_epi8(Zmm old, __mmask64 k, Zmm a, Zmm matrix,
                                                    int constant) {
  return merge(_mm512_movm_epi8(k), _mm512_gf2p8affine_epi64_epi8(a, matrix, constant), old);
}

// Products of bytes modulo x^8 + x^4 + x^3 + x + 1.
LONG_STAND_IN __m512i _mm512_gf2p8mul_epi8(Zmm a, Zmm b) {
  const auto if_top_bit = [](Zmm of, Zmm value) {
    const __m512i top = _mm512_set1_epi8(-128);
    return _mm512_and_si512(equal8(_mm512_and_si512(of, top), top), value);
  };
  __m512i out = _mm512_setzero_si512(), rest = b;
  for (int i = 0; i < 8; ++i, rest = _mm512_add_epi8(rest, rest)) {
    out = _mm512_xor_si512(_mm512_add_epi8(out, out), if_top_bit(out, _mm512_set1_epi8(0x1b)));
    out = _mm512_xor_si512(out, if_top_bit(rest, a));
  }
  return out;
}

}  // namespace
}  // namespace gf2ring::avx512

#undef STAND_IN
#undef LONG_STAND_IN
