// What elimination needs of a matrix's entries: Euclid's algorithm on two of them, and operations
// on rows. WordEntries does it in registers for r < 64, and LongEntries at any r.
#pragma once

#include <bit>
#include <vector>

#include "kernels/rows/rows.h"
#include "ring/ring.h"

namespace gf2ring {

// For polynomials a and b with a common divisor d, a matrix of determinant 1 over the ring with
//
//   u a + v b = d,   s a + t b = 0,   s = b / d,   t = a / d.
//
// Up to a power of x, d is their gcd. If a or b is a unit, d may be 1 whatever the other is.
struct Reduction {
  const Word *u, *v, *s, *t;
  bool keeps_first;  // u = t = 1 and v = 0
};

class LongEntries {
 public:
  static constexpr size_t kGroup = 1;  // rows are handled in whole groups of this many entries

  explicit LongEntries(const Ring& ring);

  size_t words() const { return ring_.words(); }
  bool is_zero(const Word* a) const;
  size_t length(const Word* a) const;  // the degree plus one

  // Zero for zero. Otherwise, the lower it is, the better a pivot the entry makes.
  size_t pivot_cost(const Word* a) const;

  // For nonzero a and b. The result lasts until the next call.
  Reduction reduce(const Word* a, const Word* b);
  // The same for b = x^r - 1, but with u and s alone.
  Reduction reduce_modulus(const Word* a);

  // out[i] = c a[i] + b[i], for `count` entries. A null b stands for zeros. out may be a or b.
  void multiply_add(Word* out, const Word* c, const Word* a, const Word* b, size_t count);

  // Divides by a divisor of x^r - 1 that leaves no remainder.
  void divide(Word* a, const Word* divisor);

 private:
  bool is_evident_unit(const Word* a) const;
  void multiply_add_in_lanes(Word* out, const Word* c, const Word* a, const Word* b, size_t count);

  const Ring& ring_;
  std::vector<Word> space_;
  Word *u_, *v_, *s_, *t_, *d_, *rest_, *products_;
};

// The contracts are those of LongEntries.
class WordEntries {
 public:
  static constexpr size_t kGroup = kMaxVecWords;

  explicit WordEntries(const Ring& ring)
      : kernels_(row_kernels_for(ring.backend())), r_(ring.r()) {}

  static constexpr size_t words() { return 1; }
  static bool is_zero(const Word* a) { return *a == 0; }
  static size_t length(const Word* a) { return std::bit_width(*a); }
  static size_t pivot_cost(const Word* a) { return length(a); }

  Reduction reduce(const Word* first, const Word* second) {
    Word a = *first, b = *second, u = 1, v = 0, s = 0, t = 1;
    if (a == 1) std::swap(s, b);
    while (b) {
      // Masks are faster than a branch here.
      const Word exchange = Word{0} - (std::countl_zero(b) > std::countl_zero(a));
      const int shift = std::abs(std::countl_zero(a) - std::countl_zero(b));
      const auto step = [=](Word& lower, Word& higher) {
        const Word difference = (lower ^ higher) & exchange;
        lower ^= difference;
        higher ^= difference ^ lower << shift;
      };
      step(a, b), step(u, s), step(v, t);
    }
    u_ = u, v_ = v, s_ = s, t_ = t;
    return {&u_, &v_, &s_, &t_, v == 0};
  }

  Reduction reduce_modulus(const Word* a) {
    const Word modulus = Word{1} << r_ | 1;
    const Reduction reduction = reduce(a, &modulus);
    if (s_ == modulus) s_ = 0;
    return reduction;
  }

  void multiply_add(Word* out, const Word* c, const Word* a, const Word* b, size_t count) const {
    kernels_.multiply_add(out, *c, a, b, count, r_);
  }

  // From the low end, since every divisor of x^r - 1 has a constant term.
  static void divide(Word* a, const Word* divisor) {
    Word rest = *a, quotient = 0;
    for (; rest; rest ^= *divisor << std::countr_zero(rest)) quotient |= rest & (0 - rest);
    *a = quotient;
  }

 private:
  const RowKernels& kernels_;
  size_t r_;
  Word u_ = 0, v_ = 0, s_ = 0, t_ = 0;
};

}  // namespace gf2ring
