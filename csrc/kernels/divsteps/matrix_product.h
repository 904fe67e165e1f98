// Karatsuba's product, and its transpose, for polynomials whose coefficients are 2 x 2 matrices.
// The eight scalar products of a matrix product share every addition and fill a vector.
#pragma once

#include "base/interrupt.h"
#include "kernels/divsteps/matrix_limb.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Temporary coefficients, cut from one buffer. A copy releases what it took when it ends.
struct Workspace {
  WideMatrix* top;  // the largest of the three types

  template <class T>
  T* take(size_t count) {
    T* taken = reinterpret_cast<T*>(top);
    top += count;
    return taken;
  }
};

// The coefficients that a product of length n takes from its Workspace: 4 ceil(n / 2) at the
// first level, and so on down.
constexpr size_t product_space(size_t n) { return 4 * (n + bit_length(n)); }

// Each kind of product is a struct with step(), which makes it from three of half the length by
// calling half(c, a, b) for ceil(n / 2) and rest(c, a, b) for floor(n / 2). Its temporaries are
// h Lefts, kRights h Rights and kWides h WideMatrices, for h = ceil(n / 2).

// c[k] = the sum of a[i] b[k - i], for n coefficients of a and of b, and 2n - 1 of c.
struct Convolution {
  static constexpr size_t kRights = 1, kWides = 2;

  template <class Half, class Rest>
  static GF2RING_INLINE void step(WideMatrix* c, const Left* a, const Right* b, size_t n,
                                  Left* a_sum, Right* b_sum, WideMatrix* middle, Half half,
                                  Rest rest) {
    const size_t h = ceil_div(n, 2), end = 2 * n - 1;
    for (size_t i = 0; i < n - h; ++i) {
      a_sum[i] = a[i] ^ a[h + i];
      b_sum[i] = b[i] ^ b[h + i];
    }
    if (n % 2) {
      a_sum[h - 1] = a[h - 1];
      b_sum[h - 1] = b[h - 1];
    }
    half(middle, a_sum, b_sum);
    half(c, a, b);
    rest(c + 2 * h, a + h, b + h);
    for (size_t i = 0; i + 1 < h; ++i) {
      const WideMatrix shared = c[h + i] ^ c[2 * h + i];
      const WideMatrix upper = shared ^ middle[h + i];
      c[h + i] = shared ^ c[i] ^ middle[i];
      c[2 * h + i] = 3 * h + i < end ? upper ^ c[3 * h + i] : upper;
    }
    const WideMatrix last = c[h - 1] ^ middle[h - 1];
    c[2 * h - 1] = 3 * h - 1 < end ? last ^ c[3 * h - 1] : last;
  }
};

// c[k] = the sum of a[i] b[k + i], for n coefficients of a and of c, and 2n - 1 of b.
// With a reversed this is the middle of a product, at the cost of a product of length n.
struct Correlation {
  static constexpr size_t kRights = 2, kWides = 1;

  template <class Half, class Rest>
  static GF2RING_INLINE void step(WideMatrix* c, const Left* a, const Right* b, size_t n,
                                  Left* a_sum, Right* b_sum, WideMatrix* shared, Half half,
                                  Rest rest) {
    const size_t h = ceil_div(n, 2), l = n - h;
    for (size_t i = 0; i < l; ++i) a_sum[i] = a[i] ^ a[h + i];
    if (n % 2) a_sum[l] = a[l];
    half(shared, a_sum, b + h);
    for (size_t i = 0; i < 2 * h - 1; ++i) b_sum[i] = b[i] ^ b[h + i];
    half(c, a, b_sum);
    for (size_t i = 0; i < 2 * l - 1; ++i) b_sum[i] = b[h + i] ^ b[2 * h + i];
    rest(c + h, a + h, b_sum);
    for (size_t i = 0; i < l; ++i) {
      c[i] = c[i] ^ shared[i];
      c[h + i] = c[h + i] ^ shared[i];
    }
    if (n % 2) c[l] = c[l] ^ shared[l];
  }
};

// A product of a fixed length, for the compiler to keep in registers.
template <class Kind, size_t n>
struct Unrolled {
  GF2RING_INLINE void operator()(WideMatrix* c, const Left* a, const Right* b) const {
    if constexpr (n == 1) {
      c[0] = a[0] * b[0];
    } else {
      constexpr size_t h = ceil_div(n, 2);
      Left lefts[h];
      Right rights[Kind::kRights * h];
      WideMatrix wides[Kind::kWides * h];
      Kind::step(c, a, b, n, lefts, rights, wides, Unrolled<Kind, h>{}, Unrolled<Kind, n / 2>{});
    }
  }
};

template <class Kind, size_t most = kUnrolledLimbs>
GF2RING_INLINE void short_product(WideMatrix* __restrict c, const Left* __restrict a,
                                  const Right* __restrict b, size_t n) {
  if constexpr (most > 1) {
    if (n < most) return short_product<Kind, most - 1>(c, a, b, n);
  }
  Unrolled<Kind, most>{}(c, a, b);
}

template <class Kind>
GF2RING_NOINLINE void matrix_product(WideMatrix* __restrict c, const Left* __restrict a,
                                     const Right* __restrict b, size_t n, Workspace space) {
  if (n <= kUnrolledLimbs) return short_product<Kind>(c, a, b, n);
  if (n >= 256) poll_interrupt();
  const size_t h = ceil_div(n, 2);
  Left* lefts = space.take<Left>(h);
  Right* rights = space.take<Right>(Kind::kRights * h);
  WideMatrix* wides = space.take<WideMatrix>(Kind::kWides * h);
  const auto of_length = [space](size_t length) {
    return [=](WideMatrix* z, const Left* x, const Right* y) {
      matrix_product<Kind>(z, x, y, length, space);
    };
  };
  Kind::step(c, a, b, n, lefts, rights, wides, of_length(h), of_length(n - h));
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
