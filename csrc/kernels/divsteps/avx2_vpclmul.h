// A 2 x 2 product in four VPCLMULQDQ. kernels/divsteps/matrix_limb.h states the contract, and
// includes this file.
#pragma once

namespace gf2ring::avx2_vpclmul {
namespace {

constexpr size_t kUnrolledLimbs = 4;
constexpr double kMatrixMulCost = 2 * kWideMulCost + 4 * kOpCost;

using Left = Wide;    // `even` is the top row twice, and `odd` the bottom row twice
using Right = Vec;    // the columns
using Double = Wide;  // `even` is the top row, and `odd` the bottom row

GF2RING_INLINE Left as_left(const Matrix& m) {
  const __m256i entries = load(&m).v;
  return {{_mm256_permute4x64_epi64(entries, 0x88)}, {_mm256_permute4x64_epi64(entries, 0xdd)}};
}

GF2RING_INLINE Right as_right(const Column& first, const Column& second) {
  return {_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(&second),
                              reinterpret_cast<const __m128i*>(&first))};
}

GF2RING_INLINE Double operator*(Left a, Right b) {
  const Wide top = wide_mul(a.even, b), bottom = wide_mul(a.odd, b);
  return {top.even ^ top.odd, bottom.even ^ bottom.odd};
}

GF2RING_INLINE Matrix carried(Double below, Double here) {
  const Vec carry = funnel_shr(low(below), high(below), kLimbBits);
  Matrix m;
  store(&m, xor_and(carry, low(here), broadcast(kLimbMask)));
  return m;
}

}  // namespace
}  // namespace gf2ring::avx2_vpclmul
