// Product kernels for natural operands of any number of words.
#pragma once

#include "kernels/product/splits.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Horner's rule over the words of a.
void short_product(const ProductNode& node, Word* out, const Word* a, const Word* b, Word*,
                   ProductJob&) {
  const Vec whole = load_partial(b, node.words);
  Vec lower = zero(), upper = zero();
  for (size_t j = node.words; j-- > 0;) {
    const Wide p = wide_mul(broadcast(a[j]), whole);
    lower ^= p.odd;
    upper = word_up(upper, lower);
    lower = word_up(lower, zero()) ^ p.even;
  }
  store_within(out, 0, 2 * node.words, lower);
  store_within(out, kVecWords, 2 * node.words, upper);
}

// Extends the product of the first j words by one word: adds x^(64 j) (a[j] b[0..j] + b[j]
// a[0..j)).
GF2RING_INLINE void extend_product(Word* out, const Word* a, const Word* b, size_t j) {
  const Vec a_top = broadcast(a[j]), b_top = broadcast(b[j]);
  out += j;
  Vec carry = zero();
  const auto add = [&](Vec sum, Vec x, Vec y) {
    const Wide p = wide_mul(a_top, y) ^ wide_mul(b_top, x);
    sum = xor3(sum, p.even, word_up(p.odd, carry));
    carry = p.odd;
    return sum;
  };
  size_t i = 0;
  for (; i + kVecWords <= j; i += kVecWords) {
    store(out + i, add(load(out + i), load(a + i), load(b + i)));
  }
  const size_t rest = j - i;
  const Vec last =
      add(load_partial(out + i, rest), load_partial(a + i, rest), load_partial(b + i, rest + 1));
  store_within(out, i, j + 2, last);
  store_within(out, i + kVecWords, j + 2, word_up(zero(), carry));
}

void extended(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* work,
              ProductJob& job) {
  const ProductNode* bulk = node.child[0];
  if (bulk) run(bulk, out, a, b, work, job);
  for (size_t j = bulk ? bulk->words : 0; j < node.words; ++j) {
    extend_product(out, a, b, j);
    if (j % 128 == 127) poll_interrupt();
  }
}

void padded(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* work,
            ProductJob& job) {
  const size_t words = node.child[0]->words;
  Word *x = work, *y = x + words, *product = y + words;
  copy_padded(reinterpret_cast<Vec*>(x), words / kVecWords, a, node.words);
  copy_padded(reinterpret_cast<Vec*>(y), words / kVecWords, b, node.words);
  run(node.child[0], product, x, y, product + 2 * words, job);
  fill_words(out, 2 * node.words, [=](size_t i) { return load(product + i); });
}

void slice(Word* sliced, const Word* const* rows, size_t words) {
  for (size_t i = 0; i < words; i += kVecWords) {
    Vec square[kVecWords];
    GF2RING_UNROLL
    for (size_t j = 0; j < kVecWords; ++j) square[j] = load_within(rows[j], i, words);
    transpose_words(square);
    GF2RING_UNROLL
    for (size_t j = 0; j < kVecWords; ++j) as_vectors(sliced)[i + j] = square[j];
  }
}

void unslice(Word* rows, size_t stride, const Word* sliced, size_t words) {
  for (size_t i = 0; i < words; i += kVecWords) {
    Vec square[kVecWords];
    GF2RING_UNROLL
    for (size_t j = 0; j < kVecWords; ++j) square[j] = as_vectors(sliced)[i + j];
    transpose_words(square);
    GF2RING_UNROLL
    for (size_t j = 0; j < kVecWords; ++j) store(rows + j * stride + i, square[j]);
  }
}

// `quarters` and `eight` keep eight polynomials in this many sliced operands.
constexpr size_t kGroups = 8 / kVecWords;

