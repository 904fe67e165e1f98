// Karatsuba and Toom-3 on polynomials whose digits are vectors. x is a shift by one digit, and
// z = x^k a shift by one part.
#pragma once

#include "base/interrupt.h"
#include "kernels/common/word_arrays.h"
#include "kernels/product/product.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kPollWords = 2048;

// Digits at any alignment.
template <class W>
struct Digits {
  W* words;
  GF2RING_INLINE Vec operator[](size_t i) const { return load(words + i * kVecWords); }
  GF2RING_INLINE void set(size_t i, Vec a) const { store(words + i * kVecWords, a); }
  GF2RING_INLINE Digits operator+(size_t i) const { return {words + i * kVecWords}; }
  GF2RING_INLINE Digits operator-(size_t i) const { return {words - i * kVecWords}; }
};
using Operand = Digits<const Word>;
using Buffer = Digits<Word>;

GF2RING_INLINE void run(const ProductNode* node, Word* out, const Word* a, const Word* b,
                        Word* work) {
  node->kernel(*node, out, a, b, work);
}
template <class W>
GF2RING_INLINE void run(const ProductNode* node, Buffer out, Digits<W> a, Digits<W> b,
                        Buffer work) {
  run(node, out.words, a.words, b.words, work.words);
}

// One digit of (1 + z)(L + z H) + z M, in place: l1 and h0 are the halves of L and H that change.
GF2RING_INLINE void karatsuba_digit(Vec l0, Vec& l1, Vec& h0, Vec h1, Vec m0, Vec m1) {
  const Vec shared = l1 ^ h0;
  l1 = xor3(shared, l0, m0);
  h0 = xor3(shared, h1, m1);
}

// Two parts, of which the upper may be a digit shorter. A nonzero `fixed` is the size.
template <size_t fixed>
void karatsuba(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space) {
  const size_t n = fixed ? fixed : node.words / kVecWords, k = (n + 1) / 2, l = n - k;
  const Operand a{x}, b{y};
  const Buffer out{product}, a_sum{space}, b_sum = a_sum + k, middle = b_sum + k;
  const Buffer work = middle + 2 * k;
  if (!fixed && node.words >= kPollWords) poll_interrupt();

  for (size_t i = 0; i < l; ++i) {
    a_sum.set(i, a[i] ^ a[k + i]);
    b_sum.set(i, b[i] ^ b[k + i]);
  }
  if (l < k) {
    a_sum.set(l, a[l]);
    b_sum.set(l, b[l]);
  }
  run(node.child[0], out, a, b, work);
  run(node.child[1], out + 2 * k, a + k, b + k, work);
  run(node.child[0], middle, a_sum, b_sum, work);

  const auto combine = [=](size_t i, Vec h1) {
    Vec l1 = out[k + i], h0 = out[2 * k + i];
    karatsuba_digit(out[i], l1, h0, h1, middle[i], middle[k + i]);
    out.set(k + i, l1);
    out.set(2 * k + i, h0);
  };
  size_t i = 0;
  for (; k + i < 2 * l; ++i) combine(i, out[3 * k + i]);
  for (; i < k; ++i) combine(i, zero());
}

// Two levels at once. The nine operands are the quarters, and then these sums of them.
struct QuarterSums {
  Vec at[5];
  GF2RING_INLINE QuarterSums(Vec a0, Vec a1, Vec a2, Vec a3)
      : at{a0 ^ a1, a2 ^ a3, a0 ^ a2, a1 ^ a3, a0 ^ a1 ^ (a2 ^ a3)} {}
};

// One digit of each eighth of the product, in place. c holds the halves of the quarters' products,
// and m those of the sums'.
GF2RING_INLINE void join_nine(Vec (&c)[8], Vec (&m)[10]) {
  karatsuba_digit(c[0], c[1], c[2], c[3], m[0], m[1]);
  karatsuba_digit(c[4], c[5], c[6], c[7], m[2], m[3]);
  karatsuba_digit(m[4], m[5], m[6], m[7], m[8], m[9]);
  karatsuba_digit(c[0], c[2], c[4], c[6], m[4], m[6]);
  karatsuba_digit(c[1], c[3], c[5], c[7], m[5], m[7]);
}

