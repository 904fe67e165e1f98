// The AArch64 vector, with PMULL. portable/vec.h states the contract.
#pragma once

#include <arm_neon.h>

#include "base/word.h"

#if !defined(__ARM_FEATURE_AES) && !defined(__ARM_FEATURE_CRYPTO)
#error "the neon backend needs PMULL"
#endif

namespace gf2ring::GF2RING_ISA {
namespace {

struct Vec {
  uint64x2_t v;
};
constexpr size_t kVecWords = 2;

// Estimates for a core with two to four vector pipes: nothing was timed on Arm hardware.
constexpr double kOpCost = 0.15;
constexpr double kWideMulCost = 0.5;
constexpr double kMoveCost = 0.5, kFarMoveCost = 0.3, kCallCost = 2;

GF2RING_INLINE uint8x16_t to_bytes(Vec a) { return vreinterpretq_u8_u64(a.v); }
GF2RING_INLINE Vec from_bytes(uint8x16_t a) { return {vreinterpretq_u64_u8(a)}; }

GF2RING_INLINE Vec broadcast(Word w) { return {vdupq_n_u64(w)}; }
GF2RING_INLINE Vec zero() { return broadcast(0); }

GF2RING_INLINE Vec load(const void* p) {
  return from_bytes(vld1q_u8(static_cast<const uint8_t*>(p)));
}
GF2RING_INLINE void store(void* p, Vec a) { vst1q_u8(static_cast<uint8_t*>(p), to_bytes(a)); }

GF2RING_INLINE Vec load_partial(const Word* p, size_t n) {
  if (n == kVecWords) return load(p);
  if (n == 0) return zero();
  return from_bytes(vcombine_u8(vld1_u8(reinterpret_cast<const uint8_t*>(p)), vdup_n_u8(0)));
}
GF2RING_INLINE void store_partial(Word* p, Vec a, size_t n) {
  if (n == kVecWords) return store(p, a);
  if (n) vst1_u8(reinterpret_cast<uint8_t*>(p), vget_low_u8(to_bytes(a)));
}

GF2RING_INLINE Vec operator^(Vec a, Vec b) { return {veorq_u64(a.v, b.v)}; }
GF2RING_INLINE Vec operator&(Vec a, Vec b) { return {vandq_u64(a.v, b.v)}; }
GF2RING_INLINE Vec operator|(Vec a, Vec b) { return {vorrq_u64(a.v, b.v)}; }
GF2RING_INLINE Vec andnot(Vec a, Vec b) { return {vbicq_u64(b.v, a.v)}; }
#ifdef __ARM_FEATURE_SHA3
GF2RING_INLINE Vec xor3(Vec a, Vec b, Vec c) { return {veor3q_u64(a.v, b.v, c.v)}; }
#else
GF2RING_INLINE Vec xor3(Vec a, Vec b, Vec c) { return a ^ b ^ c; }
#endif
GF2RING_INLINE Vec xor_and(Vec a, Vec b, Vec c) { return a ^ (b & c); }
GF2RING_INLINE Vec select(Vec mask, Vec a, Vec b) { return {vbslq_u64(mask.v, a.v, b.v)}; }
GF2RING_INLINE Vec majority(Vec a, Vec b, Vec c) { return select(a ^ b, c, a); }

// A count of 64 gives zero here, which the funnel shifts rely on.
GF2RING_INLINE Vec shl(Vec a, unsigned n) { return {vshlq_u64(a.v, vdupq_n_s64(n))}; }
GF2RING_INLINE Vec shr(Vec a, unsigned n) { return {vshlq_u64(a.v, vdupq_n_s64(-int64_t{n}))}; }
template <unsigned n>
GF2RING_INLINE Vec rotl(Vec a) {
  return {vsriq_n_u64(vshlq_n_u64(a.v, n), a.v, 64 - n)};
}
GF2RING_INLINE Vec funnel_shr(Vec low, Vec high, unsigned n) {
  return shr(low, n) | shl(high, 64 - n);
}
GF2RING_INLINE Vec funnel_shl(Vec low, Vec high, unsigned n) {
  return shl(high, n) | shr(low, 64 - n);
}
GF2RING_INLINE Vec add_words(Vec a, Vec b) { return {vaddq_u64(a.v, b.v)}; }
GF2RING_INLINE Vec equal_words(Vec a, Vec b) { return {vceqq_u64(a.v, b.v)}; }
GF2RING_INLINE Vec popcount_words(Vec a) {
  return {vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(to_bytes(a)))))};
}

