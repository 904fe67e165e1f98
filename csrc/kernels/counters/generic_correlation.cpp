#include <string.h>

#include "kernels/common/periodic.h"
#include "kernels/counters/correlation.h"
#include "kernels/counters/counters.h"
#include "kernels/rotation/rotation.h"

namespace gf2ring::GF2RING_ISA {
namespace {

void correlate(int64_t* out, const Word* a, const Word* b, size_t r) {
  const size_t count = ceil_div(r, kVecBits);
  Scratch scratch;
  Vec* fixed = vectors(scratch, count);
  copy_padded(fixed, count, a, words_for(r));
  const Word* twice = repeated(scratch, b, r, 2 * r);
  Vec* moved = vectors(scratch, 2 * count);
  for (size_t bit = 0; bit < smaller(r, kWordBits); ++bit) {
    for (size_t i = 0; i < 2 * count; ++i) {
      moved[i] = i * kVecBits < 2 * r ? load_bits(twice + i * kVecWords, bit) : zero();
    }
    for (size_t j = bit; j < r; j += kWordBits) {
      const Word* window = as_words(moved) + j / kWordBits;
      Vec sum = zero();
      for (size_t i = 0; i < count; ++i) {
        sum = add_words(sum, popcount_words(fixed[i] & load(window + i * kVecWords)));
      }
      out[j] = static_cast<int64_t>(sum_of_words(sum));
    }
  }
}

// The transform is plain loops on 16-bit numbers, which the compiler turns into vectors. Products
// are Montgomery's, with R = 2^16. Bounds below are sizes in units of the prime q; R / 2 is 2.66 q.

using Term = int16_t;
constexpr Term kQ = kSmallPrime, kInverseOfQ = -12287;  // modulo R
constexpr size_t kLeaf = kLeafTerms, kMostLeaves = 4096;
static_assert(convolution_terms(kMaxConvolutionR) == kLeaf * kMostLeaves);

GF2RING_INLINE constexpr Term low(Term a, Term b) { return static_cast<Term>(a * b); }
GF2RING_INLINE constexpr Term high(Term a, Term b) { return static_cast<Term>(a * b >> 16); }

// A factor w, which multiplies by w / R.
struct Factor {
  Term w, quotient;

  // At most 1/2 + |x w| / (q R). That is 3/4 for any x, if |w| <= 1/2.
  GF2RING_INLINE Term operator()(Term x) const {
    return static_cast<Term>(high(x, w) - high(low(x, quotient), kQ));
  }
};

// What multiplies by a public value.
constexpr Factor factor_for(uint32_t value) {
  const auto w = static_cast<Term>(((value << 16) + kQ / 2) % kQ - kQ / 2);
  return {w, low(w, kInverseOfQ)};
}
constexpr Factor kReduce = factor_for(1);  // to at most 2/3

constexpr uint32_t power(uint32_t base, size_t exponent) {
  uint32_t result = 1;
  for (; exponent; exponent /= 2, base = base * base % kQ) {
    if (exponent % 2) result = result * base % kQ;
  }
  return result;
}

// Node k of any depth holds a polynomial modulo x^m - at[k]^2. Its children 2k and 2k + 1 hold it
// modulo x^(m/2) - at[k] and x^(m/2) + at[k].
struct Roots {
  Factor at[kMostLeaves / 2];

