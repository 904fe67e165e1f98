// Sliced products that fit in registers: Karatsuba down to single words.
#pragma once

#include "kernels/common/word_arrays.h"
#include "kernels/product/product.h"

namespace gf2ring::GF2RING_ISA {
namespace {

template <class W>
GF2RING_INLINE W wide_xor3(W p, W q, W r) {
  return {xor3(p.even, q.even, r.even), xor3(p.odd, q.odd, r.odd)};
}

// Parts in registers.
template <size_t n>
struct Held {
  Part parts[n];
  GF2RING_INLINE Part operator[](size_t i) const { return parts[i]; }
  GF2RING_INLINE void set(size_t i, Part a) { parts[i] = a; }
};

// Parts in memory, one in each vector. Loading one again is cheaper than spilling it.
template <class W>
struct Stored {
  W* words;
  GF2RING_INLINE Part operator[](size_t i) const {
    Part a;
    memcpy(&a.v, words + i * kVecWords, sizeof a.v);
    return a;
  }
  GF2RING_INLINE void set(size_t i, Part a) const {
    memcpy(words + i * kVecWords, &a.v, sizeof a.v);
  }
  GF2RING_INLINE Stored operator+(size_t i) const { return {words + i * kVecWords}; }
};

// Up to three words: a product for each word and for each pair of words.
template <size_t n, class In>
GF2RING_INLINE Held<2 * n> multiply_few(const In& a, const In& b) {
  using W = decltype(wide_mul(a[0], b[0]));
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
  Held<2 * n> out;
  out.set(0, low(digits[0]));
  GF2RING_UNROLL
  for (size_t i = 1; i < 2 * n - 1; ++i) out.set(i, low(digits[i]) ^ high(digits[i - 1]));
  out.set(2 * n - 1, high(digits[2 * n - 2]));
  return out;
}

template <size_t n>
GF2RING_INLINE void multiply_parts(Stored<Word> out, Stored<const Word> a, Stored<const Word> b) {
  if constexpr (n <= 3) {
    const auto product = multiply_few<n>(a, b);
    GF2RING_UNROLL
    for (size_t i = 0; i < 2 * n; ++i) out.set(i, product[i]);
  } else {
    constexpr size_t k = (n + 1) / 2, l = n - k;
    const auto lower = multiply_few<k>(a, b);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) out.set(i, lower[i]);
    const auto upper = multiply_few<l>(a + k, b + k);
    GF2RING_UNROLL
    for (size_t i = k; i < 2 * l; ++i) out.set(2 * k + i, upper[i]);
    Held<k> shared, a_sum, b_sum;
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      shared.set(i, lower[k + i] ^ upper[i]);
      a_sum.set(i, i < l ? a[i] ^ a[k + i] : a[i]);
      b_sum.set(i, i < l ? b[i] ^ b[k + i] : b[i]);
    }
    const auto middle = multiply_few<k>(a_sum, b_sum);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      out.set(k + i, xor3(shared[i], out[i], middle[i]));
      out.set(2 * k + i, k + i < 2 * l ? xor3(shared[i], out[3 * k + i], middle[k + i])
                                       : shared[i] ^ middle[k + i]);
    }
  }
}

template <size_t n>
void leaf(const ProductNode&, Word* out, const Word* a, const Word* b, Word*) {
  for (size_t at = 0; at < kVecWords; at += sizeof(Part) / sizeof(Word)) {
    multiply_parts<n>({out + at}, {a + at}, {b + at});
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