GF2RING_INLINE Word sum_of_words(Vec a) { return vaddvq_u64(a.v); }

GF2RING_INLINE unsigned nonzero_words(Vec a) {
  return (vgetq_lane_u64(a.v, 0) != 0) | (vgetq_lane_u64(a.v, 1) != 0) << 1;
}

template <size_t k>
GF2RING_INLINE Vec align(Vec low, Vec high) {
  if constexpr (k == 1) return {vextq_u64(low.v, high.v, 1)};
  return k ? high : low;
}

// With two words in a vector, these three are one operation.
GF2RING_INLINE void zip(Vec& a, Vec& b) {
  const Vec first{vzip1q_u64(a.v, b.v)};
  b.v = vzip2q_u64(a.v, b.v);
  a = first;
}
GF2RING_INLINE void unzip(Vec& a, Vec& b) { zip(a, b); }
GF2RING_INLINE void transpose_words(Vec* rows) { zip(rows[0], rows[1]); }

GF2RING_INLINE uint8x16_t bytes_of_words(Word low, Word high) {
  return vcombine_u8(vcreate_u8(low), vcreate_u8(high));
}

template <size_t c>
GF2RING_INLINE Vec flip_bytes(Vec a) {
  constexpr Word kFlip = c * 0x0101010101010101;
  const uint8x16_t order = bytes_of_words(0x0706050403020100 ^ kFlip, 0x0f0e0d0c0b0a0908 ^ kFlip);
  return from_bytes(vqtbl1q_u8(to_bytes(a), order));
}

// The linear map whose first four images are given, as a table in a register.
template <Word images>
GF2RING_INLINE Vec map_nibbles(uint8x16_t nibbles) {
  constexpr Word kFirst = (images & 255) * 0x0100010001000100 ^
                          (images >> 8 & 255) * 0x0101000001010000 ^
                          (images >> 16 & 255) * 0x0101010100000000;
  constexpr Word kSecond = kFirst ^ (images >> 24 & 255) * 0x0101010101010101;
  return from_bytes(vqtbl1q_u8(bytes_of_words(kFirst, kSecond), nibbles));
}

template <Word images>
GF2RING_INLINE Vec map_bytes(Vec a) {
  const uint8x16_t bytes = to_bytes(a);
  if constexpr (images == 0x0102040810204080) return from_bytes(vrbitq_u8(bytes));
  return map_nibbles<images>(vandq_u8(bytes, vdupq_n_u8(15))) ^
         map_nibbles<(images >> 32)>(vshrq_n_u8(bytes, 4));
}

struct Wide {
  Vec even, odd;
};
GF2RING_INLINE Wide wide_mul(Vec a, Vec b) {
  const poly64x2_t p = vreinterpretq_p64_u64(a.v), q = vreinterpretq_p64_u64(b.v);
  return {{vreinterpretq_u64_p128(vmull_p64(vgetq_lane_p64(p, 0), vgetq_lane_p64(q, 0)))},
          {vreinterpretq_u64_p128(vmull_high_p64(p, q))}};
}
GF2RING_INLINE Wide wide_square(Vec a) { return wide_mul(a, a); }
GF2RING_INLINE Vec low(Wide p) { return {vzip1q_u64(p.even.v, p.odd.v)}; }
GF2RING_INLINE Vec high(Wide p) { return {vzip2q_u64(p.even.v, p.odd.v)}; }

using Part = Vec;

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
