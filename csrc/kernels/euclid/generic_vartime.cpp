// All three algorithms reduce S = x^r - 1 and R = a by each other, and keep the cofactors V and U
// with S = V a and R = U a in the ring, up to powers of x.
#include "kernels/euclid/euclid_vartime.h"

#include "base/contract.h"
#include "base/interrupt.h"
#include "kernels/common/word_arrays.h"

#ifndef GF2RING_GNU_DIALECT
#include <intrin.h>
#endif

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kPassesPerPoll = 256;

// For a word that is not zero.
GF2RING_INLINE unsigned leading_zeros(Word w) {
#ifdef GF2RING_GNU_DIALECT
  return static_cast<unsigned>(__builtin_clzll(w));
#else
  unsigned long top;
  _BitScanReverse64(&top, w);
  return 63 - top;
#endif
}

// A remainder and its cofactor. Each has a vector of zeros on either side.
struct Row {
  Vec* remainder;
  Vec* cofactor;
};

GF2RING_INLINE void exchange(Row& a, Row& b) {
  const Row first = a;
  a = b;
  b = first;
}

Vec* zeroed(Scratch& scratch, size_t bits) {
  const size_t count = bits / kVecBits + 4;
  return reinterpret_cast<Vec*>(scratch.zeroed_words(count * kVecWords)) + 1;
}

GF2RING_INLINE bool bit(const Vec* p, size_t i) {
  return as_words(p)[i / kWordBits] >> i % kWordBits & 1;
}
GF2RING_INLINE void flip(Vec* p, size_t i) {
  as_words(p)[i / kWordBits] ^= Word{1} << i % kWordBits;
}

// sum += x^shift p, for a p of at most `bits` bits.
GF2RING_INLINE void add_shifted(Vec* sum, const Vec* p, size_t bits, size_t shift) {
  const Word* from = as_words(p) - shift / kWordBits % kVecWords;
  Vec below = zero();
  for (size_t i = shift / kVecBits; i * kVecBits < bits + shift; ++i, from += kVecWords) {
    const Vec here = load(from);
    sum[i] ^= funnel_shl(word_up(here, below), here, shift % kWordBits);
    below = here;
  }
}

// The rows (x^shift (x^r - 1), 0) and (x^shift a, 1).
void start(Scratch& scratch, Row& s, Row& other, const Word* a, size_t r, size_t shift,
           size_t cofactor_bits) {
  GF2RING_REQUIRE(r >= 2 && has_zero_padding(a, r));
  s = {zeroed(scratch, r + shift), zeroed(scratch, cofactor_bits)};
  other = {zeroed(scratch, r + shift), zeroed(scratch, cofactor_bits)};
  flip(s.remainder, shift);
  flip(s.remainder, r + shift);
  flip(other.cofactor, 0);
  Vec* element = zeroed(scratch, r);
  copy_padded(element, ceil_div(r, kVecBits), a, words_for(r));
  add_shifted(other.remainder, element, r, shift);
}

// out = cofactor / x^shift, in the ring, if that is a polynomial of degree at most r.
void finish(Word* out, const Vec* cofactor, size_t shift, size_t r) {
  fill_words(out, words_for(r), [=](size_t i) { return load_bits(as_words(cofactor) + i, shift); });
  out[words_for(r) - 1] &= top_word_mask(r);
  out[0] ^= bit(cofactor, shift + r);
}

// The degree plus one, of a polynomial of at most `bits` > 0 bits.
GF2RING_INLINE size_t length(const Vec* p, size_t bits) {
  for (size_t i = words_for(bits); i > 0; --i) {
    if (const Word w = as_words(p)[i - 1]) return i * kWordBits - leading_zeros(w);
  }
  return 0;
}

// Algorithm 1, with long division: a shifted addition for each term of each quotient.
bool euclid_vartime(Word* out, const Word* a, size_t r) {
  Scratch scratch;
  Row dividend, divisor;
  start(scratch, dividend, divisor, a, r, 0, r);
  size_t dividend_bits = r + 1, divisor_bits = length(divisor.remainder, r), passes = 0;
  while (divisor_bits > 1) {
    const size_t cofactor_bits = r + 2 - dividend_bits;
    while (dividend_bits >= divisor_bits) {
      const size_t shift = dividend_bits - divisor_bits;
      add_shifted(dividend.remainder, divisor.remainder, divisor_bits, shift);
      add_shifted(dividend.cofactor, divisor.cofactor, cofactor_bits, shift);
      dividend_bits = length(dividend.remainder, dividend_bits);
      if (++passes % kPassesPerPoll == 0) poll_interrupt();
    }
    exchange(dividend, divisor);
    const size_t remainder_bits = dividend_bits;
    dividend_bits = divisor_bits;
    divisor_bits = remainder_bits;
  }
  if (divisor_bits == 0) return false;
  finish(out, divisor.cofactor, 0, r);
  return true;
}

// Replaces vectors first to last of p by x times those that at(i) gives.
template <class At>
GF2RING_INLINE void times_x(Vec* p, size_t first, size_t last, At at) {
  Vec below = zero();
  for (size_t i = first; i <= last; ++i) {
    const Vec here = at(i);
    p[i] = funnel_shl(word_up(here, below), here, 1);
    below = here;
  }
}

