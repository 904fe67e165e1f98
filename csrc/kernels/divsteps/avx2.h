// A 2 x 2 product in eight PCLMULQDQ, with factors of one vector each.
// kernels/divsteps/matrix_limb.h states the contract, and includes this file.
#pragma once

namespace gf2ring::avx2 {
namespace {

constexpr size_t kUnrolledLimbs = 4;
constexpr double kMatrixMulCost = 2 * kWideMulCost;

using Left = Vec;     // the rows
using Right = Vec;    // the columns
using Double = Wide;  // `even` is the top row, and `odd` the bottom row

GF2RING_INLINE Left as_left(const Matrix& m) {
  return {_mm256_permute4x64_epi64(load(&m).v, 0xd8)};
}

GF2RING_INLINE Right as_right(const Column& first, const Column& second) {
  return {_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(&second),
                              reinterpret_cast<const __m128i*>(&first))};
}

GF2RING_INLINE Double operator*(Left a, Right b) {
  const auto times_columns = [b](__m128i row) {
    const WidePart first = wide_mul(Part{row}, Part{_mm256_castsi256_si128(b.v)});
    const WidePart second = wide_mul(Part{row}, Part{_mm256_extracti128_si256(b.v, 1)});
    return Vec{_mm256_set_m128i((second.even ^ second.odd).v, (first.even ^ first.odd).v)};
  };
  return {times_columns(_mm256_castsi256_si128(a.v)),
          times_columns(_mm256_extracti128_si256(a.v, 1))};
}

GF2RING_INLINE Matrix carried(Double below, Double here) {
  const Vec carry = funnel_shr(low(below), high(below), kLimbBits);
  Matrix m;
  store(&m, xor_and(carry, low(here), broadcast(kLimbMask)));
  return m;
}

}  // namespace
}  // namespace gf2ring::avx2
