// The radix conversions of the additive FFT, on a polynomial over GF(2).
//
// With s_0 = x and s_(i+1) = s_i^2 + s_i, bit j of the result is the coefficient of the product
// of s_i over the bits i of j. For k a power of two s_k = x^(2^k) + x, so a conversion is an
// expansion in powers of s_k, then one conversion of the digits and one across them. The
// expansion halves blocks, by dividing them by the powers s_k^(2^t) = x^half + x^shift.
#pragma once

#include "base/tasks.h"
#include "kernels/common/bit_moves.h"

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

// Calls half(0) and half(1), each of which takes about `ns`.
template <class Half>
GF2RING_INLINE void both_halves(double ns, size_t threads, const Half& half) {
  if (threads > 1) return for_each_task(2, ns, threads, half);
  for (size_t upper = 0; upper < 2; ++upper) half(upper);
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

// One block of `divide`, with a half of h vectors and a shift of d.
template <Direction direction>
GF2RING_INLINE void divide_by_vectors(Vec* lower, size_t h, size_t d, size_t present) {
  Vec* const upper = lower + h;
  const auto add = [](Vec* to, const Vec* from, size_t n) {
    for (size_t i = 0; i < n; ++i) to[i] ^= from[i];
  };
  in_order<direction>([=] { add(upper, upper + h - d, larger(present, h - d) - (h - d)); },
                      [=] { add(lower + d, upper, smaller(present, h - d)); });
}

// Replaces each block of 2 half bits by its remainder and quotient for x^half + x^shift. The top
// `shift` bits of the upper half go round to its bottom, and the rest moves down. Past `count`
// vectors the string is zero, and stays so, since bits only move down.
template <Direction direction, size_t half, size_t shift, bool apart>
GF2RING_INLINE void divide(Vec* p, size_t count) {
  constexpr size_t h = half / kStepBits<apart>, d = shift / kStepBits<apart>;
  for (size_t at = 0; at + h < count; at += larger(2 * h, 1)) {
    Vec *const lower = p + at, *const upper = lower + h;
    [[maybe_unused]] const size_t present = smaller(h, count - at - h);  // of the upper half
    if constexpr (h == 0) {
      constexpr Word kBlocks = ~Word{0} / top_word_mask(2 * half);  // a one in each
      const auto move_down = [=](Word to) {
        *lower = xor_and(*lower, shr(*lower, half - shift), broadcast(to * kBlocks));
      };
      in_order<direction>([=] { move_down(top_word_mask(shift) << half); },
                          [=] { move_down(top_word_mask(half - shift) << shift); });
    } else if constexpr (d == 0) {
      const Vec first = upper[0];
      const Vec wrapped = present < h ? zero() : moved_up<shift, apart>(upper[h - 1], zero());
      Vec below = direction == kForward ? first ^ wrapped : first;
      lower[0] ^= moved_up<shift, apart>(zero(), below);
      for (size_t i = 1; i < present; ++i) {
        const Vec here = upper[i];
        lower[i] ^= moved_up<shift, apart>(below, here);
        below = here;
      }
      if (present < h) lower[present] ^= moved_up<shift, apart>(below, zero());
      upper[0] = first ^ wrapped;
    } else {
      divide_by_vectors<direction>(lower, h, d, present);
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

// The conversion on index bits low to top - 1. What lies within the bits below `least` is left out.
template <Direction direction, unsigned low, unsigned top, bool apart = false, unsigned least = 0>
GF2RING_INLINE void convert(Vec* p, size_t count) {
  if constexpr (top - low > 1 && top > least) {
    constexpr unsigned k = digit_levels(top - low);
    in_order<direction>([=] { expand<direction, low, k, top, apart, 0>(p, count); },
                        [=] {
                          convert<direction, low + k, top, apart, least>(p, count);
                          convert<direction, low, low + k, apart, least>(p, count);
                        });
  }
}

// `divide` on sixteen vectors in registers, with a half and a shift in vectors.
template <Direction direction, size_t h, size_t d>
GF2RING_INLINE void divide_held(Vec (&held)[16]) {
  GF2RING_UNROLL
  for (size_t step = 0; step < 16; ++step) {
    const size_t i = direction == kForward ? 15 - step : step;
    if (i & h) held[i - h + d].v = (held[i - h + d] ^ held[i]).v;
  }
}

// The conversion on four index bits that choose among vectors `stride` apart. Unless it is to be
// whole, the conversion on the lower two is left out.
template <Direction direction, bool whole = true>
GF2RING_INLINE void convert_sixteen(Vec* p, size_t stride, size_t count) {
  Vec held[16];
  GF2RING_UNROLL
  for (size_t i = 0; i < 16; ++i) held[i].v = (i * stride < count ? p[i * stride] : zero()).v;
  if (direction == kForward) divide_held<direction, 8, 2>(held), divide_held<direction, 4, 1>(held);
  divide_held<direction, 8, 4>(held);
  if (whole) divide_held<direction, 2, 1>(held);
  if (direction == kBackward)
    divide_held<direction, 4, 1>(held), divide_held<direction, 8, 2>(held);
  GF2RING_UNROLL
  for (size_t i = 1; i < 15; ++i) {
    if (i * stride < count) p[i * stride].v = held[i].v;
  }
}

// What convert_basis leaves out: the conversions on bits 0 to 3 and on bits 4 and 5 of the index.
// They are cheaper on a tile, where those bits choose the vector. Bits 0 and 1 are never converted,
// since the butterflies stop above them.
template <Direction direction>
GF2RING_NOINLINE void convert_tile(Vec* tile) {
  convert<direction, kVecLevels + 4, kVecLevels + 6>(tile, 64);
  for (size_t i = 0; i < 64; i += 16) convert_sixteen<direction, false>(tile + i, 1, 16);
}

// The divisions that work within 512 bits, on eight vectors. Those blocks are turned to lie one in
// each word lane.
template <Direction direction>
GF2RING_INLINE void convert_within_512(Vec* group) {
  constexpr size_t kEach = 8 / kVecWords;  // vectors
  Vec words[8];
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; ++i) words[i] = group[i % kVecWords * kEach + i / kVecWords];
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; i += kVecWords) transpose_words(words + i);
  in_order<direction>([&] { divide<direction, 256, 1, true>(words, 8); },
                      [&] { convert<direction, 0, 8, true, 6>(words, 8); });
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; i += kVecWords) transpose_words(words + i);
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; ++i) group[i % kVecWords * kEach + i / kVecWords] = words[i];
}

