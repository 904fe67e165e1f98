// Toom's splits on polynomials whose digits are vectors. x is a shift by one digit, and the product
// is c0 + c1 t + c2 t^2 + ... with t = x^k. The points are 0, 1, infinity, and some of x, x + 1 and
// their inverses. A value at an inverse is scaled, which makes it the value of the reversed parts.
//
// Every division is by a polynomial in x with a few terms, and so a running sum over the digits.
#pragma once

#include "base/contract.h"
#include "kernels/product/splits.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// The latest digits of a stream. They have names, since compilers keep an array in memory.
struct Recent {
  Vec now = zero(), ago1 = zero(), ago2 = zero(), ago3 = zero(), ago4 = zero(), ago5 = zero();
  Vec ago6 = zero();
  GF2RING_INLINE void push(Vec digit) {
    ago6.v = ago5.v, ago5.v = ago4.v, ago4.v = ago3.v, ago3.v = ago2.v, ago2.v = ago1.v;
    ago1.v = now.v, now.v = digit.v;
  }
};

enum Point { kOne, kX, kXPlusOne };

// Operands of `parts` parts of k digits, the last of which has only `top`.
template <size_t parts>
struct Split {
  size_t k, top;

  GF2RING_INLINE explicit Split(const ProductNode& node)
      : k(ceil_div(node.words / kVecWords, parts)), top(node.words / kVecWords - (parts - 1) * k) {}

  GF2RING_INLINE size_t digits_at(Point point) const { return point == kOne ? k : k + parts - 1; }

  // Horner's rule, a digit at a time.
  template <Point point, bool reversed>
  GF2RING_INLINE void evaluate(Buffer to, Operand a) const {
    const size_t k = this->k, top = this->top, count = digits_at(point);
    Recent first, second, third;  // the sums that get multiplied by the point
    const auto digit = [&](size_t i, size_t present) GF2RING_INLINE_LAMBDA {
      const auto part = [=](size_t step) GF2RING_INLINE_LAMBDA {
        const size_t j = reversed ? step : parts - 1 - step;
        return j < present ? a[j * k + i] : zero();
      };
      const auto next = [&](Recent& sum, Vec now, size_t step) GF2RING_INLINE_LAMBDA {
        sum.push(now);
        if (point == kXPlusOne) return xor3(sum.now, sum.ago1, part(step));
        return (point == kX ? sum.ago1 : sum.now) ^ part(step);
      };
      const Vec of_three = next(second, next(first, part(0), 1), 2);
      to.set(i, parts == 3 ? of_three : next(third, of_three, 3));
    };
    size_t i = 0;
    for (; i < top; ++i) digit(i, parts);
    for (; i < k; ++i) digit(i, parts - 1);
    for (; i < count; ++i) digit(i, 0);
  }

  // w = the product at a point. To stay in the cache, the two values go in `values`.
  template <Point point, bool reversed = false>
  GF2RING_INLINE void multiply_at(const ProductNode& node, Buffer w, Operand a, Operand b,
                                  Buffer values, Buffer work, ProductJob& job) const {
    const Buffer b_value = values + digits_at(point);
    evaluate<point, reversed>(values, a);
    if (needs_b(job)) evaluate<point, reversed>(b_value, b);
    run(node.child[point == kOne ? 0 : 2], w, values, b_value, work, job);
  }

  // The products at 0 and at infinity go to their places in `out`, and that at 1 from digit 2k on.
  GF2RING_INLINE void multiply_at_plain_points(const ProductNode& node, Buffer out, Operand a,
                                               Operand b, Buffer work, ProductJob& job) const {
    const size_t last = (parts - 1) * k;
    multiply_at<kOne>(node, out + 2 * k, a, b, out, work, job);
    run(node.child[0], out, a, b, work, job);
    run(node.child[1], out + 2 * last, a + last, b + last, work, job);
  }
};

// Toom-3 takes x and a fifth point. Removing c0 and c4 from the products at 1 and x leaves
// R = c1 + c2 + c3 and P = c1 + x c2 + x^2 c3. solve() takes a digit of each, and, one digit ahead,
// the products at 1 and at the fifth point, c0 and c4. It gives a digit of c1, c2 and c3.

