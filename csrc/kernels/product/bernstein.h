// Bernstein's five-way product (CCK, section 6): Toom-3 at 0, 1, x, x + 1 and infinity, where x is
// a shift by one bit. With z a shift by one part,
//   U = H(0) + (H(0) + H(1)) z,   V = H(x) + (H(x) + H(x + 1))(x + z),
//   H = U + H(inf)(z^4 + z) + (z^2 + z)(U + V + H(inf)(x^4 + x)) / (x^2 + x).
#pragma once

#include "base/ct.h"
#include "kernels/product/splits.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Zeroed words, with a zero vector on either side.
inline Word* guarded(Scratch& scratch, size_t words) {
  return scratch.zeroed_words(words + 3 * kVecWords) + kVecWords;
}

// out += a x^bits, for guarded strings. `words` covers the shifted a.
inline void add_shifted(Word* out, const Word* a, size_t words, unsigned bits = 0) {
  for (size_t i = 0; i < words; i += kVecWords) {
    store(out + i, load(out + i) ^ funnel_shl(load(a + i - 1), load(a + i), bits));
  }
}

// The exact division of a guarded string by x^2 + x: running sums of its bits.
inline void divide_by_x2_plus_x(Word* a, size_t words) {
  for (size_t i = 0; i < words; i += kVecWords) {
    Vec v = load_bits(a + i, 1);
    GF2RING_UNROLL
    for (unsigned s = 1; s < kWordBits; s *= 2) v ^= shl(v, s);
    store(a + i, v);
  }
  for (size_t i = 1; i < words; ++i) a[i] ^= ct::sign_mask(a[i - 1]);
}

struct BernsteinValues {
  Word *one, *x, *x_plus_one;
};

inline BernsteinValues bernstein_evaluate(Scratch& scratch, const Word* a, size_t k) {
  const BernsteinValues at{guarded(scratch, k), guarded(scratch, k), guarded(scratch, k)};
  Vec a1_below = zero(), a2_below = zero();
  for (size_t i = 0; i <= k; i += kVecWords) {
    const Vec a0 = load_within(a, i, k), a1 = load_within(a + k, i, k);
    const Vec a2 = load_within(a + 2 * k, i, k), sum = xor3(a0, a1, a2);
    const Vec shifted =
        funnel_shl(word_up(a1, a1_below), a1, 1) ^ funnel_shl(word_up(a2, a2_below), a2, 2);
    store(at.one + i, sum);
    store(at.x + i, a0 ^ shifted);
    store(at.x_plus_one + i, sum ^ shifted);
    a1_below = a1, a2_below = a2;
  }
  return at;
}

void bernstein5(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* work,
                ProductJob& job) {
  const size_t k = node.words / 3;
  Scratch scratch;
  const BernsteinValues f = bernstein_evaluate(scratch, a, k);
  const BernsteinValues g = bernstein_evaluate(scratch, b, k);
  const auto product = [&](size_t child, const Word* x, const Word* y, size_t room) {
    Word* h = guarded(scratch, room);
    run(node.child[child], h, x, y, work, job);
    return h;
  };
  Word* h = product(0, a, b, 6 * k + 2);
  Word* h_one = product(0, f.one, g.one, 2 * k);
  Word* h_infinity = product(0, a + 2 * k, b + 2 * k, 2 * k);
  Word* v = product(1, f.x, g.x, 3 * k + 2);
  Word* h_x_plus_one = product(1, f.x_plus_one, g.x_plus_one, 2 * k + 2);

  add_shifted(h_one, h, 2 * k);
  add_shifted(h + k, h_one, 2 * k);
  add_shifted(h_x_plus_one, v, 2 * k + 1);
  add_shifted(v, h_x_plus_one, 2 * k + 1, 1);
  add_shifted(v + k, h_x_plus_one, 2 * k + 1);
  add_shifted(v, h, 3 * k);
  add_shifted(v, h_infinity, 2 * k + 1, 1);
  add_shifted(v, h_infinity, 2 * k + 1, 4);
  divide_by_x2_plus_x(v, 3 * k + 1);
  add_shifted(h + k, h_infinity, 2 * k);
  add_shifted(h + 4 * k, h_infinity, 2 * k);
  add_shifted(h + k, v, 3 * k + 1);
  add_shifted(h + 2 * k, v, 3 * k + 1);
  fill_words(out, 6 * k, [=](size_t i) { return load(h + i); });
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