// In vectors. Strings are whole blocks, and the top conversion cuts them into digits.
constexpr size_t kBlock = (1 << 12) / kVecBits, kDigit = (1 << 16) / kVecBits;

// convert<0, 16>, with the short steps done block by block so that they stay in registers.
template <Direction direction>
GF2RING_FLATTEN void convert_digit(Vec* p, size_t count) {
  const auto each_block = [=](auto step) {
    for (Vec* block = p; block < p + count; block += kBlock) step(block);
  };
  const auto end_expanding = [](Vec* block) {
    in_order<direction>([=] { expand<direction, 0, 8, 12, false, 9>(block, kBlock); },
                        [=] {
                          for (size_t i = 0; i < kBlock; i += 8) {
                            convert_within_512<direction>(block + i);
                          }
                        });
  };
  const auto low_bits = [=] {
    in_order<direction>([=] { expand<direction, 0, 8, 16, false, 12>(p, count); },
                        [=] { each_block(end_expanding); });
  };
  const auto after_expanding = [=] {
    for (size_t i = 0; i < kBlock; ++i) convert_sixteen<direction>(p + i, kBlock, count - i);
    each_block([](Vec* block) { convert<direction, 8, 12>(block, kBlock); });
  };
  in_order<direction>(low_bits, [=] {
    in_order<direction>([=] { expand<direction, 8, 4, 16, false, 0>(p, count); }, after_expanding);
  });
}

constexpr double kPassCost = 4 * kOpCost;  // roughly, of one division on one vector

