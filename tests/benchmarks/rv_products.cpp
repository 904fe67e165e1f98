// RV's products: their trees of Karatsuba and Toom-3, over each of their 512-bit leaves.
//
// The splits by Karatsuba are the library's, which are the same sums as RV's with fewer
// loads. Their Toom-3 with x a shift by a word is written here.
#include <deque>
#include <vector>

#include "kernels/product/natural.h"
#include "rv_leaves.h"

namespace gf2ring::avx512 {
namespace {

// Karatsuba down to the leaves, in straight-line code, for a power of two.
template <Kernel leaf, size_t n>
GF2RING_INLINE void unrolled(Vec* c, const Vec* a, const Vec* b) {
  if constexpr (n == 1) {
    const Halves p = leaf(a[0], b[0]);
    c[0].v = p.low.v, c[1].v = p.high.v;
  } else {
    constexpr size_t k = n / 2;
    Vec a_sum[k], b_sum[k], middle[n];
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i)
      a_sum[i].v = (a[i] ^ a[k + i]).v, b_sum[i].v = (b[i] ^ b[k + i]).v;
    unrolled<leaf, k>(c, a, b);
    unrolled<leaf, k>(c + n, a + k, b + k);
    unrolled<leaf, k>(middle, a_sum, b_sum);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      karatsuba_digit(c[i], c[k + i], c[n + i], c[n + k + i], middle[i], middle[k + i]);
    }
  }
}

constexpr size_t kUnrolled = 4;

template <Kernel leaf>
GF2RING_FLATTEN void four_vectors(const ProductNode&, Word* out, const Word* a, const Word* b,
                                  Word*, ProductJob&) {
  Vec x[kUnrolled], y[kUnrolled], product[2 * kUnrolled];
  GF2RING_UNROLL
  for (size_t i = 0; i < kUnrolled; ++i) x[i].v = Operand{a}[i].v, y[i].v = Operand{b}[i].v;
  unrolled<leaf, kUnrolled>(product, x, y);
  GF2RING_UNROLL
  for (size_t i = 0; i < 2 * kUnrolled; ++i) Buffer{out}.set(i, product[i]);
}

// Divides a string by 1 + x, for x a shift by a word, a vector at a time.
struct RunningSum {
  Vec carry = zero();
  GF2RING_INLINE Vec next(Vec a) {
    a ^= align<7>(zero(), a);
    a ^= align<6>(zero(), a);
    a = xor3(a, align<4>(zero(), a), carry);
    carry.v = _mm512_permutexvar_epi64(broadcast(7).v, a.v);
    return a;
  }
};

// At 0, 1, x, x + 1 and infinity. The parts are two words shorter than the child's operands.
void toom3_by_words(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* space,
                    ProductJob& job) {
  const size_t n = node.child[0]->words, t = n - 2, row = 2 * n + kVecWords;
  Word *const values = space, *const products = values + 10 * n, *const work = products + 5 * row;
  for (size_t side = 0; side < 2; ++side) {
    const Word* const from = side ? b : a;
    Vec a1_below = zero(), a2_below = zero();
    for (size_t i = 0; i < n; i += kVecWords) {
      const Vec a0 = load_within(from, i, t), a1 = load_within(from + t, i, t);
      const Vec a2 = load_within(from + 2 * t, i, t);
      const Vec at_x = xor3(a0, align<7>(a1_below, a1), align<6>(a2_below, a2));
      const Vec at[] = {a0, xor3(a0, a1, a2), at_x, xor3(at_x, a1, a2), a2};
      GF2RING_UNROLL
      for (size_t p = 0; p < 5; ++p) store(values + (2 * p + side) * n + i, at[p]);
      a1_below = a1, a2_below = a2;
    }
  }
  for (size_t p = 0; p < 5; ++p) {
    run(node.child[0], products + p * row, values + 2 * p * n, values + (2 * p + 1) * n, work, job);
    store(products + p * row + 2 * n, zero());
  }

  // As in XPlusOne of kernels/product/toom.h. c1, c2 and c3 replace the three middle products.
  Word *const c0 = products, *const w1 = c0 + row, *const wx = w1 + row, *const wy = wx + row;
  const Word* const c4 = wy + row;
  RunningSum third, second;
  Vec c3_below = zero(), c4_below = zero();
  for (size_t i = 0; i < 2 * n; i += kVecWords) {
    const Vec ends = load(c0 + i + 1) ^ load(wx + i + 1), top = load(c4 + i);
    const Vec c3 = third.next(xor3(ends, load(w1 + i + 1), load(wy + i + 1)));
    const Vec r = xor3(load(w1 + i), load(c0 + i), top);
    const Vec c2 =
        xor3(second.next(xor3(ends, align<5>(c4_below, top), r)), c3, word_up(c3, c3_below));
    store(w1 + i, xor3(r, c2, c3)), store(wx + i, c2), store(wy + i, c3);
    c3_below = c3, c4_below = top;
  }
  fill_words(out, t, [=](size_t i) { return load(c0 + i); });
  for (size_t p = 1; p < 5; ++p) {
    const Word* const c = products + p * row;
    fill_words(out + p * t, t, [=](size_t i) { return load(c + i) ^ load(c - row + t + i); });
  }
  fill_words(out + 5 * t, t, [=](size_t i) { return load(c4 + t + i); });
}

constexpr ProductKernel kLeaves[] = {
    four_vectors<mul512>,
    four_vectors<karatsuba_over_schoolbook<true>>,
    four_vectors<karatsuba_over_schoolbook<false>>,
    four_vectors<sb512>,
};

// A split for each letter, from the leaves up: Karatsuba in 2, 3, 4 or 5 parts, or Toom-3 (t).
void grow(std::deque<ProductNode>& tree, const char* splits) {
  for (; *splits; ++splits) {
    const ProductNode* const part = &tree.back();
    const size_t n = part->words;
    if (*splits == '2') tree.push_back({karatsuba, 2 * n, {part, part}});
    if (*splits == '3') tree.push_back({karatsuba_parts<3>, 3 * n, {part}});
    if (*splits == '4') tree.push_back({karatsuba4, 4 * n, {part}});
    if (*splits == '5') tree.push_back({karatsuba_parts<5>, 5 * n, {part}});
    if (*splits == 't') tree.push_back({toom3_by_words, 3 * (n - 2), {part}});
  }
}

}  // namespace

// Computes out = a * b modulo x^r - 1, `times` times. Schoolbook adds the words past the tree's.
extern "C" void rv_product(size_t times, Word* out, const Word* a, const Word* b, size_t r,
                           size_t leaf, const char* splits) {
  std::deque<ProductNode> tree{{kLeaves[leaf], kUnrolled * kVecWords, {}}};
  grow(tree, splits);
  const size_t words = words_for(r);
  if (words > tree.back().words) tree.push_back({extended, words, {&tree.back()}});

  const size_t n = ceil_div(tree.back().words, kVecWords) + 2;
  static std::vector<Vec> buffer;
  buffer.resize(larger(buffer.size(), 24 * n));
  Vec *const x = buffer.data(), *const y = x + n;
  Word* const product = as_words(y + n);
  copy_padded(x, n, a, words);
  copy_padded(y, n, b, words);
  for (ProductJob job; times > 0; --times) {
    run(&tree.back(), product, as_words(x), as_words(y), product + 2 * n * kVecWords, job);
    fill_element(out, r, [=](size_t i) { return load(product + i) ^ load_bits(product + i, r); });
  }
}

}  // namespace gf2ring::avx512
