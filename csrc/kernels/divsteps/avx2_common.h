// What the two AVX2 variants share. Their left factors and products differ: one version for both
// cost PCLMULQDQ 5%.
#pragma once

namespace gf2ring::GF2RING_ISA {
namespace {

using Right = Vec;        // the columns
using WideMatrix = Wide;  // `even` is the top row, and `odd` the bottom row

GF2RING_INLINE Right as_right(const Column& first, const Column& second) {
  return {_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(&second),
                              reinterpret_cast<const __m128i*>(&first))};
}

GF2RING_INLINE Matrix carried(WideMatrix below, WideMatrix here) {
  const Vec carry = funnel_shr(low(below), high(below), kLimbBits);
  Matrix m;
  store(&m, xor_and(carry, low(here), broadcast(kLimbMask)));
  return m;
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