// 1/x, whose product gives Q = x^2 c1 + x c2 + c3. Then
// S = c1 + c3 = (P + Q) / (1 + x^2), c2 = R + S and c1 = P + x c2 + x^2 c3.
struct InverseOfX {
  static constexpr Point kPoint = kX;
  static constexpr bool kReversed = true;
  GF2RING_INLINE void solve(Vec p, Vec r, Vec, Vec w, const Recent& c0, const Recent& c4) {
    s.push(xor3(p, xor3(w, c4.now, c0.ago4), s.ago1));
    c1 = xor3(p, c2, c3.ago1);
    c2 = r ^ s.now;
    c3.push(c1 ^ s.now);
  }
  Vec c1 = zero(), c2 = zero();
  Recent c3, s;
};

// x + 1, which RV take. The products at 0, 1, x and x + 1 add up to (x + x^2) c3. Then
// P + R = (1 + x) c2 + (1 + x^2) c3, and c1 = R + c2 + c3.
struct XPlusOne {
  static constexpr Point kPoint = kXPlusOne;
  static constexpr bool kReversed = false;
  GF2RING_INLINE void solve(Vec p, Vec r, Vec next_one, Vec w, const Recent&, const Recent& c4) {
    c3.push(xor3(xor3(p, c4.ago4, w), next_one, c3.now));
    c2 = xor3(xor3(c2, p, r), c3.now, c3.ago2);
    c1 = xor3(r, c2, c3.now);
  }
  Vec c1 = zero(), c2 = zero();
  Recent c3;
};

template <class Fifth>
void toom3(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space,
           ProductJob& job) {
  const Split<3> split(node);
  const size_t k = split.k, top = split.top;
  GF2RING_REQUIRE(2 * top >= k);
  const Operand a{x}, b{y};
  const Buffer out{product}, w_one = out + 2 * k, w_infinity = out + 4 * k;
  const Buffer w_x{space}, w_fifth = w_x + (2 * k + 4), work = w_fifth + (2 * k + 4);
  if (node.words >= kPollWords) poll_interrupt();

  split.multiply_at<kX>(node, w_x, a, b, out, work, job);
  split.multiply_at<Fifth::kPoint, Fifth::kReversed>(node, w_fifth, a, b, out, work, job);
  split.multiply_at_plain_points(node, out, a, b, work, job);

  Fifth point;
  Recent c0, c4;
  Recent one;
  const auto take = [&](size_t i) GF2RING_INLINE_LAMBDA {
    c0.push(i < 2 * k ? out[i] : zero());
    c4.push(i < 2 * top ? w_infinity[i] : zero());
    one.push(i < 2 * k ? w_one[i] : zero());
  };
  const auto interpolate = [&](size_t i) GF2RING_INLINE_LAMBDA {
    take(i + 1);
    const Vec p = xor3(w_x[i + 1], c0.now, c4.ago4), r = xor3(one.ago1, c0.ago1, c4.ago1);
    point.solve(p, r, one.now, w_fifth[i + 1], c0, c4);
  };
  take(0);
  // The low halves of c1 and c3 wait until what lies in their places has been read.
  for (size_t i = 0; i < k; ++i) {
    interpolate(i);
    w_x.set(i, point.c1);
    w_one.set(i, point.c2);
    w_fifth.set(i, point.c3.now);
  }
  for (size_t i = 0; i < k; ++i) {
    interpolate(k + i);
    out.set(k + i, c0.ago1 ^ w_x[i]);
    w_one.set(i, w_one[i] ^ point.c1);
    w_one.set(k + i, point.c2 ^ w_fifth[i]);
    w_infinity.set(i, w_infinity[i] ^ point.c3.now);
  }
}

// Solves A = (1 + x^2) u + x v and B = x^2 u + (1 + x) v, a digit at a time: u + v = A + B, and
// (1 + x + x^2) u = A + x (A + B).
struct PairSolver {
  Recent u, v, sum;
  GF2RING_INLINE void solve(Vec a, Vec b) {
    sum.push(a ^ b);
    u.push(xor3(a ^ sum.ago1, u.ago1, u.now));
    v.push(sum.now ^ u.now);
  }
};

