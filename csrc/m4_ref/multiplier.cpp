#include "m4_ref/multiplier.h"

namespace gf2ring::m4_ref {

void Multiplier::transform(Word32* spectrum, const Word* a) const {
  memcpy(plain_, a, element_bytes());
  fft_.forward(spectrum, plain_);
}

// out = addend + the product whose spectrum is left_, modulo x^r - 1. The addend may be null.
void Multiplier::restore(Word* out, const Word* addend) const {
  const size_t n = words32_for(r_), bits = r_ % 32;
  fft_.backward(plain_, left_);
  if (addend) {
    memcpy(left_, addend, element_bytes());
  } else {
    memset(left_, 0, element_bytes());
  }
  const Word32* const high = plain_ + r_ / 32;
  for (size_t i = 0; i < n; ++i) {
    left_[i] ^= plain_[i] ^ high[i] >> bits;
    if (bits) left_[i] ^= high[i + 1] << (32 - bits);
  }
  store_element(out, left_, r_);
}

void Multiplier::product_spectrum(Word32* out, const Word* a, const Word32* b) const {
  transform(out, a);
  fft_.multiply(out, b);
}

void Multiplier::multiply(Word* out, const Word* a, const Word* b) const {
  transform(right_, b);
  product_spectrum(left_, a, right_);
  restore(out);
}

void Multiplier::add_products(Word* sum, const Word* a0, const Word32* b0, const Word* a1,
                              const Word32* b1) const {
  product_spectrum(left_, a0, b0);
  if (a1) {
    product_spectrum(right_, a1, b1);
    for (size_t i = 0; i < fft_.size(); ++i) left_[i] ^= right_[i];
  }
  restore(sum, sum);
}

// out = a^(2^k), where step = 2^-k mod r: its coefficient j is a's coefficient j * step mod r.
void Multiplier::ksquare(Word32* out, const Word* a, Word32 step) const {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(a);
  const size_t n = words32_for(r_);
  const auto r = int32_t(r_), back = int32_t(r_ - step);
  int32_t source = 0;
  for (size_t i = 0; i < n; ++i) {
    Word32 word = 0;
    GF2RING_M4_UNROLL(32)
    for (size_t j = 0; j < 32; ++j) {
      word |= Word32(bytes[source >> 3] >> (source & 7) & 1) << j;
      source -= back;
      source += r & source >> 31;
    }
    out[i] = word;
  }
  out[n - 1] &= ~Word32{0} >> (0 - r_) % 32;
}

// Itoh and Tsujii's chain: out = a^(2^k - 1), while k runs through the leading bits of r - 2.
void Multiplier::invert(Word* out, const Word* a) const {
  const Word32 r = Word32(r_), half = (r + 1) / 2;
  const auto ksquare_and_multiply = [&](Word32 step, const Word* factor) {
    ksquare(plain_, out, step);
    fft_.forward(right_, plain_);
    product_spectrum(left_, factor, right_);
    restore(out);
  };
  memcpy(out, a, element_bytes());
  Word32 step = half;  // 2^-k mod r
  for (auto bit = std::bit_width(r - 2) - 1; bit-- > 0;) {
    ksquare_and_multiply(step, out);
    step = step * step % r;
    if (spread_bit(r - 2, bit)) {
      ksquare_and_multiply(half, a);
      step = step * half % r;
    }
  }
  ksquare(plain_, out, half);
  store_element(out, plain_, r_);
}

}  // namespace gf2ring::m4_ref
