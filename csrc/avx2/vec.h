// The AVX2 vector, with 128-bit PCLMULQDQ. portable/vec.h states the contract.
#pragma once

#include "avx2/vec_logic.h"

namespace gf2ring::avx2 {
namespace {

constexpr double kWideMulCost = 2;
constexpr double kMoveCost = 0.5, kFarMoveCost = 0.3, kCallCost = 2;

struct Part {
  __m128i v;
};
struct WidePart {
  Part even, odd;
};
GF2RING_INLINE Part operator^(Part a, Part b) { return {_mm_xor_si128(a.v, b.v)}; }
GF2RING_INLINE Part xor3(Part a, Part b, Part c) { return a ^ b ^ c; }
GF2RING_INLINE WidePart wide_mul(Part a, Part b) {
  return {{_mm_clmulepi64_si128(a.v, b.v, 0x00)}, {_mm_clmulepi64_si128(a.v, b.v, 0x11)}};
}
GF2RING_INLINE Part low(WidePart p) { return {_mm_unpacklo_epi64(p.even.v, p.odd.v)}; }
GF2RING_INLINE Part high(WidePart p) { return {_mm_unpackhi_epi64(p.even.v, p.odd.v)}; }

struct Wide {
  Vec even, odd;
};
GF2RING_INLINE Wide wide_mul(Vec a, Vec b) {
  const auto lower = [](Vec x) { return Part{_mm256_castsi256_si128(x.v)}; };
  const auto upper = [](Vec x) { return Part{_mm256_extracti128_si256(x.v, 1)}; };
  const WidePart p = wide_mul(lower(a), lower(b)), q = wide_mul(upper(a), upper(b));
  return {{_mm256_set_m128i(q.even.v, p.even.v)}, {_mm256_set_m128i(q.odd.v, p.odd.v)}};
}
GF2RING_INLINE Wide wide_square(Vec a) { return wide_mul(a, a); }
GF2RING_INLINE Vec low(Wide p) { return {_mm256_unpacklo_epi64(p.even.v, p.odd.v)}; }
GF2RING_INLINE Vec high(Wide p) { return {_mm256_unpackhi_epi64(p.even.v, p.odd.v)}; }

}  // namespace
}  // namespace gf2ring::avx2
