// Short products of polynomials over GF(256), one in each byte of the vectors. A multiplication
// costs little more than an addition here, so Karatsuba stops at four terms.
#pragma once

#include "kernels/bytefft/field.h"

namespace gf2ring::avx512 {
namespace {

// Calls put(i, term) once for each i < 2n - 1.
template <size_t n, class Put>
GF2RING_INLINE void multiply_terms(const Vec* a, const Vec* b, Put put) {
  if constexpr (n <= 4) {
    GF2RING_UNROLL
    for (size_t i = 0; i < 2 * n - 1; ++i) {
      const size_t first = i < n ? 0 : i - n + 1, count = smaller(i, n - 1) + 1 - first;
      const auto term = [=](size_t j)
                            GF2RING_INLINE_LAMBDA { return times(a[first + j], b[i - first - j]); };
      const Vec sum = count == 1   ? term(0)
                      : count == 2 ? term(0) ^ term(1)
                                   : xor3(term(0), term(1), term(2));
      put(i, count == 4 ? sum ^ term(3) : sum);
    }
  } else {
    // (1 + t^k)(L + t^k H) + t^k M. `shared` is the part of L + t^k H that appears twice.
    constexpr size_t k = (n + 1) / 2, l = n - k;
    Vec low[k], shared[k], high[k], a_sum[k], b_sum[k];
    multiply_terms<k>(a, b, [&](size_t i, Vec term) GF2RING_INLINE_LAMBDA {
      if (i < k) put(i, term);
      (i < k ? low[i] : shared[i - k]).v = term.v;
    });
    multiply_terms<l>(a + k, b + k, [&](size_t i, Vec term) GF2RING_INLINE_LAMBDA {
      if (i < k) shared[i].v = i + 1 < k ? (shared[i] ^ term).v : term.v;
      if (i >= k) high[i - k].v = term.v;
      if (i + 1 >= k) put(2 * k + i, term);
    });
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      a_sum[i].v = i < l ? (a[i] ^ a[k + i]).v : a[i].v;
      b_sum[i].v = i < l ? (b[i] ^ b[k + i]).v : b[i].v;
    }
    multiply_terms<k>(a_sum, b_sum, [&](size_t i, Vec term) GF2RING_INLINE_LAMBDA {
      put(k + i, i < k           ? xor3(term, shared[i], low[i])
                 : i < 2 * l - 1 ? xor3(term, shared[i - k], high[i - k])
                                 : term ^ shared[i - k]);
    });
  }
}

template <size_t n>
void leaf(const ProductNode&, Word* out, const Word* a, const Word* b, Word*, ProductJob&) {
  Vec* const __restrict terms = as_vectors(out);
  multiply_terms<n>(as_vectors(a), as_vectors(b),
                    [=](size_t i, Vec term) GF2RING_INLINE_LAMBDA { terms[i].v = term.v; });
  terms[2 * n - 1] = zero();
}

}  // namespace
}  // namespace gf2ring::avx512
