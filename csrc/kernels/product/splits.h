// Karatsuba on polynomials whose digits are vectors. z is a shift by one part, of k digits.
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
                        Word* work, ProductJob& job) {
  node->kernel(*node, out, a, b, work, job);
}
template <class W>
GF2RING_INLINE void run(const ProductNode* node, Buffer out, Digits<W> a, Digits<W> b, Buffer work,
                        ProductJob& job) {
  run(node, out.words, a.words, b.words, work.words, job);
}

GF2RING_INLINE bool needs_b(const ProductJob& job) { return job.mode != ProductJob::kReplaying; }

// One digit of (1 + z)(L + z H) + z M, in place: l1 and h0 are the halves of L and H that change.
GF2RING_INLINE void karatsuba_digit(Vec l0, Vec& l1, Vec& h0, Vec h1, Vec m0, Vec m1) {
  const Vec shared = l1 ^ h0;
  l1 = xor3(shared, l0, m0);
  h0 = xor3(shared, h1, m1);
}

GF2RING_INLINE void add_digits(Buffer sum, Operand a, Operand b, size_t count) {
  for (size_t i = 0; i < count; ++i) sum.set(i, a[i] ^ b[i]);
}

// Two parts, of which the upper may be a digit shorter.
void karatsuba(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space,
               ProductJob& job) {
  const size_t n = node.words / kVecWords, k = (n + 1) / 2, l = n - k;
  const Operand a{x}, b{y};
  const Buffer out{product}, a_sum{space}, b_sum = a_sum + k, middle = b_sum + k;
  const Buffer work = middle + 2 * k;
  if (node.words >= kPollWords) poll_interrupt();

  const auto add_halves = [=](Buffer sum, Operand from) {
    add_digits(sum, from, from + k, l);
    if (l < k) sum.set(l, from[l]);
  };
  add_halves(a_sum, a);
  if (needs_b(job)) add_halves(b_sum, b);
  run(node.child[0], out, a, b, work, job);
  run(node.child[1], out + 2 * k, a + k, b + k, work, job);
  run(node.child[0], middle, a_sum, b_sum, work, job);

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
void karatsuba4(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space,
                ProductJob& job) {
  const size_t k = node.words / (4 * kVecWords);
  const Operand a{x}, b{y};
  // Each product of sums goes where the pair of sums before it was.
  const Buffer out{product}, middle{space}, sums = middle + 2 * k, work = sums + 10 * k;
  if (node.words >= kPollWords) poll_interrupt();

  const auto add = [=](Buffer to, Operand from) {
    for (size_t i = 0; i < k; ++i) {
      const QuarterSums five(from[i], from[k + i], from[2 * k + i], from[3 * k + i]);
      GF2RING_UNROLL
      for (size_t j = 0; j < 5; ++j) to.set(2 * j * k + i, five.at[j]);
    }
  };
  add(sums, a);
  if (needs_b(job)) add(sums + k, b);
  const ProductNode* part = node.child[0];
  for (size_t j = 0; j < 4; ++j) run(part, out + 2 * j * k, a + j * k, b + j * k, work, job);
  for (size_t j = 0; j < 5; ++j) {
    run(part, middle + 2 * j * k, sums + 2 * j * k, sums + (2 * j + 1) * k, work, job);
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
                     Word* space, ProductJob& job) {
  const size_t k = node.words / (parts * kVecWords);
  const Operand a{x}, b{y};
  const Buffer out{product}, a_sum{space}, b_sum = a_sum + k, cross = b_sum + k;
  const Buffer work = cross + parts * (parts - 1) * k;
  if (node.words >= kPollWords) poll_interrupt();

  Buffer next = cross;
  for (size_t i = 0; i < parts; ++i) {
    for (size_t j = i + 1; j < parts; ++j, next = next + 2 * k) {
      add_digits(a_sum, a + i * k, a + j * k, k);
      if (needs_b(job)) add_digits(b_sum, b + i * k, b + j * k, k);
      run(node.child[0], next, a_sum, b_sum, work, job);
    }
    run(node.child[0], out + 2 * i * k, a + i * k, b + i * k, work, job);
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

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
