// 2 x 2 matrices of one-word polynomials: the coefficients that matrix_product.h multiplies.
//
// A Matrix is spread over vectors as a Left or a Right factor. Their product is a WideMatrix, whose
// entries have two words. All three add with ^. A variant defines these three types, and
//
//   as_left(m), as_right(first column, second column), and left * right
//   carried(below, here)  the Matrix of the low limbs of `here`, plus the high limbs of `below`
//   kUnrolledLimbs        the longest product that is straight-line code
//   kMatrixMulCost        the predicted time of left * right
#pragma once

#include <string.h>

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Long polynomials are cut into limbs of this many bits. The last limb may have one bit more.
constexpr unsigned kLimbBits = 62;
constexpr Word kLimbMask = top_word_mask(kLimbBits);

struct Column {
  Word top, bottom;
};
struct Matrix {
  Column first, second;
};

}  // namespace
}  // namespace gf2ring::GF2RING_ISA

#ifdef GF2RING_DIVSTEPS_VARIANT
#include GF2RING_DIVSTEPS_VARIANT
#else

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kUnrolledLimbs = 2;  // products up to this length are straight-line code
constexpr size_t kColumnVecs = 2 / kVecWords;
static_assert(kColumnVecs > 0, "a vector wider than a column needs a variant of its own");
constexpr double kMatrixMulCost = 8 * kWideMulCost / kVecWords;

template <size_t n>
struct Vecs {
  Vec at[n];
};
template <size_t n>
GF2RING_INLINE Vecs<n> operator^(Vecs<n> a, const Vecs<n>& b) {
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) a.at[i] = a.at[i] ^ b.at[i];
  return a;
}

using Left = Vecs<2 * kColumnVecs>;        // the columns
using Right = Vecs<4>;                     // each entry in every word of a vector
using WideMatrix = Vecs<4 * kColumnVecs>;  // a Wide for each vector of each column

template <class To, class From>
GF2RING_INLINE To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

GF2RING_INLINE Left as_left(const Matrix& m) { return same_bits<Left>(m); }

GF2RING_INLINE Right as_right(const Column& first, const Column& second) {
  return {{broadcast(first.top), broadcast(first.bottom), broadcast(second.top),
           broadcast(second.bottom)}};
}

GF2RING_INLINE WideMatrix operator*(const Left& a, const Right& b) {
  WideMatrix c;
  GF2RING_UNROLL
  for (size_t i = 0; i < 2 * kColumnVecs; ++i) {
    const size_t column = i / kColumnVecs, part = i % kColumnVecs;
    const Wide p = wide_mul(a.at[part], b.at[2 * column]);
    const Wide q = wide_mul(a.at[kColumnVecs + part], b.at[2 * column + 1]);
    c.at[2 * i] = p.even ^ q.even;
    c.at[2 * i + 1] = p.odd ^ q.odd;
  }
  return c;
}

// The low limb of `here`, plus what `below` carries out of its own low limb.
GF2RING_INLINE Matrix carried(const WideMatrix& below, const WideMatrix& here) {
  Left limbs;
  GF2RING_UNROLL
  for (size_t i = 0; i < 2 * kColumnVecs; ++i) {
    const Wide under{below.at[2 * i], below.at[2 * i + 1]};
    limbs.at[i] = xor_and(funnel_shr(low(under), high(under), kLimbBits),
                          low(Wide{here.at[2 * i], here.at[2 * i + 1]}), broadcast(kLimbMask));
  }
  return same_bits<Matrix>(limbs);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA

#endif
