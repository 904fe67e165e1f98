// A 2 x 2 product in four VPCLMULQDQ. kernels/divsteps/matrix_limb.h states the contract, and
// includes this file.
#pragma once

#include "kernels/divsteps/avx2_common.h"

namespace gf2ring::avx2_vpclmul {
namespace {

constexpr size_t kUnrolledLimbs = 4;
constexpr double kMatrixMulCost = 2 * kWideMulCost + 4 * kOpCost;

using Left = Wide;  // `even` is the top row twice, and `odd` the bottom row twice

GF2RING_INLINE Left as_left(const Matrix& m) {
  const __m256i entries = load(&m).v;
  return {{_mm256_permute4x64_epi64(entries, 0x88)}, {_mm256_permute4x64_epi64(entries, 0xdd)}};
}

GF2RING_INLINE WideMatrix operator*(Left a, Right b) {
  const Wide top = wide_mul(a.even, b), bottom = wide_mul(a.odd, b);
  return {top.even ^ top.odd, bottom.even ^ bottom.odd};
}

}  // namespace
}  // namespace gf2ring::avx2_vpclmul
