// GF(256) as GFNI has it, and the constants of the transform. All is computed by the compiler.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::avx512 {
namespace {

GF2RING_INLINE Vec times(Vec a, Vec b) { return {_mm512_gf2p8mul_epi8(a.v, b.v)}; }

constexpr uint8_t times(uint8_t a, uint8_t b) {
  unsigned product = 0;
  for (unsigned i = 8; i-- > 0;)
    product = (product << 1 ^ (product >> 7) * 0x11b) ^ (b >> i & 1) * a;
  return static_cast<uint8_t>(product);
}

// The bytes of a constant vector.
struct Pattern {
  alignas(Vec) uint8_t at[sizeof(Vec)];
  GF2RING_INLINE operator Vec() const { return load(at); }
};

template <class At>
constexpr Pattern pattern(At at) {
  Pattern bytes{};
  for (size_t i = 0; i < sizeof(Vec); ++i) bytes.at[i] = static_cast<uint8_t>(at(i));
  return bytes;
}

// Cantor's basis: each element is v^2 + v for the next one, v.
constexpr uint8_t kCantor[] = {0x01, 0xbc, 0x5c, 0x0c, 0xae, 0x5a, 0x0e, 0x84};
static_assert([] {
  for (size_t i = 1; i < 8; ++i) {
    if ((times(kCantor[i], kCantor[i]) ^ kCantor[i]) != kCantor[i - 1]) return false;
  }
  return true;
}());

constexpr uint8_t point(size_t index) {
  uint8_t sum = 0;
  for (size_t i = 0; i < 8; ++i) sum ^= (index >> i & 1) * kCantor[i];
  return sum;
}

struct Twiddles {
  Pattern coarse[8];  // point(2 g) in every byte
  // The others have k in byte k of each 128-bit lane.
  Pattern fine[16];    // at 8 / n + g: point(16 k / n + 2 g), for butterflies that are n apart
  Pattern points[16];  // point(16 k + s)
};
constexpr Twiddles kTwiddles = [] {
  Twiddles t{};
  for (size_t g = 0; g < 8; ++g) t.coarse[g] = pattern([=](size_t) { return point(2 * g); });
  for (size_t n = 1; n < 16; n *= 2) {
    for (size_t g = 0; g < 8 / n; ++g) {
      t.fine[8 / n + g] = pattern([=](size_t i) { return point(i % 16 * 16 / n + 2 * g); });
    }
  }
  for (size_t s = 0; s < 16; ++s) {
    t.points[s] = pattern([=](size_t i) { return point(i % 16 * 16 + s); });
  }
  return t;
}();

// Lane c holds the value of a digit at x = kRoots[c]. These have different minimal polynomials of
// degree 8, so the four values determine the 31 bits of a product of digits.
constexpr uint8_t kRoots[] = {2, 3, 6, 7};

// Byte i of the matrices for times_matrices that take one byte of a linear map's argument to one
// byte of its value. images[k] is the value for bit k.
constexpr unsigned matrix_row(const uint32_t* images, size_t from, size_t to, size_t i) {
  unsigned row = 0;
  for (size_t bit = 0; bit < 8; ++bit)
    row |= (images[8 * from + bit] >> (8 * to + 7 - i % 8) & 1) << bit;
  return row;
}

struct Residues {
  Pattern of_byte[2];  // from a byte of a digit to value c, in lane c
  Pattern to_byte[4];  // [k]: from value c, in lane c, to byte k ^ c % 2 of a product of digits
};
constexpr Residues kResidues = [] {
  uint32_t values[32] = {}, digits[32] = {};
  for (size_t c = 0; c < 4; ++c) {
    uint8_t power = 1;
    for (uint32_t& value : values)
      value |= uint32_t{power} << 8 * c, power = times(power, kRoots[c]);
  }
  Residues maps{};
  for (size_t k = 0; k < 2; ++k) {
    maps.of_byte[k] = pattern([&](size_t i) { return matrix_row(values, k, i / 16, i); });
  }

  // Gauss-Jordan elimination, in which values[i] stays the image of digits[i].
  for (size_t i = 0; i < 32; ++i) digits[i] = uint32_t{1} << i;
  const auto add = [&](size_t to, size_t from) {
    values[to] ^= values[from], digits[to] ^= digits[from];
  };
  for (size_t i = 0; i < 32; ++i) {
    for (size_t later = i + 1; !(values[i] >> i & 1); ++later) add(i, later);
    for (size_t other = 0; other < 32; ++other) {
      if (other != i && values[other] >> i & 1) add(other, i);
    }
  }
  for (size_t k = 0; k < 4; ++k) {
    maps.to_byte[k] =
        pattern([&](size_t i) { return matrix_row(digits, i / 16, k ^ i / 16 % 2, i); });
  }
  return maps;
}();

}  // namespace
}  // namespace gf2ring::avx512
