// The radix conversions of the additive FFT, on a polynomial over GF(2).
//
// With s_0 = x and s_(i+1) = s_i^2 + s_i, bit j of the result is the coefficient of the product
// of s_i over the bits i of j. For k a power of two s_k = x^(2^k) + x, so a conversion is an
// expansion in powers of s_k, then one conversion of the digits and one across them. The
// expansion halves blocks, by dividing them by the powers s_k^(2^t) = x^half + x^shift.
#pragma once

#include "base/interrupt.h"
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

// Calls part(i) for each i < count. Each takes about `ns`.
template <class Task>
GF2RING_INLINE void each_part(size_t count, double ns, size_t threads, const Task& part) {
  if (threads > 1) return for_each_task(count, ns, threads, part);
  for (size_t i = 0; i < count; ++i) part(i);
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
      constexpr Word kRound = top_word_mask(shift) << half;
      constexpr Word kDown = top_word_mask(half - shift) << shift;
      if (direction == kForward) move_down(kRound);
      move_down(direction == kForward ? kDown : kDown | kRound);
    } else if constexpr (d == 0) {
      const Vec first = upper[0], last = present < h ? zero() : upper[h - 1];
      Vec wrapped, below = first;
      if constexpr (2 * shift <= kWordBits && (direction == kBackward || !apart)) {
        // Shifts have the fewest ports, and here one serves both ends.
        const Vec turned = moved_up<shift, apart>(last, first);
        wrapped = turned & (apart ? broadcast(top_word_mask(shift)) : first_bits(shift));
        lower[0] = xor3(lower[0], turned, wrapped);
        if (direction == kForward) lower[0] ^= shl(wrapped, shift);
      } else {
        wrapped = moved_up<shift, apart>(last, zero());
        if (direction == kForward) below ^= wrapped;
        lower[0] ^= moved_up<shift, apart>(zero(), below);
      }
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

// Caches take addresses a power of two apart badly, so an unused vector follows each digit.
constexpr size_t kPitch = kDigit + 1;
constexpr size_t spaced(size_t i) { return i + i / kDigit; }

// Asks the caches for a vector that will soon be needed.
GF2RING_INLINE void prefetch([[maybe_unused]] const Vec* p) {
#ifdef GF2RING_GNU_DIALECT
  __builtin_prefetch(p, 0, 2);
#endif
}

// A string of `count` vectors, a whole number of blocks, in which vector i is first[spaced(i)].
struct Digits {
  Vec* first;
  size_t count;

  size_t size() const { return ceil_div(count, kDigit); }
  Vec* operator[](size_t d) const { return first + d * kPitch; }
  size_t length(size_t d) const { return smaller(kDigit, count - d * kDigit); }
};

// Adds n vectors of a string that has moved up by `shift` bits, a power of two up to a block. What
// comes before `from` in that string ends at `before`.
GF2RING_NOINLINE inline void add_moved(Vec* to, const Vec* before, const Vec* from, size_t n,
                                       size_t shift) {
  // Downwards: a load just after a store about a multiple of 4 KB away would wait for it.
  if (shift < kWordBits) {
    const auto moved = [=](Vec below, Vec here) {
      return funnel_shl(word_up(here, below), here, static_cast<unsigned>(shift));
    };
    Vec here = from[n - 1];
    for (size_t i = n - 1; i > 0; --i) {
      const Vec below = from[i - 1];
      to[i] ^= moved(below, here);
      here = below;
    }
    to[0] ^= moved(before[-1], here);
    return;
  }
  const size_t words = shift / kWordBits, head = ceil_div(words, kVecWords);
  for (size_t i = n - 1; i >= head; --i) to[i] ^= load(as_words(from + i) - words);
  for (size_t i = 0; i < head * kVecWords; ++i) {
    as_words(to)[i] ^= *(as_words(i < words ? before : from) + i - words);
  }
}

// The block of `divide` whose half is h digits. Its shift is h bits.
template <Direction direction>
void divide_digits(Digits p, size_t h, size_t threads) {
  static constexpr Vec kZeros[kBlock] = {};
  static_assert(2 * kMaxR / kVecBits / kDigit / 2 <= kBlock * kVecBits);
  const size_t last = p.size() - 1, n = p.length(last);
  const auto top = [=] {
    Vec* const to = n == kDigit ? p[last - h + 1] : p[last - h] + n;
    add_moved(to, p[last] + n, kZeros, ceil_div(h, kVecBits), h);
  };
  const auto one_digit = [=](size_t i) {
    const size_t d = last - i;
    add_moved(p[d - h], d == h ? kZeros + kBlock : p[d - 1] + kDigit, p[d], p.length(d), h);
  };
  in_order<direction>(top,
                      [=] { each_part(last + 1 - h, kDigit * kPassCost, threads, one_digit); });
}

// The expansion in s_16, and the conversion within each digit. Depth first, so that the lower
// divisions stay in the cache.
template <Direction direction>
GF2RING_NOINLINE void convert_digits(Digits p, size_t threads) {
  if (p.size() == 1) return convert_digit<direction>(p.first, p.count);
  const size_t h = size_t{1} << (bit_length(p.size() - 1) - 1);
  if (h == 64) poll_interrupt();
  const auto below = [=](size_t upper) {
    const size_t count = upper ? p.count - h * kDigit : h * kDigit;
    convert_digits<direction>({p[upper * h], count}, ceil_div(threads, 2));
  };
  // Halves of unequal length would leave a thread idle, so each of those has them all in turn.
  const auto halves = [=] {
    if (2 * p.size() > 3 * h) return each_part(2, 20 * h * kDigit * kPassCost, threads, below);
    convert_digits<direction>({p.first, h * kDigit}, threads);
    convert_digits<direction>({p[h], p.count - h * kDigit}, threads);
  };
  in_order<direction>([=] { divide_digits<direction>(p, h, threads); }, halves);
}

// The expansion in s_k of a string whose coefficients are `unit` vectors each.
template <Direction direction>
GF2RING_NOINLINE void expand_long(Vec* p, size_t count, size_t unit, unsigned k) {
  if (count <= unit << k) return;
  size_t h = unit << k;
  while (2 * h < count) h *= 2;
  in_order<direction>([=] { divide_by_vectors<direction>(p, h, h >> k, count - h); },
                      [=] {
                        expand_long<direction>(p, h, unit, k);
                        expand_long<direction>(p + h, count - h, unit, k);
                      });
}

// The conversion on `levels` index bits (a power of two); the lowest steps by `unit` vectors.
template <Direction direction>
GF2RING_NOINLINE void convert_long(Vec* p, size_t count, size_t unit, unsigned levels) {
  if (levels == 1) return;
  const unsigned k = levels / 2;
  for (size_t at = 0; at + 2 * unit < count; at += unit << levels) {
    Vec* const block = p + at;
    const size_t n = smaller(count - at, unit << levels);
    if (levels == 4 && n > 4 * unit) {
      for (size_t i = 0; i < unit; ++i) convert_sixteen<direction>(block + i, unit, n - i);
      continue;
    }
    in_order<direction>([=] { expand_long<direction>(block, n, unit, k); },
                        [=] {
                          convert_long<direction>(block, n, unit << k, k);
                          convert_long<direction>(block, n, unit, k);
                        });
  }
}

// The conversion across many digits, on one strip of each, which is gathered to stay in the cache.
constexpr size_t kStrip = kBlock / 2;
template <Direction direction>
GF2RING_NOINLINE void convert_across_digits(Vec* p, size_t digits) {
  Scratch scratch;
  Vec* const strip = vectors(scratch, digits * kStrip);
  for (size_t d = 0; d < digits; ++d) {
    for (size_t i = 0; i < kStrip; ++i) strip[d * kStrip + i] = p[d * kPitch + i];
  }
  convert_long<direction>(strip, digits * kStrip, kStrip, 16);
  for (size_t d = 0; d < digits; ++d) {
    for (size_t i = 0; i < kStrip; ++i) p[d * kPitch + i] = strip[d * kStrip + i];
  }
}

// With convert_tile, the whole conversion.
template <Direction direction>
void convert_basis(Digits p, size_t threads) {
  const auto on_strip = [=](size_t i) {
    convert_across_digits<direction>(p.first + i * kStrip, ceil_div(p.count - i * kStrip, kDigit));
  };
  const auto across = [&] {
    if (p.size() <= 32) return convert_long<direction>(p.first, spaced(p.count), kPitch, 16);
    for_each_task(kDigit / kStrip, 12 * p.size() * kStrip * kPassCost, threads, on_strip);
  };
  in_order<direction>([=] { convert_digits<direction>(p, threads); }, across);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