// One block of `divide`, with a half of h vectors and any shift.
template <Direction direction>
GF2RING_NOINLINE void divide_long(Vec* lower, size_t h, size_t shift, size_t present) {
  if (shift >= kVecBits) return divide_by_vectors<direction>(lower, h, shift / kVecBits, present);
  Vec* const upper = lower + h;
  const auto moved = [=](const Vec* below) { return load_bits(as_words(below), kVecBits - shift); };
  const Vec top[] = {upper[present - 1], zero()};
  if (present == h && direction == kForward) upper[0] ^= moved(top);
  const Vec bottom[] = {zero(), upper[0]};
  lower[0] ^= moved(bottom);
  // Downwards: a load just after a store a multiple of 4 KB away would wait for it.
  for (size_t i = present - 1; i > 0; --i) lower[i] ^= moved(upper + i - 1);
  if (present < h) lower[present] ^= moved(top);
  if (present == h && direction == kBackward) upper[0] ^= moved(top);
}

// The expansion in s_k, for digits of `digit` vectors. Depth first, so that the lower divisions
// stay in the cache.
template <Direction direction>
GF2RING_NOINLINE void expand_long(Vec* p, size_t count, size_t digit, unsigned k, size_t threads) {
  if (count <= digit) return;
  const size_t h = size_t{1} << (bit_length(count - 1) - 1);
  const auto below = [=](size_t upper) {
    expand_long<direction>(p + upper * h, upper ? count - h : h, digit, k, ceil_div(threads, 2));
  };
  in_order<direction>([=] { divide_long<direction>(p, h, h * kVecBits >> k, count - h); },
                      [=] { both_halves(bit_length(h / digit) * h * kPassCost, threads, below); });
}

// The conversion on `levels` index bits (4, 8 or 16), of which the lowest steps by `unit` vectors.
template <Direction direction>
GF2RING_NOINLINE void convert_long(Vec* p, size_t count, size_t unit, unsigned levels) {
  const unsigned k = levels / 2;
  for (size_t at = 0; at + 2 * unit < count; at += unit << levels) {
    Vec* const block = p + at;
    const size_t n = smaller(count - at, unit << levels);
    if (levels == 4) {
      for (size_t i = 0; i < unit; ++i) convert_sixteen<direction>(block + i, unit, n - i);
      continue;
    }
    in_order<direction>([=] { expand_long<direction>(block, n, unit << k, k, 1); },
                        [=] {
                          convert_long<direction>(block, n, unit << k, k);
                          convert_long<direction>(block, n, unit, k);
                        });
  }
}

// The conversion across the digits, on one strip of each. Digits lie a power of two apart, which
// caches take badly, so the strips are gathered first.
constexpr size_t kStrip = kBlock / 2;
template <Direction direction>
GF2RING_NOINLINE void convert_across_digits(Vec* p, size_t digits) {
  Scratch scratch;
  Vec* const strip = vectors(scratch, digits * kStrip);
  for (size_t d = 0; d < digits; ++d) {
    for (size_t i = 0; i < kStrip; ++i) strip[d * kStrip + i] = p[d * kDigit + i];
  }
  convert_long<direction>(strip, digits * kStrip, kStrip, 16);
  for (size_t d = 0; d < digits; ++d) {
    for (size_t i = 0; i < kStrip; ++i) p[d * kDigit + i] = strip[d * kStrip + i];
  }
}

// With convert_tile, the whole conversion of `count` vectors, a whole number of blocks.
template <Direction direction>
void convert_basis(Vec* p, size_t count, size_t threads) {
  const size_t digits = ceil_div(count, kDigit);
  const auto within = [=](size_t d) {
    convert_digit<direction>(p + d * kDigit, smaller(kDigit, count - d * kDigit));
  };
  const auto across = [=](size_t strip) {
    convert_across_digits<direction>(p + strip * kStrip, ceil_div(count - strip * kStrip, kDigit));
  };
  const auto on_digits = [&] {
    if (digits <= 16) {
      convert_long<direction>(p, count, kDigit, 4);
    } else {
      for_each_task(kDigit / kStrip, 12 * digits * kStrip * kPassCost, threads, across);
    }
    for_each_task(digits, 20 * kDigit * kPassCost, threads, within);
  };
  in_order<direction>([=] { expand_long<direction>(p, count, kDigit, 16, threads); }, on_digits);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
