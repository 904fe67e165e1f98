// 2 x 2 matrices of one-word polynomials: the coefficients that matrix_product.h multiplies.
//
// A Matrix is spread out as a Left or a Right factor. Their product is a Double, a matrix of
// two-word polynomials. All three add with ^. A backend may bring its own matrix_limb_leaf.h.
#pragma once

#include <string.h>

#include "generic/strings.h"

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

#if __has_include("matrix_limb_leaf.h")
#include "matrix_limb_leaf.h"
#else

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kUnrolledLimbs = 2;  // products up to this length are straight-line code
constexpr size_t kColumnParts = sizeof(Column) / sizeof(Part);
constexpr double kMatrixMulCost = 8 * kWideMulCost / kVecWords;

template <size_t n>
struct Parts {
  Part at[n];
};
template <size_t n>
GF2RING_INLINE Parts<n> operator^(Parts<n> a, const Parts<n>& b) {
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) a.at[i] = a.at[i] ^ b.at[i];
  return a;
}

using Left = Parts<2 * kColumnParts>;    // the columns
using Right = Parts<4>;                  // each entry in every word of a part
using Double = Parts<4 * kColumnParts>;  // the even and odd halves of each part of each column

template <class To, class From>
GF2RING_INLINE To same_bits(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

GF2RING_INLINE Left as_left(const Matrix& m) { return same_bits<Left>(m); }

GF2RING_INLINE Right as_right(const Column& first, const Column& second) {
  const auto spread = [](Word w) { return same_bits<Part>(broadcast(w)); };
  return {{spread(first.top), spread(first.bottom), spread(second.top), spread(second.bottom)}};
}

GF2RING_INLINE Double operator*(const Left& a, const Right& b) {
  Double c;
  GF2RING_UNROLL
  for (size_t i = 0; i < 2 * kColumnParts; ++i) {
    const size_t column = i / kColumnParts, part = i % kColumnParts;
    const auto p = wide_mul(a.at[part], b.at[2 * column]);
    const auto q = wide_mul(a.at[kColumnParts + part], b.at[2 * column + 1]);
    c.at[2 * i] = p.even ^ q.even;
    c.at[2 * i + 1] = p.odd ^ q.odd;
  }
  return c;
}

// The low limb of `here`, plus what `below` carries out of its own low limb.
GF2RING_INLINE Matrix carried(const Double& below, const Double& here) {
  using WidePart = decltype(wide_mul(Part{}, Part{}));
  Left lows, below_lows, below_highs;
  GF2RING_UNROLL
  for (size_t i = 0; i < 2 * kColumnParts; ++i) {
    lows.at[i] = low(WidePart{here.at[2 * i], here.at[2 * i + 1]});
    below_lows.at[i] = low(WidePart{below.at[2 * i], below.at[2 * i + 1]});
    below_highs.at[i] = high(WidePart{below.at[2 * i], below.at[2 * i + 1]});
  }
  Word limbs[4];
  GF2RING_UNROLL
  for (size_t i = 0; i < 4; i += kVecWords) {
    const auto at = [i](const Left& words) { return load(&words.at[i * kColumnParts / 2]); };
    const Vec carry = funnel_shr(at(below_lows), at(below_highs), kLimbBits);
    store(limbs + i, xor_and(carry, at(lows), broadcast(kLimbMask)));
  }
  return same_bits<Matrix>(limbs);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA

#endif
