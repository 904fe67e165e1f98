// The decoder's counters: bit-sliced sums of rotations, by Boyar and Peralta's full adders (CCK,
// section 5). A plane holds one bit of each of the r counters.
#pragma once

#include "m4_ref/rotator.h"

namespace gf2ring::m4_ref {

class Counters {
 public:
  static constexpr size_t memory_words(size_t r, size_t d) {
    return larger(planes_needed(d), planes_of(d) + 1) * Rotator::output_words(r);
  }

  // For sums of d >= 1 rotations, in memory_words(r, d) words at `memory`.
  Counters(size_t r, size_t d, Word32* memory)
      : r_(r), d_(d), plane_words_(Rotator::output_words(r)), planes_(memory) {}

  // Counter j becomes the sum of s[(j + p) mod r] over the d secret positions p of `support`,
  // where s is the rotator's element.
  void count(const Rotator& rotator, const Word32* support) const {
    sum(planes_, rotator, support, d_);
  }

  // Coefficient j of the element says whether counter j has reached the secret threshold.
  void at_least(Word* element, Word32 threshold) const;

 private:
  // n terms are split into a first sum of 2^k - 1 terms, a second sum, and a carry into their
  // adder.
  static constexpr size_t first_terms(size_t n) { return std::bit_floor(n) - 1; }
  static constexpr size_t second_terms(size_t n) { return n - std::bit_floor(n); }
  static constexpr size_t planes_of(size_t n) { return std::bit_width(n); }

  // The deepest that the stack of partial sums gets.
  static constexpr size_t planes_needed(size_t n) {
    if (n < 2) return n;
    const size_t n1 = first_terms(n), n2 = second_terms(n);
    return larger(planes_needed(n1), planes_of(n1) + larger(planes_needed(n2), planes_of(n2) + 1));
  }

  void sum(Word32* planes, const Rotator& rotator, const Word32* support, size_t n) const;

  size_t r_, d_, plane_words_;
  Word32* planes_;
};

}  // namespace gf2ring::m4_ref