// Four equal parts, which takes half the loads of two splits in two.
template <size_t fixed>
void karatsuba4(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space) {
  const size_t k = fixed ? fixed : node.words / (4 * kVecWords);
  const Operand a{x}, b{y};
  // Each product of sums goes where the pair of sums before it was.
  const Buffer out{product}, middle{space}, sums = middle + 2 * k, work = sums + 10 * k;
  if (!fixed && node.words >= kPollWords) poll_interrupt();

  const auto add = [=](Buffer to, Operand from) {
    for (size_t i = 0; i < k; ++i) {
      const QuarterSums five(from[i], from[k + i], from[2 * k + i], from[3 * k + i]);
      GF2RING_UNROLL
      for (size_t j = 0; j < 5; ++j) to.set(2 * j * k + i, five.at[j]);
    }
  };
  add(sums, a);
  add(sums + k, b);
  const ProductNode* part = node.child[0];
  for (size_t j = 0; j < 4; ++j) run(part, out + 2 * j * k, a + j * k, b + j * k, work);
  for (size_t j = 0; j < 5; ++j) {
    run(part, middle + 2 * j * k, sums + 2 * j * k, sums + (2 * j + 1) * k, work);
  }
  for (size_t i = 0; i < k; ++i) {
    Vec c[8], m[10];
    GF2RING_UNROLL
    for (size_t j = 0; j < 8; ++j) c[j] = out[j * k + i];
    GF2RING_UNROLL
    for (size_t j = 0; j < 10; ++j) m[j] = middle[j * k + i];
    join_nine(c, m);
    GF2RING_UNROLL
    for (size_t j = 1; j < 7; ++j) out.set(j * k + i, c[j]);
  }
}

// Weimerskirch and Paar's split into equal parts. With D_i = a_i b_i, the product is
// (sum of z^i)(sum of D_i z^i) + the sum over i < j of (a_i + a_j)(b_i + b_j) z^(i + j).
template <size_t parts>
void karatsuba_parts(const ProductNode& node, Word* product, const Word* x, const Word* y,
                     Word* space) {
  const size_t k = node.words / (parts * kVecWords);
  const Operand a{x}, b{y};
  const Buffer out{product}, a_sum{space}, b_sum = a_sum + k, cross = b_sum + k;
  const Buffer work = cross + parts * (parts - 1) * k;
  if (node.words >= kPollWords) poll_interrupt();

  Buffer next = cross;
  for (size_t i = 0; i < parts; ++i) {
    for (size_t j = i + 1; j < parts; ++j, next = next + 2 * k) {
      for (size_t t = 0; t < k; ++t) {
        a_sum.set(t, a[i * k + t] ^ a[j * k + t]);
        b_sum.set(t, b[i * k + t] ^ b[j * k + t]);
      }
      run(node.child[0], next, a_sum, b_sum, work);
    }
    run(node.child[0], out + 2 * i * k, a + i * k, b + i * k, work);
  }

  for (size_t t = 0; t < k; ++t) {
    Vec prefix[parts + 1], sum[2 * parts];  // prefix: running sums of the parts of sum D_i z^i
    prefix[0] = out[t];
    GF2RING_UNROLL
    for (size_t i = 1; i < parts; ++i) {
      prefix[i] = xor3(prefix[i - 1], out[(2 * i - 1) * k + t], out[2 * i * k + t]);
    }
    prefix[parts] = prefix[parts - 1] ^ out[(2 * parts - 1) * k + t];
    GF2RING_UNROLL
    for (size_t i = 0; i < parts; ++i) {
      sum[i] = prefix[i];
      sum[parts + i] = prefix[parts] ^ prefix[i];
    }
    next = cross + t;
    GF2RING_UNROLL
    for (size_t i = 0; i < parts; ++i) {
      GF2RING_UNROLL
      for (size_t j = 0; j < parts; ++j) {
        if (j <= i) continue;
        sum[i + j] ^= next[0];
        sum[i + j + 1] ^= next[k];
        next = next + 2 * k;
      }
    }
    GF2RING_UNROLL
    for (size_t i = 1; i < 2 * parts - 1; ++i) out.set(i * k + t, sum[i]);
  }
}