  constexpr explicit Roots(uint32_t generator) : at{} {
    uint32_t plain[kMostLeaves / 2] = {1};
    for (size_t have = 1; have < kMostLeaves / 2; have *= 2) {
      const uint32_t root = power(generator, (kQ - 1) / (4 * have));
      for (size_t i = 0; i < have; ++i) plain[have + i] = plain[i] * root % kQ;
    }
    for (size_t k = 0; k < kMostLeaves / 2; ++k) at[k] = factor_for(plain[k]);
  }
};
constexpr Roots kRoots(11), kInverseRoots(power(11, kQ - 2));

// Each split adds 3/4 to the terms, so every other one starts by reducing.
template <bool reduces>
GF2RING_INLINE void split(Term* __restrict x, Term* __restrict y, size_t half, Factor root) {
  for (size_t i = 0; i < half; ++i) {
    const Term same = reduces ? kReduce(x[i]) : x[i], turned = root(y[i]);
    x[i] = static_cast<Term>(same + turned);
    y[i] = static_cast<Term>(same - turned);
  }
}

// Twice the inverse of a split.
GF2RING_INLINE void join(Term* __restrict x, Term* __restrict y, size_t half, Factor inverse_root) {
  for (size_t i = 0; i < half; ++i) {
    const auto sum = static_cast<Term>(x[i] + y[i]), difference = static_cast<Term>(x[i] - y[i]);
    x[i] = kReduce(sum);
    y[i] = inverse_root(difference);
  }
}

// f = f g / R modulo x^kLeaf - root, for `count` leaves from an even `first` on. Several leaves at
// once let the stores of one settle before it loads them at other offsets.
template <size_t count>
GF2RING_INLINE void multiply_leaves(Term* __restrict f, const Term* __restrict g, size_t first) {
  alignas(64) Term shifts[count][2 * kLeaf], factors[count][kLeaf];  // at most 0.64
  for (size_t k = 0; k < count; ++k) {
    const Factor root = kRoots.at[(first + k) / 2];
    const Factor wrap = k % 2 ? Factor{low(root.w, -1), low(root.quotient, -1)} : root;
    for (size_t i = 0; i < kLeaf; ++i) {
      shifts[k][kLeaf + i] = kReduce(f[k * kLeaf + i]);
      shifts[k][i] = wrap(shifts[k][kLeaf + i]);
      factors[k][i] = kReduce(g[k * kLeaf + i]);
    }
  }
  // The 32 products are added by halves, and reduced once. A rough sum of the low halves, in units
  // of 32, gives their carries.
  static_assert(kLeaf == 32);
  for (size_t k = 0; k < count; ++k) {
    uint16_t highs[kLeaf] = {}, lows[kLeaf] = {}, rough[kLeaf] = {};
    GF2RING_UNROLL
    for (size_t i = 0; i < kLeaf; ++i) {
      for (size_t j = 0; j < kLeaf; ++j) {
        const Term x = shifts[k][kLeaf - i + j], y = factors[k][i];
        const auto bottom = static_cast<uint16_t>(low(x, y));
        highs[j] = static_cast<uint16_t>(highs[j] + high(x, y));
        lows[j] = static_cast<uint16_t>(lows[j] + bottom);
        rough[j] = static_cast<uint16_t>(rough[j] + (bottom >> 5));
      }
    }
    for (size_t j = 0; j < kLeaf; ++j) {
      const auto carries = static_cast<uint16_t>(rough[j] + 31 - (lows[j] >> 5)) >> 11;
      const auto top = static_cast<Term>(highs[j] + carries);
      const Term multiple = high(low(static_cast<Term>(lows[j]), kInverseOfQ), kQ);
      f[k * kLeaf + j] = static_cast<Term>(kReduce(top) - multiple);  // at most 7/6
    }
  }
}

// f = f g terms / (kLeaf R), modulo the node's polynomial. Terms are at most 3/2 if `reduces` is
// false, and the result's at most 3/4. Destroys g.
template <bool reduces>
void multiply(Term* f, Term* g, size_t terms, size_t node) {
  const size_t half = terms / 2;
  if (half == kLeaf) {
    split<reduces>(f, f + kLeaf, kLeaf, kRoots.at[node]);
    split<reduces>(g, g + kLeaf, kLeaf, kRoots.at[node]);
    multiply_leaves<2>(f, g, 2 * node);
    return join(f, f + kLeaf, kLeaf, kInverseRoots.at[node]);
  }
  split<reduces>(f, f + half, half, kRoots.at[node]);
  split<reduces>(g, g + half, half, kRoots.at[node]);
  multiply<!reduces>(f, g, half, 2 * node);
  multiply<!reduces>(f + half, g + half, half, 2 * node + 1);
  join(f, f + half, half, kInverseRoots.at[node]);
}

const uint8_t* bytes_of(Scratch& scratch, const Word* a, size_t r) {
  uint8_t* const bytes = scratch.array<uint8_t>(r);
  counter_kernels.to_bytes(bytes, r, a, 1, padded_words(r));
  return bytes;
}

Term* terms_of(Scratch& scratch, const Word* a, size_t r) {
  Term* __restrict const f = scratch.array<Term>(convolution_terms(r) + 1);
  const uint8_t* __restrict const bytes = bytes_of(scratch, a, r);
  for (size_t i = 0; i < r; ++i) f[i] = bytes[i];
  memset(f + r, 0, (convolution_terms(r) + 1 - r) * sizeof(Term));
  return f;
}

void convolve(int64_t* __restrict out, const Word* a, const Word* b, const Word* product, size_t r,
              uint32_t least) {
  const size_t terms = convolution_terms(r);
  Scratch scratch;
  Term* const f = terms_of(scratch, a, r);
  multiply<false>(f, terms_of(scratch, b, r), terms, 0);

  const uint8_t* const parities = bytes_of(scratch, product, r);
  const Factor scale = factor_for(power(terms / kLeaf, kQ - 2) * (65536 % kQ) % kQ);
  // least is below R, and its top bit is worth R / 2.
  const auto offset = static_cast<Term>(kReduce(static_cast<Term>(least & 0x7fff)) +
                                        static_cast<Term>(least >> 15) * (32768 % kQ - kQ));
  const auto odd = static_cast<Term>(least & 1);
  for (size_t j = 0; j < r; ++j) {
    const Term folded = scale(static_cast<Term>(f[j] + f[j + r]));
    Term excess = kReduce(static_cast<Term>(folded - offset));
    excess = static_cast<Term>(excess + (excess >> 15 & kQ));
    excess = static_cast<Term>(excess + ((excess ^ parities[j] ^ odd) & 1) * kQ);
    out[j] = least + static_cast<uint16_t>(excess);
  }
}

}  // namespace

const CorrelationKernels correlation_kernels = {correlate, convolve,
                                                (kVecWords == 8 ? 4 : 12) * kOpCost / kVecWords,
                                                kVecWords == 8   ? 3
                                                : kVecWords == 4 ? 4
                                                                 : 8};

}  // namespace gf2ring::GF2RING_ISA
