// The radix conversions of the additive FFT, on a polynomial over GF(2).
//
// With s_0 = x and s_(i+1) = s_i^2 + s_i, bit j of the result is the coefficient of the product
// of s_i over the bits i of j. For k a power of two s_k = x^(2^k) + x, so a conversion is an
// expansion in powers of s_k, then one conversion of the digits and one across them. The
// expansion halves blocks, by dividing them by the powers s_k^(2^t) = x^half + x^shift.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

enum Direction : bool { kForward, kBackward };

// Runs the two in this order, or backward in the other.
template <Direction direction, class First, class Second>
GF2RING_INLINE void in_order(First first, Second second) {
  if (direction == kForward) first();
  second();
  if (direction == kBackward) first();
}

// How many bits of the index a conversion of `levels` > 1 bits gives to its digits.
constexpr unsigned digit_levels(unsigned levels) { return 1u << (bit_length(levels - 1) - 1); }

// A view of consecutive vectors as one string, or with `apart` as one string in each word lane.
template <bool apart>
constexpr size_t kStepBits = apart ? kWordBits : kVecBits;

// The vector at this place of the string, once that has moved up by less than a vector.
template <size_t shift, bool apart>
GF2RING_INLINE Vec moved_up(Vec below, Vec here) {
  if constexpr (shift >= kWordBits) return align<kVecWords - shift / kWordBits>(below, here);
  return funnel_shl(apart ? below : word_up(here, below), here, shift);
}

// Replaces each block of 2 half bits by its remainder and quotient for x^half + x^shift. The top
// `shift` bits of the upper half go round to its bottom, and the rest moves down. Past `count`
// vectors the string is zero, up to a power of two.
template <Direction direction, size_t half, size_t shift, bool apart>
GF2RING_INLINE void divide(Vec* p, size_t count) {
  constexpr size_t h = half / kStepBits<apart>, d = shift / kStepBits<apart>;
  for (size_t at = 0; at + h < count; at += larger(2 * h, 1)) {
    Vec *const lower = p + at, *const upper = lower + h;
    if constexpr (h == 0) {
      constexpr Word kBlocks = ~Word{0} / top_word_mask(2 * half);  // a one in each
      const auto move_down = [=](Word to) {
        *lower = xor_and(*lower, shr(*lower, half - shift), broadcast(to * kBlocks));
      };
      in_order<direction>([=] { move_down(top_word_mask(shift) << half); },
                          [=] { move_down(top_word_mask(half - shift) << shift); });
    } else if constexpr (d == 0) {
      const Vec first = upper[0], wrapped = moved_up<shift, apart>(upper[h - 1], zero());
      Vec below = direction == kForward ? first ^ wrapped : first;
      lower[0] ^= moved_up<shift, apart>(zero(), below);
      for (size_t i = 1; i < h; ++i) {
        const Vec here = upper[i];
        lower[i] ^= moved_up<shift, apart>(below, here);
        below = here;
      }
      upper[0] = first ^ wrapped;
    } else {
      const auto add = [](Vec* to, const Vec* from, size_t n) {
        for (size_t i = 0; i < n; ++i) to[i] ^= from[i];
      };
      in_order<direction>([=] { add(upper, upper + h - d, d); },
                          [=] { add(lower + d, upper, h - d); });
    }
  }
}

// The divisions that expand in s_k, for index bits low to top - 1 of which k make a digit.
// Those whose half is below 2^least are left out.
template <Direction direction, unsigned low, unsigned k, unsigned top, bool apart, unsigned least>
GF2RING_INLINE void expand(Vec* p, size_t count) {
  if constexpr (top > low + k && top > least) {
    constexpr size_t half = size_t{1} << (top - 1);
    in_order<direction>([=] { divide<direction, half, (half >> k), apart>(p, count); },
                        [=] { expand<direction, low, k, top - 1, apart, least>(p, count); });
  }
}

// The conversion on index bits low to top - 1.
template <Direction direction, unsigned low, unsigned top, bool apart>
GF2RING_INLINE void convert(Vec* p, size_t count) {
  if constexpr (top - low > 1) {
    constexpr unsigned k = digit_levels(top - low);
    in_order<direction>([=] { expand<direction, low, k, top, apart, 0>(p, count); },
                        [=] {
                          convert<direction, low + k, top, apart>(p, count);
                          convert<direction, low, low + k, apart>(p, count);
                        });
  }
}

// All the divisions of the conversion on 2^levels bits that work within 512 bits. Those blocks are
// turned to lie one in each word lane.
template <Direction direction>
GF2RING_NOINLINE void convert_within_512(Vec* p, size_t count) {
  constexpr size_t kBlock = 8 / kVecWords;  // vectors
  for (Vec* group = p; group < p + count; group += 8) {
    Vec words[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) words[i] = group[i % kVecWords * kBlock + i / kVecWords];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; i += kVecWords) transpose_words(words + i);
    in_order<direction>([&] { divide<direction, 256, 1, true>(words, 8); },
                        [&] { convert<direction, 0, 8, true>(words, 8); });
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; i += kVecWords) transpose_words(words + i);
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) group[i % kVecWords * kBlock + i / kVecWords] = words[i];
  }
}

constexpr unsigned kMaxLevels = 25;

// The whole conversion, of a string that is zero past `count` vectors, up to a power of two and to
// at least 8. It is convert<0, kMaxLevels>, in an order that suits the cache and the registers.
template <Direction direction>
void convert_basis(Vec* p, size_t count) {
  constexpr size_t kDigit = (size_t{1} << 16) / kVecBits;
  const auto across_digits = [=] {
    in_order<direction>([=] { expand<direction, 0, 16, kMaxLevels, false, 0>(p, count); },
                        [=] { convert<direction, 16, kMaxLevels, false>(p, count); });
  };
  const auto within_digits = [=] {
    for (size_t at = 0; at < count; at += kDigit) {
      Vec* digit = p + at;
      const size_t n = smaller(kDigit, count - at);
      const auto expand_in_s8 = [=] {
        in_order<direction>([=] { expand<direction, 0, 8, 16, false, 9>(digit, n); },
                            [=] { convert_within_512<direction>(digit, n); });
      };
      in_order<direction>(expand_in_s8, [=] { convert<direction, 8, 16, false>(digit, n); });
    }
  };
  in_order<direction>(across_digits, within_digits);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
