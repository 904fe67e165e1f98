// GF(2^64) = GF(2)[z]/(z^64 + z^4 + z^3 + z + 1), and the constants of its additive FFT.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Word by word. z^64 = (1 + z)(1 + z^3), and what that pushes out of the word comes round again.
GF2RING_INLINE Vec field_mul(Vec a, Vec b) {
  const Wide product = wide_mul(a, b);
  const Vec over = xor3(high(product), shr(high(product), 60), shr(high(product), 61));
  const Vec partial = over ^ add_words(over, over);
  return xor3(low(product), partial, shl(partial, 3));
}

// The same, for public constants at compile time.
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

// The sum of v[1 + i] over the bits i of j < 2^18.
constexpr Word twiddle_offset(size_t j) {
  return kSpan<1>.at[j % 64] ^ kSpan<7>.at[j / 64 % 64] ^ kSpan<13>.at[j / 4096];
}

// A linear map on 64 bits. Output bit i is the parity of the input bits that at[i] selects.
using BitMatrix = Constants<64>;

// The first six layers of butterflies, of which one branch is kept, send input bit j to the
// product of v[32 - i] over the bits i of j.
constexpr BitMatrix kEncode = [] {
  Word images[64] = {1};
  for (size_t i = 0; i < 6; ++i) {
    for (size_t j = 0; j < size_t{1} << i; ++j) {
      images[(size_t{1} << i) + j] = constant_mul(images[j], kCantor.at[32 - i]);
    }
  }
  BitMatrix m{};
  for (size_t i = 0; i < 64; ++i) {
    for (size_t j = 0; j < 64; ++j) m.at[i] |= (images[j] >> i & 1) << j;
  }
  return m;
}();

// Its inverse, by Gauss-Jordan elimination.
constexpr BitMatrix kDecode = [] {
  BitMatrix m = kEncode, inverse{};
  for (size_t i = 0; i < 64; ++i) inverse.at[i] = Word{1} << i;
  const auto add_row = [&](size_t to, size_t from) {
    m.at[to] ^= m.at[from];
    inverse.at[to] ^= inverse.at[from];
  };
  for (size_t i = 0; i < 64; ++i) {
    for (size_t below = i + 1; !(m.at[i] >> i & 1); ++below) add_row(i, below);
    for (size_t other = 0; other < 64; ++other) {
      if (other != i && m.at[other] >> i & 1) add_row(other, i);
    }
  }
  return inverse;
}();

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
