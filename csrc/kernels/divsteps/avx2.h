// A 2 x 2 product in eight PCLMULQDQ, with factors of one vector each.
// kernels/divsteps/matrix_limb.h states the contract, and includes this file.
#pragma once

#include "kernels/divsteps/avx2_common.h"

namespace gf2ring::avx2 {
namespace {

constexpr size_t kUnrolledLimbs = 4;
constexpr double kMatrixMulCost = 2 * kWideMulCost;

using Left = Vec;  // the rows

GF2RING_INLINE Left as_left(const Matrix& m) {
  return {_mm256_permute4x64_epi64(load(&m).v, 0xd8)};
}

GF2RING_INLINE WideMatrix operator*(Left a, Right b) {
  const auto times_columns = [b](__m128i row) {
    const WidePart first = wide_mul(Part{row}, Part{_mm256_castsi256_si128(b.v)});
    const WidePart second = wide_mul(Part{row}, Part{_mm256_extracti128_si256(b.v, 1)});
    return Vec{_mm256_set_m128i((second.even ^ second.odd).v, (first.even ^ first.odd).v)};
  };
  return {times_columns(_mm256_castsi256_si128(a.v)),
          times_columns(_mm256_extracti128_si256(a.v, 1))};
}

}  // namespace
}  // namespace gf2ring::avx2
