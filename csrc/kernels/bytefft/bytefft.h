// Products by an additive FFT over GF(256), for CPUs that multiply bytes in that field.
// docs/product.md derives it.
//
// An operand is a table of 16-bit digits, with m *columns* and a *row* for each power of z = x^(16
// m). Each column is evaluated at all 256 values of z, in four images of its digits in GF(256).
// That makes 16 vectors a column, and leaves 16 products of m vectors each, byte by byte.
#pragma once

#include "kernels/product/product.h"

namespace gf2ring {

constexpr size_t kMaxByteLeaf = 16;  // vectors
constexpr size_t kLeastColumns = 2;

// A transform of m columns holds the product of two operands of 32 m words. Up to 4 m more words
// are allowed: the top of the product then wraps around, and a child computes it.
constexpr size_t kColumnWords = 32, kMostColumnWords = 36;
static constexpr size_t bytefft_top_words(size_t words, size_t m) {
  return words > kColumnWords * m ? 2 * (words - kColumnWords * m) : 0;
}

// In words. Odd strides keep the 16 vectors of a column in different sets of the cache.
static constexpr size_t bytefft_work(size_t m) { return 17 * (2 * m + 1) * kMaxVecWords; }
static constexpr size_t bytefft_tape(size_t m) { return 16 * (m | 1) * kMaxVecWords; }

// Null where the backend has no such instructions.
struct ByteFftKernels {
  // Takes operands in the natural layout. Child 0 is a product of m vectors over GF(256). Child 1
  // multiplies the top bytefft_top_words() words, if any. Needs bytefft_work(m) words of scratch.
  ProductKernel multiply;
  // Over GF(256), in straight-line code. The splits of ProductKernels make longer ones of them.
  ProductKernel leaf[kMaxByteLeaf + 1];
};
GF2RING_KERNEL_TABLE(ByteFftKernels, bytefft_kernels)

}  // namespace gf2ring
