// Products and inverses in GF(2)[x]/(x^r - 1), by the Frobenius additive FFT.
//
// All data is secret, and an output may be one of the inputs.
#pragma once

#include "m4_ref/fafft.h"

namespace gf2ring::m4_ref {

class Multiplier {
 public:
  static constexpr size_t kMaxR = 32 * Transform::kMaxFactorWords;

  static constexpr size_t spectrum_words(size_t r) { return Transform(words32_for(r)).size(); }
  static constexpr size_t memory_words(size_t r) { return 3 * spectrum_words(r); }

  // The memory_words(r) words at `memory` hold nothing from one call to the next.
  Multiplier(size_t r, Word32* memory)
      : r_(r),
        fft_(words32_for(r)),
        plain_(memory),
        left_(plain_ + fft_.size()),
        right_(left_ + fft_.size()) {}

  void multiply(Word* out, const Word* a, const Word* b) const;

  // Keep a factor as its spectrum, which saves a third of each later product (CCK, section 8.2).
  void transform(Word32* spectrum, const Word* a) const;

  // sum += a0 * b0 + a1 * b1 from the spectra of b0 and b1, with one backward transform for both.
  // A null a1 stands for zero.
  void add_products(Word* sum, const Word* a0, const Word32* b0, const Word* a1,
                    const Word32* b1) const;

  // out = a^(2^(r-1) - 2), the inverse of a unit when r is an odd prime. out must not be a.
  void invert(Word* out, const Word* a) const;

 private:
  size_t element_bytes() const { return words_for(r_) * sizeof(Word); }
  void ksquare(Word32* out, const Word* a, Word32 step) const;
  void product_spectrum(Word32* out, const Word* a, const Word32* b) const;
  void restore(Word* out, const Word* addend = nullptr) const;

  size_t r_;
  Transform fft_;
  Word32 *plain_, *left_, *right_;
};

}  // namespace gf2ring::m4_ref
