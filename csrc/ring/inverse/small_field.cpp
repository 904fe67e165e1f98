// The *period* p_j is the sum of x^(2^i) over all i = j modulo s. The s periods are a basis of the
// subfield, and so are the powers of p_0 below s, in which division steps can invert.
#include "ring/inverse/small_field.h"

#include <bitset>

#include "base/contract.h"
#include "base/ct.h"
#include "base/scratch.h"

namespace gf2ring {
namespace {

using Bits = std::bitset<SmallField::kMaxDegree + 1>;

// Where a half holds the coefficient of x^(2^i), for each i < (r - 1) / 2.
std::vector<uint32_t> places_of_powers(size_t r) {
  const size_t n = r / 2;
  std::vector<uint32_t> places(n);
  size_t exponent = 1;
  for (uint32_t& place : places) {
    place = static_cast<uint32_t>(larger(exponent, r - exponent) - n - 1);
    exponent = 2 * exponent % r;
  }
  return places;
}

Bits image(const std::vector<Bits>& rows, const Bits& a) {
  Bits sum;
  for (size_t j = 0; j < rows.size(); ++j) {
    if (a[j]) sum ^= rows[j];
  }
  return sum;
}

// p_0^i in periods, for i <= s. p_0 p_j is the sum of the periods of x^(1 + t), over the terms x^t
// of p_j other than 1/x.
std::vector<Bits> powers_of_first_period(const std::vector<uint32_t>& places, size_t s) {
  const size_t n = places.size(), r = 2 * n + 1;
  std::vector<uint32_t> period(r);
  for (size_t i = 0; i < n; ++i) {
    period[n + 1 + places[i]] = period[n - places[i]] = static_cast<uint32_t>(i % s);
  }
  std::vector<Bits> times_first(s), powers{~Bits() >> (Bits().size() - s)};  // 1 is their sum
  for (size_t t = 1; t + 1 < r; ++t) times_first[period[t]].flip(period[t + 1]);
  while (powers.size() <= s) powers.push_back(image(times_first, powers.back()));
  return powers;
}

// Of the first s rows, by Gauss-Jordan elimination.
std::vector<Bits> inverse_matrix(std::vector<Bits> rows, size_t s) {
  std::vector<Bits> inverse(s);
  for (size_t i = 0; i < s; ++i) inverse[i].set(i);
  const auto add = [&](size_t to, size_t from) {
    rows[to] ^= rows[from];
    inverse[to] ^= inverse[from];
  };
  for (size_t i = 0; i < s; ++i) {
    for (size_t later = i + 1; !rows[i][i]; ++later) add(i, later);
    for (size_t other = 0; other < s; ++other) {
      if (other != i && rows[other][i]) add(other, i);
    }
  }
  return inverse;
}

void put_bit(Word* words, size_t i, bool bit) {
  words[i / kWordBits] |= Word{bit} << i % kWordBits;
}
Word mask_of_bit(const Word* words, size_t i) {
  return ct::bit_mask(words[i / kWordBits] >> i % kWordBits);
}

}  // namespace

SmallField::SmallField(Backend backend, size_t r, size_t s)
    : SmallField(backend, s, places_of_powers(r)) {}

SmallField::SmallField(Backend backend, size_t s, std::vector<uint32_t> places)
    : s_(s),
      n_(places.size()),
      places_(places.begin(), places.begin() + s),
      to_polynomial_(s * kMaxWords),
      to_periods_(s * (kMaxWords + 1)),
      spread_(backend, places) {
  GF2RING_REQUIRE(2 <= s && s <= kMaxDegree && n_ % s == 0);
  const std::vector<Bits> powers = powers_of_first_period(places, s);
  const std::vector<Bits> polynomials = inverse_matrix(powers, s);
  const Bits lower_terms = image(polynomials, powers[s]);
  modulus_[0] = 1;
  for (size_t i = 0; i < s; ++i) {
    put_bit(modulus_, s - i, lower_terms[i]);
    for (size_t j = 0; j < s; ++j)
      put_bit(&to_polynomial_[j * kMaxWords], s - 1 - i, polynomials[j][i]);
    for (size_t j = 0; j < s + kWordBits; ++j) {
      put_bit(&to_periods_[(s - 1 - i) * (kMaxWords + 1)], j, powers[i][j % s]);
    }
  }
}

template <size_t words>
void SmallField::invert_in(Word* out, const Word* half) const {
  Word f[words], g[words] = {}, v[words] = {}, w[words] = {1};
  for (size_t i = 0; i < words; ++i) f[i] = modulus_[i];
  for (size_t j = 0; j < s_; ++j) {
    const Word mask = mask_of_bit(half, places_[j]);
    for (size_t i = 0; i < words; ++i) g[i] ^= mask & to_polynomial_[j * kMaxWords + i];
  }

  // Division steps, as in docs/inverse.md, a bit at a time.
  // Only the first `low` words of f and g can still decide a step, and only the first `high` of v
  // and w are in use yet.
  Word minus_delta = ~Word{0};
  const auto steps = [&]<size_t low, size_t high>(size_t count) {
    for (; count > 0; --count) {
      const Word odd = ct::bit_mask(g[0]), swap = odd & ct::sign_mask(minus_delta);
      minus_delta = (minus_delta ^ swap) - swap - 1;
      GF2RING_UNROLL
      for (size_t k = 1; k <= high; ++k) {
        const size_t i = high - k;
        v[i] = v[i] << 1 | (i > 0 ? v[i - 1] >> 63 : 0);
        w[i] ^= odd & v[i], v[i] ^= swap & w[i];
      }
      GF2RING_UNROLL
      for (size_t i = 0; i < low; ++i) g[i] ^= odd & f[i], f[i] ^= swap & g[i];
      GF2RING_UNROLL
      for (size_t i = 0; i < low; ++i) g[i] = g[i] >> 1 | (i + 1 < low ? g[i + 1] << 63 : 0);
    }
  };
  constexpr size_t kEnd = words > 1 ? kWordBits - 1 : 0;  // steps at each end, on fewer words
  steps.template operator()<words, 1>(kEnd);
  steps.template operator()<words, words>(2 * s_ - 1 - 2 * kEnd);
  steps.template operator()<1, words>(kEnd);

  Scratch scratch;
  Word *const inverse = scratch.words(words), *const periods = scratch.words(words + 1);
  Word sum[words + 1] = {};
  for (size_t i = 0; i < words; ++i) inverse[i] = v[i];
  for (size_t j = 0; j < s_; ++j) {
    const Word mask = mask_of_bit(inverse, j);
    for (size_t i = 0; i <= words; ++i) sum[i] ^= mask & to_periods_[j * (kMaxWords + 1) + i];
  }
  for (size_t i = 0; i <= words; ++i) periods[i] = sum[i];

  const size_t length = words_for(n_), stride = kWordBits % s_;
  Word* const repeated = scratch.words(length);
  for (size_t i = 0, bit = 0; i < length; ++i, bit += bit + stride < s_ ? stride : stride - s_) {
    const Word* at = periods + bit / kWordBits;
    repeated[i] = at[0] >> bit % kWordBits | at[1] << 1 << (63 - bit % kWordBits);
  }
  repeated[length - 1] &= top_word_mask(n_);
  spread_.apply(out, repeated);
}

void SmallField::invert(Word* out, const Word* half) const {
  constexpr decltype(&SmallField::invert) kByWords[kMaxWords] = {
      &SmallField::invert_in<1>, &SmallField::invert_in<2>, &SmallField::invert_in<3>,
      &SmallField::invert_in<4>};
  (this->*kByWords[s_ / kWordBits])(out, half);
}

size_t SmallField::bytes() const {
  return s_ * sizeof(uint32_t) + (to_polynomial_.size() + to_periods_.size()) * sizeof(Word) +
         spread_.bytes();
}

double SmallField::cost(Backend backend, size_t r, size_t s) {
  return 30 + s * (2.5 + 3.0 * words_for(s + 1)) + words_for(r / 2) + Network::cost(backend, r / 2);
}

}  // namespace gf2ring