GF2RING_INLINE void slice_eight(Vec* sliced, size_t stride, Vec* rows) {
  GF2RING_UNROLL
  for (size_t g = 0; g < kGroups; ++g) transpose_words(rows + g * kVecWords);
  GF2RING_UNROLL
  for (size_t j = 0; j < 8; ++j) sliced[j / kVecWords * stride + j % kVecWords].v = rows[j].v;
}

// Slices the words from i of eight of the nine sums of quarters: all but the top quarter alone.
template <bool whole>
GF2RING_INLINE void slice_quarters(Vec* sliced, size_t stride, const Word* a, size_t words,
                                   size_t m, size_t i) {
  const auto quarter = [=](size_t q) {
    return whole ? load(a + q * m + i) : load_within(a, q * m + i, words);
  };
  const Vec a0 = quarter(0), a1 = quarter(1), a2 = quarter(2), a3 = quarter(3);
  const QuarterSums sums(a0, a1, a2, a3);
  Vec rows[8] = {a0, a1, a2, sums.at[0], sums.at[1], sums.at[2], sums.at[3], sums.at[4]};
  slice_eight(sliced + i, stride, rows);
}

GF2RING_INLINE void unslice_eight(Vec* rows, const Vec* sliced, size_t stride) {
  GF2RING_UNROLL
  for (size_t j = 0; j < 8; ++j) rows[j].v = sliced[j / kVecWords * stride + j % kVecWords].v;
  GF2RING_UNROLL
  for (size_t g = 0; g < kGroups; ++g) transpose_words(rows + g * kVecWords);
}

// Writes the words from i of each eighth of the product.
template <bool whole>
GF2RING_INLINE void join_quarters(Word* out, const Vec* sliced, size_t stride, const Word* ninth,
                                  size_t words, size_t m, size_t i) {
  Vec l[8], h[8];  // the halves of the eight products
  unslice_eight(l, sliced + i, stride);
  unslice_eight(h, sliced + m + i, stride);
  const auto top = [=](size_t j) {
    return whole ? load(ninth + j) : load_within(ninth, j, 2 * (words - 3 * m));
  };
  Vec c[8] = {l[0], h[0], l[1], h[1], l[2], h[2], top(i), top(m + i)};
  Vec sums[10] = {l[3], h[3], l[4], h[4], l[5], h[5], l[6], h[6], l[7], h[7]};
  join_nine(c, sums);
  GF2RING_UNROLL
  for (size_t q = 0; q < 8; ++q) {
    if (whole) {
      store(out + q * m + i, c[q]);
    } else {
      store_within(out, q * m + i, smaller((q + 1) * m, 2 * words), c[q]);
    }
  }
}

void quarters(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* space,
              ProductJob& job) {
  const size_t words = node.words, m = ceil_div(words, 4), top = words - 3 * m;
  const size_t stride = quarters_stride(m);
  Vec *x = reinterpret_cast<Vec*>(space), *y = x + kGroups * stride, *z = y + kGroups * stride;
  Word *ninth = as_words(z + 2 * kGroups * stride), *work = space + quarters_work(m);

  size_t i = 0;
  for (; i + kVecWords <= top; i += kVecWords) {
    slice_quarters<true>(x, stride, a, words, m, i);
    slice_quarters<true>(y, stride, b, words, m, i);
  }
  for (; i < m; i += kVecWords) {
    slice_quarters<false>(x, stride, a, words, m, i);
    slice_quarters<false>(y, stride, b, words, m, i);
  }
  run(node.child[1], ninth, a + 3 * m, b + 3 * m, work, job);
  for (size_t g = 0; g < kGroups; ++g) {
    run(node.child[0], as_words(z + 2 * g * stride), as_words(x + g * stride),
        as_words(y + g * stride), work, job);
  }
  for (i = 0; m + i + kVecWords <= 2 * top; i += kVecWords) {
    join_quarters<true>(out, z, 2 * stride, ninth, words, m, i);
  }
  for (; i < m; i += kVecWords) join_quarters<false>(out, z, 2 * stride, ninth, words, m, i);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