// Algorithm 2: 2r steps of one shift and at most one addition, steered by the bits at x^r.
// After R has moved up i places and S j places, delta = i - j, both are multiples of x^j, and
// the cofactors have degree at most i.
bool brunner_vartime(Word* out, const Word* a, size_t r) {
  Scratch scratch;
  Row s, other;
  start(scratch, s, other, a, r, 0, r);
  size_t i = 0, j = 0;
  while (i + j < 2 * r) {
    if ((i + j) % kPassesPerPoll == 0) poll_interrupt();
    const size_t first = j / kVecBits, last = r / kVecBits, top = (i + 1) / kVecBits;
    Vec *const R = other.remainder, *const U = other.cofactor;
    Vec *const S = s.remainder, *const V = s.cofactor;
    if (!bit(R, r)) {
      if (++i > r) return false;  // R is zero, and S is not constant
      times_x(R, first, last, [=](size_t k) { return R[k]; });
      times_x(U, 0, top, [=](size_t k) { return U[k]; });
      continue;
    }
    const Vec add = broadcast(Word{0} - bit(S, r));
    times_x(S, first, last, [=](size_t k) { return xor_and(S[k], R[k], add); });
    if (i == j) {
      times_x(V, 0, top, [=](size_t k) { return xor_and(V[k], U[k], add); });
      exchange(s, other);
      ++i;
    } else {
      for (size_t k = 0; k <= top; ++k) {
        V[k] = xor_and(V[k], U[k], add);
        U[k] = funnel_shr(U[k], align<1>(U[k], U[k + 1]), 1);
      }
      ++j;
    }
  }
  finish(out, other.cofactor, 0, r);
  return true;
}

struct WordRow {
  Word top;                  // the highest word of the remainder
  Word of_first, of_second;  // the row, as a combination of the two that the round began with
  size_t moved;              // how far the remainder has moved up in all
};

// (first, second) = the combinations that two rows give, on vectors `from` to `to`.
void combine(Vec* first, Vec* second, const WordRow& p, const WordRow& q, size_t from, size_t to) {
  const Vec p1 = broadcast(p.of_first), p2 = broadcast(p.of_second);
  const Vec q1 = broadcast(q.of_first), q2 = broadcast(q.of_second);
  Vec first_carry = zero(), second_carry = zero();
  for (size_t i = from; i <= to; ++i) {
    const Wide x = wide_mul(first[i], p1) ^ wide_mul(second[i], p2);
    const Wide y = wide_mul(first[i], q1) ^ wide_mul(second[i], q2);
    first[i] = low(x) ^ word_up(high(x), first_carry);
    second[i] = low(y) ^ word_up(high(y), second_carry);
    first_carry = high(x);
    second_carry = high(y);
  }
}

void times_word(Vec* p, size_t from, size_t to) {
  for (size_t i = to + 1; i-- > from;) p[i] = word_up(p[i], *(p + i - 1));
}

// Algorithm 3: a word of steps is run on the top words alone, and then applied with carry-less
// products. Remainders are kept moved up to the top of their last word, and cofactors move with
// them. The top bit of S is always set, and its degree is r - s.moved.
bool kobayashi_vartime(Word* out, const Word* a, size_t r) {
  const size_t top = r / kWordBits, last = top / kVecWords;
  Scratch scratch;
  Row s, other;
  start(scratch, s, other, a, r, 63 - r % kWordBits, 2 * r + 2 * kWordBits);
  size_t s_moved = 0, other_moved = 0;
  for (size_t round = 1; s_moved < r; ++round) {
    if (other_moved > r) return false;  // R is zero, and S is not constant
    if (round % (kPassesPerPoll / 16) == 0) poll_interrupt();
    const size_t first = smaller(s_moved, other_moved) / kVecBits;
    const size_t cofactor_last = (s_moved + other_moved + kWordBits) / kVecBits;
    WordRow p{as_words(s.remainder)[top], 1, 0, s_moved};
    WordRow q{as_words(other.remainder)[top], 0, 1, other_moved};
    if (q.top == 0) {
      times_word(other.remainder, first, last);
      times_word(other.cofactor, first, cofactor_last);
      other_moved += kWordBits;
      continue;
    }
    // Each place that R moves up brings in one unknown bit of its top word.
    for (unsigned known = 63; p.moved < r;) {
      const unsigned shift = leading_zeros(q.top | Word{1} << (63 - known));
      q = {q.top << shift, q.of_first << shift, q.of_second << shift, q.moved + shift};
      known -= shift;
      if (known == 0) break;
      // The row of higher degree is reduced, and becomes R. Masks are faster than a branch here.
      const Word swap = Word{0} - (q.moved > p.moved);
      q = {q.top ^ p.top, q.of_first ^ p.of_first, q.of_second ^ p.of_second, q.moved};
      const size_t difference = (p.moved ^ q.moved) & static_cast<size_t>(swap);
      p = {p.top ^ (q.top & swap), p.of_first ^ (q.of_first & swap),
           p.of_second ^ (q.of_second & swap), p.moved ^ difference};
      q.moved ^= difference;
    }
    combine(s.remainder, other.remainder, p, q, first, last);
    combine(s.cofactor, other.cofactor, p, q, first, cofactor_last);
    s_moved = p.moved;
    other_moved = q.moved;
  }
  finish(out, s.cofactor, r, r);
  return true;
}

}  // namespace

const EuclidKernels euclid_kernels = {euclid_vartime, brunner_vartime, kobayashi_vartime};

}  // namespace gf2ring::GF2RING_ISA
