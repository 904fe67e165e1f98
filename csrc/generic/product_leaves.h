// Sliced products that fit in registers: Karatsuba down to single words.
#pragma once

#include "core/product_kernels.h"
#include "generic/strings.h"

namespace gf2ring::GF2RING_ISA {
namespace {

template <class W>
GF2RING_INLINE W wide_xor3(W p, W q, W r) {
  return {xor3(p.even, q.even, r.even), xor3(p.odd, q.odd, r.odd)};
}

// Turns 2n - 1 double-width digits into 2n single ones.
template <size_t n, class W>
GF2RING_INLINE void carry_digits(Part* out, const W* digits) {
  out[0] = low(digits[0]);
  GF2RING_UNROLL
  for (size_t i = 1; i < 2 * n - 1; ++i) out[i] = low(digits[i]) ^ high(digits[i - 1]);
  out[2 * n - 1] = high(digits[2 * n - 2]);
}

template <size_t n>
GF2RING_INLINE void multiply_parts(Part* out, const Part* a, const Part* b) {
  using W = decltype(wide_mul(*a, *b));
  if constexpr (n <= 3) {
    W digits[2 * n - 1];
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) digits[2 * i] = wide_mul(a[i], b[i]);
    GF2RING_UNROLL
    for (size_t i = 1; i < n; ++i) {
      const W cross = wide_mul(a[i - 1] ^ a[i], b[i - 1] ^ b[i]);
      digits[2 * i - 1] = wide_xor3(cross, digits[2 * i - 2], digits[2 * i]);
    }
    if constexpr (n == 3) {
      const W cross = wide_xor3(wide_mul(a[0] ^ a[2], b[0] ^ b[2]), digits[0], digits[4]);
      digits[2] = {digits[2].even ^ cross.even, digits[2].odd ^ cross.odd};
    }
    carry_digits<n>(out, digits);
  } else {
    constexpr size_t k = (n + 1) / 2, l = n - k;
    Part a_sum[k], b_sum[k], middle[2 * k];
    multiply_parts<k>(out, a, b);
    multiply_parts<l>(out + 2 * k, a + k, b + k);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      a_sum[i] = i < l ? a[i] ^ a[k + i] : a[i];
      b_sum[i] = i < l ? b[i] ^ b[k + i] : b[i];
    }
    multiply_parts<k>(middle, a_sum, b_sum);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      const Part shared = out[k + i] ^ out[2 * k + i];
      out[k + i] = xor3(shared, out[i], middle[i]);
      out[2 * k + i] =
          k + i < 2 * l ? xor3(shared, out[3 * k + i], middle[k + i]) : shared ^ middle[k + i];
    }
  }
}

template <size_t n>
void leaf(const ProductNode&, Word* out, const Word* a, const Word* b, Word*) {
  constexpr size_t kPartWords = sizeof(Part) / sizeof(Word);
  for (size_t part = 0; part < kVecWords; part += kPartWords) {
    Part x[n], y[n], z[2 * n];
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) {
      memcpy(&x[i].v, a + part + i * kVecWords, sizeof(Part));
      memcpy(&y[i].v, b + part + i * kVecWords, sizeof(Part));
    }
    multiply_parts<n>(z, x, y);
    GF2RING_UNROLL
    for (size_t i = 0; i < 2 * n; ++i) memcpy(out + part + i * kVecWords, &z[i].v, sizeof(Part));
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
