// GF(2^64) = GF(2)[z]/(z^64 + z^4 + z^3 + z + 1), and the constants of its additive FFT.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

GF2RING_INLINE Wide xor3(Wide p, Wide q, Wide r) {
  return {xor3(p.even, q.even, r.even), xor3(p.odd, q.odd, r.odd)};
}

// A product of public constants at compile time.
constexpr Word constant_mul(Word a, Word b) {
  Word product = 0;
  for (; b; b >>= 1, a = a << 1 ^ (a >> 63) * 0x1b) product ^= (b & 1) * a;
  return product;
}

template <size_t n>
struct Constants {
  Word at[n];
};

// Cantor's basis: v[0] = 1 and v[i - 1] = v[i]^2 + v[i]. Any v[63] of trace one gives one.
constexpr Constants<64> kCantor = [] {
  Constants<64> v{};
  v.at[63] = Word{1} << 61;
  for (size_t i = 63; i > 0; --i) v.at[i - 1] = constant_mul(v.at[i], v.at[i]) ^ v.at[i];
  return v;
}();
static_assert(kCantor.at[0] == 1);

// Entry j is the sum of v[first + i] over the bits i of j.
template <size_t first>
constexpr Constants<64> kSpan = [] {
  Constants<64> span{};
  for (size_t i = 0; i < 6; ++i) {
    for (size_t j = 0; j < size_t{1} << i; ++j) {
      span.at[(size_t{1} << i) + j] = span.at[j] ^ kCantor.at[first + i];
    }
  }
  return span;
}();

// The sum of v[1 + i] over the bits i of j < 2^24.
constexpr Word twiddle_offset(size_t j) {
  return kSpan<1>.at[j % 64] ^ kSpan<7>.at[j / 64 % 64] ^ kSpan<13>.at[j >> 12 & 63] ^
         kSpan<19>.at[j >> 18];
}

// A linear map on 64 bits: at[j] is the image of bit j.
using BitMatrix = Constants<64>;

constexpr Word image(const BitMatrix& m, Word a) {
  Word sum = 0;
  for (size_t j = 0; a; ++j, a >>= 1) sum ^= (a & 1) * m.at[j];
  return sum;
}

constexpr BitMatrix composed(const BitMatrix& outer, BitMatrix inner) {
  for (Word& column : inner.at) column = image(outer, column);
  return inner;
}

// By Gauss-Jordan elimination.
constexpr BitMatrix inverse_of(BitMatrix m) {
  BitMatrix inverse{};
  for (size_t i = 0; i < 64; ++i) inverse.at[i] = Word{1} << i;
  const auto add = [&](size_t to, size_t from) {
    m.at[to] ^= m.at[from];
    inverse.at[to] ^= inverse.at[from];
  };
  for (size_t i = 0; i < 64; ++i) {
    for (size_t later = i + 1; !(m.at[i] >> i & 1); ++later) add(i, later);
    for (size_t other = 0; other < 64; ++other) {
      if (other != i && m.at[other] >> i & 1) add(other, i);
    }
  }
  return inverse;
}

// At the points of a transform, a one in row j is worth the product of v[32 - i] over the bits i
// of j. These are the worths of rows 64 group and up.
template <size_t group>
constexpr BitMatrix kWorth = [] {
  BitMatrix m{{1}};
  for (size_t i = 0; group >> i; ++i) {
    if (group >> i & 1) m.at[0] = constant_mul(m.at[0], kCantor.at[26 - i]);
  }
  for (size_t i = 0; i < 6; ++i) {
    for (size_t j = 0; j < size_t{1} << i; ++j) {
      m.at[(size_t{1} << i) + j] = constant_mul(m.at[j], kCantor.at[32 - i]);
    }
  }
  return m;
}();

constexpr BitMatrix kDecode = inverse_of(kWorth<0>);

// Rows 64 and up, as decoding mistakes them for a sum of the first 64.
constexpr BitMatrix kAlias = composed(kDecode, kWorth<1>);

// A second transform with 2^-drop as many points cuts each row into 2^drop pieces. This is what 64
// of the pieces past row 63, from `start` on, and their aliases are worth to that transform.
constexpr BitMatrix excess_worth(size_t drop, size_t start) {
  Word rows[128] = {1};  // the worth of each row's first piece
  for (size_t i = 0; i < 7; ++i) {
    for (size_t j = 0; j < size_t{1} << i; ++j) {
      rows[(size_t{1} << i) + j] = constant_mul(rows[j], kCantor.at[32 - drop - i]);
    }
  }
  BitMatrix first{}, m{};
  for (size_t j = 0; j < 64; ++j) first.at[j] = rows[j];
  for (size_t piece = start; piece < start + 64; ++piece) {
    const size_t row = piece >> drop;
    m.at[piece - start] = constant_mul(rows[64 + row] ^ image(first, kAlias.at[row]),
                                       kWorth<0>.at[piece - (row << drop)]);
  }
  return m;
}

// Gives the first 64 of those pieces.
template <size_t drop>
constexpr BitMatrix kDecodeExcess = inverse_of(excess_worth(drop, 0));

// The next 64, as that mistakes them for a sum of the first.
template <size_t drop>
constexpr BitMatrix kExcessAlias = composed(kDecodeExcess<drop>, excess_worth(drop, 64));

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
