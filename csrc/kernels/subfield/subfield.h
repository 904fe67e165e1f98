// The two bases of the palindromes. docs/inverse.md derives them.
//
// For r = 2n + 1, a palindrome of even weight is the sum of f_i e_i over i < n, where
// e_i = x^(i + 1/2) + x^-(i + 1/2). The f_i, its *half*, are its top n coefficients.
// With s = e_0 and y = s^2 = x + 1/x, it is also s F(y) for an F of degree below n: its *powers*.
#pragma once

#include "base/backend.h"

namespace gf2ring {

constexpr size_t kSubfieldBlock = 4;  // vectors

// Halves and powers are aligned, and padded with zeros, to whole vectors, and have room for whole
// blocks. All is constant-time.
struct SubfieldKernels {
  // Between palindromes of odd weight and halves, by adding the element of all ones.
  void (*halve)(Word* half, const Word* palindrome, size_t r);
  void (*unhalve)(Word* palindrome, const Word* half, size_t r);
  // The buffers may be the same.
  void (*to_powers)(Word* powers, const Word* half, size_t n);
  // The half of y P(y), for P a product of two powers. Uses up `product`, which has room for
  // kMaxVecWords words before it and three times that after.
  void (*from_product)(Word* half, Word* product, size_t n);
  double cost_per_bit;  // of to_powers
};
GF2RING_KERNEL_TABLE(SubfieldKernels, subfield_kernels)

}  // namespace gf2ring
