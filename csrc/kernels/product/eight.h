// Four parts in eight products, which fill the lanes and leave no ninth.
//
// x is a shift by one word, and the product is c = c0 + c1 t + ... + c6 t^6 with t = x^m. Five
// products give R = c mod (t^4 + t): at 0, at 1, and three modulo t^2 + t + 1. One gives c6. Then
//
//   c = R + (t^4 + t)(c4 + c5 t + c6 t^2),
//
// and t^4 + t is x^4 + x both at x and at x + 1. So the products there give c4 and c5 by two
// divisions by 1 + x^3, which are running sums.
#pragma once

#include "base/contract.h"
#include "kernels/product/natural.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// A natural string that passes by, a vector at a time. A vector has more than three words.
struct Passing {
  Vec before = zero(), now = zero();

  GF2RING_INLINE void push(Vec next) { before.v = now.v, now.v = next.v; }

  template <size_t power>
  GF2RING_INLINE Vec times_x() const {
    return align<kVecWords - smaller(power, kVecWords)>(before, now);
  }

  // Pushes the next vector of a quotient by 1 + x^3, given that of the dividend.
  GF2RING_INLINE void push_quotient(Vec sum) {
    constexpr size_t kOthers = kVecWords - smaller(3, kVecWords);
    sum ^= align<kOthers>(now, zero());
    sum ^= align<kOthers>(zero(), sum);
    if constexpr (kVecWords > 6) sum ^= align<kVecWords - smaller(6, kVecWords)>(zero(), sum);
    push(sum);
  }
};

// Slices the eight operands, of n words each.
inline void evaluate_eight(Vec* sliced, size_t stride, const Word* a, size_t m, size_t top,
                           size_t n) {
  Passing a1, a2, a3;
  const auto step = [&](size_t i, auto part) GF2RING_INLINE_LAMBDA {
    const Vec a0 = part(a, m);
    a1.push(part(a + m, m)), a2.push(part(a + 2 * m, m)), a3.push(part(a + 3 * m, top));
    // Modulo t^2 + t + 1, the operand is u + v t.
    const Vec u = xor3(a0, a2.now, a3.now), v = a1.now ^ a2.now;
    const Vec at_x = xor3(a0, a1.times_x<1>(), a2.times_x<2>()) ^ a3.times_x<3>();
    const Vec at_next = xor3(xor3(at_x, v, a3.now), a3.times_x<1>(), a3.times_x<2>());
    Vec rows[8] = {a0, a3.now, u ^ a1.now, u, v, u ^ v, at_x, at_next};
    slice_eight(sliced + i, stride, rows);
  };
  size_t i = 0;
  for (; i + kVecWords <= top; i += kVecWords) {
    step(i, [=](const Word* p, size_t) GF2RING_INLINE_LAMBDA { return load(p + i); });
  }
  for (; i < n; i += kVecWords) {
    step(i, [=](const Word* p, size_t words)
                GF2RING_INLINE_LAMBDA { return load_within(p, i, words); });
  }
}

// Writes x c0, ..., x c6 in rows of `length` words. The factor x spares looking ahead.
inline void interpolate_eight(Word* rows, size_t length, const Vec* sliced, size_t stride) {
  Passing r0, r1, r2, r3, c6, of_x, of_both, x_c5;
  for (size_t i = 0; i < length; i += kVecWords) {
    Vec p[8];
    unslice_eight(p, sliced + i, stride);
    const Vec at_one = p[2], at_x = p[6], at_next = p[7];
    const Vec u = p[3] ^ p[4], v = p[3] ^ p[5];  // c mod (t^2 + t + 1) is u + v t
    r0.push(p[0]), c6.push(p[1]);
    r1.push(at_one ^ u), r2.push(r1.now ^ v), r3.push(xor3(at_one, r0.now, v));

    // Without R, the value at x is (1 + x^3) x (c4 + c5 x + c6 x^2), and the sum of both values
    // is (1 + x^3) x (c5 + c6).
    const Vec x_r1 = r1.times_x<1>(), x_r3 = r3.times_x<1>(), x_c6 = c6.times_x<1>();
    of_x.push_quotient(xor3(xor3(at_x, r0.now, x_r1), r2.times_x<2>(), r3.times_x<3>()));
    of_both.push_quotient(xor3(xor3(at_x, at_next, v), r3.now, x_r3) ^ r3.times_x<2>());
    x_c5.push(of_both.now ^ x_c6);
    const Vec x_c4 = xor3(of_x.now, x_c5.times_x<1>(), c6.times_x<3>());

    const auto put = [=](size_t j, Vec c)
                         GF2RING_INLINE_LAMBDA { store(rows + j * length + i, c); };
    put(0, r0.times_x<1>()), put(1, x_r1 ^ x_c4), put(2, r2.times_x<1>() ^ x_c5.now);
    put(3, x_r3 ^ x_c6), put(4, x_c4), put(5, x_c5.now), put(6, x_c6);
  }
}

void eight(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* space,
           ProductJob& job) {
  const size_t words = node.words, m = ceil_div(words, 4), top = words - 3 * m;
  const size_t n = eight_part(words), stride = quarters_stride(n);
  GF2RING_REQUIRE(kVecWords > 3 && words >= kLeastEight);
  Vec *x = as_vectors(space), *y = x + kGroups * stride, *z = y + kGroups * stride;

  evaluate_eight(x, stride, a, m, top, n);
  evaluate_eight(y, stride, b, m, top, n);
  for (size_t g = 0; g < kGroups; ++g) {
    run(node.child[0], as_words(z + 2 * g * stride), as_words(x + g * stride),
        as_words(y + g * stride), space + eight_work(n), job);
  }

  const size_t length = round_up(2 * m + 1, kVecWords);
  interpolate_eight(space, length, z, 2 * stride);
  const Word* c = space + 1;
  fill_words(out, m, [=](size_t i) { return load(c + i); });
  for (size_t j = 1; j < 7; ++j, c += length) {
    fill_words(out + j * m, m, [=](size_t i) { return load(c + m + i) ^ load(c + length + i); });
  }
  fill_words(out + 7 * m, 2 * words - 7 * m, [=](size_t i) { return load(c + m + i); });
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
