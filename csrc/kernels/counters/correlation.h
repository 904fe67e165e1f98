// Cyclic correlations and products of dense elements, over the integers. Constant time.
#pragma once

#include "base/backend.h"

namespace gf2ring {

constexpr uint32_t kSmallPrime = 3 * 4096 + 1;
constexpr size_t kLeafTerms = 32;  // the transform stops at polynomials of this length

// Every coefficient of a product lies at most r / 2 above max(0, |a| + |b| - r). So up to this r,
// its residues modulo 2 and modulo the prime determine it.
constexpr size_t kMaxConvolutionR = 4 * kSmallPrime - 1;

static constexpr size_t convolution_terms(size_t r) {
  return larger(size_t{1} << bit_length(2 * r - 2), 2 * kLeafTerms);
}

struct CorrelationKernels {
  // out[j] = the number of i with a[i] = b[i + j] = 1, for j < r. Quadratic.
  void (*correlate)(int64_t* out, const Word* a, const Word* b, size_t r);
  // out[j] = the sum over i of a[i] b[(j - i) mod r], given the product of a and b in the ring, and
  // that lower bound. By a number-theoretic transform on 16-bit numbers. The elements are padded
  // and aligned as in kernels/rotation/rotation.h.
  void (*convolve)(int64_t* out, const Word* a, const Word* b, const Word* product, size_t r,
                   uint32_t least);
  // Predicted times: of `correlate` for each j and word, and of `convolve` for each term.
  double word_cost, term_cost;
};
GF2RING_KERNEL_TABLE(CorrelationKernels, correlation_kernels)

struct LongCorrelationKernels {
  // The same sums as CorrelationKernels::convolve, of plain elements, up to r = 2^22.
  void (*convolve)(int64_t* out, const Word* a, const Word* b, size_t r);
  double (*cost)(size_t r);  // its predicted time
};
GF2RING_KERNEL_TABLE(LongCorrelationKernels, long_correlation_kernels)

}  // namespace gf2ring
