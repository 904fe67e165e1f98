// The bit-sliced Frobenius additive FFT over GF(2^32) (CCK, section 7).
//
// A polynomial of fewer than 32 * 2^l bits is determined by its values at the 2^l points
// v_(l+16) + span(v_0, ..., v_(l-1)), since their conjugates are 32 * 2^l distinct points. Those
// values, in slices, are its spectrum. Spectra add word by word, and multiply point by point.
#pragma once

#include <bit>

#include "m4_ref/word32.h"

namespace gf2ring::m4_ref {

// Products of two factors of a given length. Secret: all data. No two buffers overlap.
class Transform {
 public:
  // Each doubling of this limit would take one more constant's circuit in flash.
  static constexpr size_t kMaxFactorWords = 2048;

  constexpr explicit Transform(size_t factor_words)
      : factor_words_(factor_words),
        size_(factor_words < 32 ? 64 : std::bit_ceil(2 * factor_words)) {}

  // The number of points, and of words in a spectrum.
  constexpr size_t size() const { return size_; }

  // f has size() / 2 words. The factor is at its start, and all of it is overwritten.
  void forward(Word32* spectrum, Word32* f) const;

  // spectrum *= other, point by point.
  void multiply(Word32* spectrum, const Word32* other) const;

  // f gets the size() words of a product, or of a sum of products. The spectrum is overwritten.
  void backward(Word32* f, Word32* spectrum) const;

 private:
  size_t factor_words_, size_;
};

}  // namespace gf2ring::m4_ref