// Toom-4 at p = x and p = x + 1, and at their inverses. Removing c0 and c6 leaves
//   P(p) = c1 + c2 p + c3 p^2 + c4 p^3 + c5 p^4,   and Q(p), the same with c1 to c5 reversed.
// With S1 = c1 + c5 and S2 = c2 + c4,
//   (P + Q) / (1 + p^2) = (1 + p^2) S1 + p S2,
//   (P + c3 p^2 + S2 p^3 + S1 p^4) / (1 + p^2) = (1 + p^2) c1 + p c2.
// So a PairSolver gives S1 and S2, the product at 1 then c3, and another solver c1 and c2.
void toom4(const ProductNode& node, Word* product, const Word* x, const Word* y, Word* space,
           ProductJob& job) {
  const Split<4> split(node);
  const size_t k = split.k, top = split.top, length = 2 * k + 6;
  GF2RING_REQUIRE(2 * top >= k);
  const Operand a{x}, b{y};
  const Buffer out{product}, w_one = out + 2 * k, w_infinity = out + 6 * k;
  // z stands for x + 1.
  const Buffer px{space}, qx = px + length, pz = qx + length, qz = pz + length, work = qz + length;
  if (node.words >= kPollWords) poll_interrupt();

  split.multiply_at<kX>(node, px, a, b, out, work, job);
  split.multiply_at<kX, true>(node, qx, a, b, out, work, job);
  split.multiply_at<kXPlusOne>(node, pz, a, b, out, work, job);
  split.multiply_at<kXPlusOne, true>(node, qz, a, b, out, work, job);
  split.multiply_at_plain_points(node, out, a, b, work, job);

  // Leaves x P(x), x (P + Q)(x), P(z), (P + Q)(z) and c1 + ... + c5.
  Recent c0, c6;
  Vec p = zero(), q = zero();
  for (size_t i = 0; i < 2 * k + 4; ++i) {
    c0.push(i < 2 * k ? out[i] : zero());
    c6.push(i < 2 * top ? w_infinity[i] : zero());
    const Vec at_x = xor3(px[i], c0.now, c6.ago6), ends = c0.now ^ c6.now;
    px.set(i, at_x);
    qx.set(i, at_x ^ xor3(qx[i], c6.now, c0.ago6));
    p = xor3(p, xor3(pz[i], ends, c6.ago2), c6.ago4 ^ c6.ago6);
    q = xor3(q, xor3(qz[i], ends, c0.ago2), c0.ago4 ^ c0.ago6);
    pz.set(i, p);
    qz.set(i, p ^ q);
    if (i < 2 * k) w_one.set(i, w_one[i] ^ ends);
  }

  // Dividing by 1 + z^2 = x^2 reads two digits ahead, so `lower` runs two digits behind.
  PairSolver sums, lower;
  Recent c3, of_sums, of_lower;  // the last two are the left sides at x
  const auto interpolate = [&](size_t i) GF2RING_INLINE_LAMBDA {
    const Recent &s1 = sums.u, &s2 = sums.v;
    of_sums.push(qx[i + 1] ^ of_sums.ago1);
    sums.solve(of_sums.now, qz[i + 2]);
    c3.push(i < 2 * k ? w_one[i] ^ sums.sum.now : zero());
    of_lower.push(xor3(xor3(px[i + 1], c3.ago2, s2.ago3), s1.ago4, of_lower.ago1));
    const Vec at_z =
        xor3(xor3(pz[i], c3.now, c3.ago2), xor3(s2.ago1, s2.ago2, s2.ago3), sums.sum.now ^ s1.ago4);
    lower.solve(of_lower.ago2, at_z);
  };
  interpolate(0);
  interpolate(1);
  // Low halves wait where the digits have been read. The high half of c_j joins the low
  // half of c_(j+1).
  for (size_t i = 0; i < k; ++i) {
    interpolate(i + 2);
    out.set(k + i, out[k + i] ^ lower.u.now);
    w_one.set(i, lower.v.now);
    px.set(i, c3.ago2);
    out.set(4 * k + i, sums.v.ago2 ^ lower.v.now);
    out.set(5 * k + i, sums.u.ago2 ^ lower.u.now);
  }
  for (size_t i = 0; i < k; ++i) {
    interpolate(k + i + 2);
    const auto add = [=](size_t part, Vec digit) GF2RING_INLINE_LAMBDA {
      out.set(part * k + i, out[part * k + i] ^ digit);
    };
    add(2, lower.u.now);
    out.set(3 * k + i, px[i] ^ lower.v.now);
    add(4, c3.ago2);
    add(5, sums.v.ago2 ^ lower.v.now);
    add(6, sums.u.ago2 ^ lower.u.now);
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
