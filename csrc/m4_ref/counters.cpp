#include "m4_ref/counters.h"

#include <initializer_list>

#include "base/ct.h"

namespace gf2ring::m4_ref {
namespace {

// (carry_out, a) = a + b + carry, in each lane. A half adder has no b. carry_out may be b or carry.
template <bool Full>
GF2RING_NOINLINE void add_planes(Word32* a, const Word32* b, const Word32* carry, Word32* carry_out,
                                 size_t words) {
  for (const Word32* end = a + words; a < end;) {
    for (size_t i = 0; i < Rotator::kGroup; i += 2) {
      Word32 x[2] = {a[i], a[i + 1]}, c[2] = {carry[i], carry[i + 1]};
      for (size_t k = 0; k < 2; ++k) {
        const Word32 y = Full ? b[i + k] : 0, odd = x[k] ^ y, both = x[k] & y;
        x[k] = odd ^ c[k];
        c[k] = (odd & c[k]) | both;
      }
      a[i] = x[0], a[i + 1] = x[1];
      carry_out[i] = c[0], carry_out[i + 1] = c[1];
    }
    for (const Word32** input : {&b, &carry}) *input += Rotator::kGroup;
    for (Word32** output : {&a, &carry_out}) *output += Rotator::kGroup;
  }
}

}  // namespace

// The planes are a stack: the first sum, then the second, then the carry. The result replaces them.
void Counters::sum(Word32* planes, const Rotator& rotator, const Word32* support, size_t n) const {
  if (n == 0) return;
  const size_t n1 = first_terms(n), n2 = second_terms(n);
  Word32* const second = planes + planes_of(n1) * plane_words_;
  Word32* const carry = second + planes_of(n2) * plane_words_;
  sum(planes, rotator, support, n1);
  sum(second, rotator, support + n1, n2);
  rotator.rotate(carry, support[n - 1]);
  for (size_t k = 0; k < planes_of(n1); ++k) {
    const size_t at = k * plane_words_;
    const auto adder = k < planes_of(n2) ? add_planes<true> : add_planes<false>;
    adder(planes + at, second + at, carry, k + 1 < planes_of(n1) ? carry : second, plane_words_);
  }
}

// counter >= threshold is the carry out of counter + ~threshold + 1.
void Counters::at_least(Word* element, Word32 threshold) const {
  const size_t planes = planes_of(d_), n = words32_for(r_);
  const Word32 reachable = ct::zero_mask<Word32>(threshold >> planes);
  Word32* const out = planes_ + planes * plane_words_;
  for (size_t i = 0; i < n; ++i) out[i] = reachable;
  for (size_t k = 0; k < planes; ++k) {
    const Word32* const plane = planes_ + k * plane_words_;
    const Word32 clear = ct::bit_mask<Word32>(~threshold >> k) & reachable;
    for (size_t i = 0; i < n; ++i) out[i] = (plane[i] & out[i]) | ((plane[i] | out[i]) & clear);
  }
  store_element(element, out, r_);
}

}  // namespace gf2ring::m4_ref