// The values of a0 + a1 t + a2 t^2 at t = 1 (k digits), at x and, times x^2, at 1/x (k + 2 each).
GF2RING_INLINE void toom3_evaluate(Buffer at_one, Buffer at_x, Buffer at_inverse, Operand a,
                                   size_t k, size_t top) {
  Vec a0_1 = zero(), a0_2 = zero(), a1_1 = zero(), a2_1 = zero(), a2_2 = zero();  // earlier digits
  const auto digit = [&](size_t i, Vec a0, Vec a1, Vec a2) {
    at_x.set(i, xor3(a0, a1_1, a2_2));
    at_inverse.set(i, xor3(a2, a1_1, a0_2));
    a0_2 = a0_1, a0_1 = a0, a1_1 = a1, a2_2 = a2_1, a2_1 = a2;
  };
  for (size_t i = 0; i < k; ++i) {
    const Vec a0 = a[i], a1 = a[k + i], a2 = i < top ? a[2 * k + i] : zero();
    at_one.set(i, xor3(a0, a1, a2));
    digit(i, a0, a1, a2);
  }
  digit(k, zero(), zero(), zero());
  digit(k + 1, zero(), zero(), zero());
}

// Toom-3 at 0, 1, x, 1/x and infinity. For the product c0 + c1 t + ... + c4 t^4, the values give
//   P = c1 + x c2 + x^2 c3,   Q = x^2 c1 + x c2 + c3,   R = c1 + c2 + c3.
// Then S = c1 + c3 = (P + Q) / (1 + x^2), c2 = R + S and c3 = (P + x c2 + S) / (1 + x^2), where
// each division is a running sum, so one pass finds all.
void toom3(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space) {
  const size_t n = node.words / kVecWords, k = ceil_div(n, 3), top = n - 2 * k;
  const Operand a{x}, b{y};
  const Buffer out{product}, a_one{space}, b_one = a_one + k;
  const Buffer a_x = b_one + k, b_x = a_x + (k + 2);
  const Buffer a_inverse = b_x + (k + 2), b_inverse = a_inverse + (k + 2);
  const Buffer w_x = b_inverse + (k + 2), w_inverse = w_x + (2 * k + 4);
  const Buffer w_one = w_inverse + (2 * k + 4), work = w_one + 2 * k;
  if (node.words >= kPollWords) poll_interrupt();

  toom3_evaluate(a_one, a_x, a_inverse, a, k, top);
  toom3_evaluate(b_one, b_x, b_inverse, b, k, top);
  run(node.child[0], w_one, a_one, b_one, work);
  run(node.child[2], w_x, a_x, b_x, work);
  run(node.child[2], w_inverse, a_inverse, b_inverse, work);

  // c0 and c4 take the place of the values, each between three zero digits and one.
  const Buffer c0 = a_one + 3, c4 = c0 + (2 * k + 3);
  run(node.child[0], c0, a, b, work);
  run(node.child[1], c4, a + 2 * k, b + 2 * k, work);
  for (size_t i = 1; i <= 3; ++i) {
    (c0 - i).set(0, zero());
    (c4 - i).set(0, zero());
  }
  for (size_t i = 2 * top; i <= 2 * k; ++i) c4.set(i, zero());

  Vec s_1 = zero(), s_2 = zero(), c2_1 = zero(), c3_1 = zero(), c3_2 = zero();  // earlier digits
  Vec c1, c2, c3;
  const auto interpolate = [&](size_t i) {
    const Vec p = xor3(w_x[i + 1], c0[i + 1], (c4 - 3)[i]);
    const Vec q = xor3(w_inverse[i + 1], c4[i + 1], (c0 - 3)[i]);
    const Vec s = xor3(p, q, s_2);
    c2 = xor3(w_one[i], c0[i], c4[i]) ^ s;
    c1 = xor3(p, c2_1, c3_2);
    c3 = c1 ^ s;
    s_2 = s_1, s_1 = s, c2_1 = c2, c3_2 = c3_1, c3_1 = c3;
  };
  for (size_t i = 0; i < k; ++i) {
    interpolate(i);
    out.set(i, c0[i]);
    out.set(k + i, c0[k + i] ^ c1);
    out.set(2 * k + i, c2);
    out.set(3 * k + i, c3);
  }
  for (size_t i = k; i < 2 * k; ++i) {
    interpolate(i);
    out.set(k + i, out[k + i] ^ c1);
    out.set(2 * k + i, out[2 * k + i] ^ c2);
    out.set(3 * k + i, c4[i - k] ^ c3);
    if (i < 2 * top) out.set(4 * k + i, c4[i]);
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
