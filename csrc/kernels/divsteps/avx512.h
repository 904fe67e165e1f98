// A whole 2 x 2 product in two instructions: lane k sums the two terms of entry k.
// kernels/divsteps/matrix_limb.h states the contract, and includes this file.
#pragma once

namespace gf2ring::avx512 {
namespace {

constexpr size_t kUnrolledLimbs = 7;
constexpr double kMatrixMulCost = kWideMulCost;

using Left = Vec;        // the rows: top, bottom, top, bottom
using Right = Vec;       // the columns: first, first, second, second
using WideMatrix = Vec;  // the entries, column by column

GF2RING_INLINE Left as_left(const Matrix& m) {
  const __m256i entries = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&m));
  const __m512i rows = _mm512_setr_epi64(0, 2, 1, 3, 0, 2, 1, 3);
  return {_mm512_permutexvar_epi64(rows, _mm512_castsi256_si512(entries))};
}

GF2RING_INLINE Right as_right(const Column& first, const Column& second) {
  const auto lane = [](const Column& c) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(&c));
  };
  return {_mm512_mask_broadcast_i64x2(_mm512_broadcast_i64x2(lane(first)), 0xf0, lane(second))};
}

GF2RING_INLINE WideMatrix operator*(Left a, Right b) {
  const Wide terms = wide_mul(a, b);
  return terms.even ^ terms.odd;
}

GF2RING_INLINE Matrix carried(WideMatrix below, WideMatrix here) {
  const Vec carry = funnel_shr(below, {_mm512_unpackhi_epi64(below.v, below.v)}, kLimbBits);
  const Vec limbs = xor_and(carry, here, broadcast(kLimbMask));
  const __m512i packed =
      _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 0, 0, 0, 0), limbs.v);
  Matrix m;
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(&m), _mm512_castsi512_si256(packed));
  return m;
}

}  // namespace
}  // namespace gf2ring::avx512
