// A small subfield of the palindromes, in which an inverse takes a few words. docs/inverse.md
// derives it, and kernels/subfield/subfield.h says what a half is.
#pragma once

#include <vector>

#include "ring/ksquare/network.h"

namespace gf2ring {

// GF(2^s), for a prime r with 2 primitive and an s that divides (r - 1) / 2.
class SmallField {
 public:
  static constexpr size_t kMaxDegree = 255;

  SmallField(Backend backend, size_t r, size_t s);

  // Inverts a half that lies in the subfield. Zero gives some half. out may be the same buffer.
  // Constant time.
  void invert(Word* out, const Word* half) const;

  size_t bytes() const;
  static double cost(Backend backend, size_t r, size_t s);

 private:
  static constexpr size_t kMaxWords = words_for(kMaxDegree + 1);

  SmallField(Backend backend, size_t s, std::vector<uint32_t> places);
  template <size_t words>
  void invert_in(Word* out, const Word* half) const;

  size_t s_, n_;
  std::vector<uint32_t> places_;  // where a half holds the coefficient of x^(2^j), for j < s
  // Polynomials are in the first period, and reversed, as division steps take them.
  Word modulus_[kMaxWords] = {};
  std::vector<Word> to_polynomial_;  // a row of kMaxWords for each period
  std::vector<Word> to_periods_;     // a row of kMaxWords + 1 for each term, repeated to fill it
  Network spread_;                   // from the order of x^(2^j) to that of a half
};

}  // namespace gf2ring
