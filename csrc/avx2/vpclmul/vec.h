// The AVX2 vector, with 256-bit VPCLMULQDQ: Zen 3, and Intel's client CPUs since Alder Lake.
// It is no backend of its own. The avx2 backend takes its multiplying kernels where it can.
#pragma once

#include "avx2/vec_logic.h"

namespace gf2ring::avx2_vpclmul {
namespace {

using namespace avx2;

constexpr double kWideMulCost = 0.9;
constexpr double kMoveCost = 0.5, kFarMoveCost = 0.3, kCallCost = 2;

struct Wide {
  Vec even, odd;
};
GF2RING_INLINE Wide wide_mul(Vec a, Vec b) {
  return {{_mm256_clmulepi64_epi128(a.v, b.v, 0x00)}, {_mm256_clmulepi64_epi128(a.v, b.v, 0x11)}};
}
GF2RING_INLINE Wide wide_square(Vec a) { return wide_mul(a, a); }
GF2RING_INLINE Vec low(Wide p) { return {_mm256_unpacklo_epi64(p.even.v, p.odd.v)}; }
GF2RING_INLINE Vec high(Wide p) { return {_mm256_unpackhi_epi64(p.even.v, p.odd.v)}; }

using Part = Vec;

}  // namespace
}  // namespace gf2ring::avx2_vpclmul
