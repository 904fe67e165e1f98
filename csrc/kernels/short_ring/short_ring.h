// Batches of short elements, with one element in each lane of a vector. All is constant-time.
#pragma once

#include "base/backend.h"

namespace gf2ring {

constexpr size_t kMaxBezoutR = 2 * kWordBits;

// Each buffer holds `count` consecutive elements of at most `max_words` words. An output may be the
// same buffer as an input, except in matmul. Unless it says otherwise, a kernel does to each
// element what the function of its name in ring/algebra/batch.h does.
struct ShortRingKernels {
  size_t max_words;
  void (*mul)(Word* out, const Word* a, const Word* b, size_t count, size_t r);
  void (*square)(Word* out, const Word* a, size_t count, size_t r, size_t k);
  void (*shift)(Word* out, const Word* a, size_t count, size_t r, size_t k);
  void (*conjugate)(Word* out, const Word* a, size_t count, size_t r);
  void (*substitute)(Word* out, const Word* a, size_t count, size_t r, size_t k);
  // gcd(f, g), where f divides x^r - 1. In f and in the result, zero stands for x^r - 1.
  void (*gcd)(Word* out, const Word* f, const Word* g, size_t count, size_t r);
  // The same up to r = kMaxBezoutR, in place of f. It also writes u and v with u f + v g = the gcd.
  void (*bezout)(Word* f, Word* u, Word* v, const Word* g, size_t count, size_t r);
  // Divides plain polynomials, for divisors that are not zero. With a null a, the dividend is
  // x^r - 1 and b divides it, both in the sense of gcd, and no remainder is written.
  void (*divide)(Word* quotient, Word* remainder, const Word* a, const Word* b, size_t count,
                 size_t r);
  // Writes the r sums of each correlation as bytes, modulo 256, into a separate buffer.
  void (*correlate)(uint8_t* out, const Word* a, const Word* b, size_t count, size_t r);
  // These write one word for each element: its weight, and its degree, which is -1 for zero.
  void (*weight)(Word* out, const Word* a, size_t count, size_t r);
  void (*degree)(Word* out, const Word* a, size_t count, size_t r);
  // The product of a rows x inner matrix and an inner x columns matrix, all stored row by row.
  void (*matmul)(Word* out, const Word* a, const Word* b, size_t rows, size_t inner, size_t columns,
                 size_t r);
};
GF2RING_KERNEL_TABLE(ShortRingKernels, short_ring_kernels)

}  // namespace gf2ring
