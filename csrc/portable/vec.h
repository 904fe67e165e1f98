// The portable vector: one word. This file states the contract that every backend's vec.h meets.
//
// Nothing here branches on a value or indexes by one. Counts and lengths are public, except for
// the counts of shl, shr and the funnel shifts, which may be secret.
#pragma once

#include <string.h>

#include "base/ct.h"
#include "base/word.h"

namespace gf2ring::portable {
namespace {

struct Vec {
  Word v;
};
constexpr size_t kVecWords = 1;

// Rough times in nanoseconds, for the planners, which `make calibrate` refits: one logical
// operation, one wide_mul, and the rest of ProductWork.
constexpr double kOpCost = 0.13;
constexpr double kWideMulCost = 11;
constexpr double kMoveCost = 0.4, kFarMoveCost = 0.1, kCallCost = 2;

GF2RING_INLINE Vec zero() { return {0}; }
GF2RING_INLINE Vec broadcast(Word w) { return {w}; }

// At any alignment.
GF2RING_INLINE Vec load(const void* p) {
  Vec a;
  memcpy(&a.v, p, sizeof a.v);
  return a;
}
GF2RING_INLINE void store(void* p, Vec a) { memcpy(p, &a.v, sizeof a.v); }

// Touch the first n <= kVecWords words alone. A load gives zero for the rest.
GF2RING_INLINE Vec load_partial(const Word* p, size_t n) { return n ? load(p) : zero(); }
GF2RING_INLINE void store_partial(Word* p, Vec a, size_t n) {
  if (n) store(p, a);
}

GF2RING_INLINE Vec operator^(Vec a, Vec b) { return {a.v ^ b.v}; }
GF2RING_INLINE Vec operator&(Vec a, Vec b) { return {a.v & b.v}; }
GF2RING_INLINE Vec operator|(Vec a, Vec b) { return {a.v | b.v}; }
GF2RING_INLINE Vec andnot(Vec a, Vec b) { return {~a.v & b.v}; }
GF2RING_INLINE Vec xor3(Vec a, Vec b, Vec c) { return a ^ b ^ c; }
GF2RING_INLINE Vec xor_and(Vec a, Vec b, Vec c) { return a ^ (b & c); }
GF2RING_INLINE Vec majority(Vec a, Vec b, Vec c) { return (a & b) ^ (c & (a ^ b)); }
// Bit by bit: a where the mask is set, b elsewhere.
GF2RING_INLINE Vec select(Vec mask, Vec a, Vec b) { return b ^ (mask & (a ^ b)); }

// Word by word, with counts below 64.
GF2RING_INLINE Vec shl(Vec a, unsigned n) { return {a.v << n}; }
GF2RING_INLINE Vec shr(Vec a, unsigned n) { return {a.v >> n}; }
template <unsigned n>
GF2RING_INLINE Vec rotl(Vec a) {
  return {a.v << n | a.v >> (-n & 63)};
}
// The low word of (high:low) >> n, and the high word of (high:low) << n.
GF2RING_INLINE Vec funnel_shr(Vec low, Vec high, unsigned n) {
  return {low.v >> n | high.v << 1 << (63 - n)};
}
GF2RING_INLINE Vec funnel_shl(Vec low, Vec high, unsigned n) {
  return {high.v << n | low.v >> 1 >> (63 - n)};
}
GF2RING_INLINE Vec add_words(Vec a, Vec b) { return {a.v + b.v}; }
GF2RING_INLINE Vec popcount_words(Vec a) { return {ct::popcount(a.v)}; }
GF2RING_INLINE Vec equal_words(Vec a, Vec b) { return {ct::equal_mask(a.v, b.v)}; }  // masks

GF2RING_INLINE Word sum_of_words(Vec a) { return a.v; }

// Bit i says whether word i is not zero. For variable-time code.
GF2RING_INLINE unsigned nonzero_words(Vec a) { return a.v != 0; }

// Words k to k + kVecWords - 1 of the string (low, high), for k <= kVecWords.
template <size_t k>
GF2RING_INLINE Vec align(Vec low, Vec high) {
  return k ? high : low;
}

// Replaces the string (a, b) by the words a0 b0 a1 b1 ..., and the other way round.
GF2RING_INLINE void zip(Vec&, Vec&) {}
GF2RING_INLINE void unzip(Vec&, Vec&) {}

// Transposes the square matrix of words in rows[0 .. kVecWords).
GF2RING_INLINE void transpose_words(Vec*) {}

// Moves byte i of the vector to byte i ^ c.
template <size_t c>
GF2RING_INLINE Vec flip_bytes(Vec a) {
  Word x = a.v;
  if constexpr (c & 1) x = (x >> 8 & 0x00ff00ff00ff00ff) | (x & 0x00ff00ff00ff00ff) << 8;
  if constexpr (c & 2) x = (x >> 16 & 0x0000ffff0000ffff) | (x & 0x0000ffff0000ffff) << 16;
  if constexpr (c & 4) x = x >> 32 | x << 32;
  return {x};
}

// Applies one linear map to every byte. Byte i of `images` is the image of bit i.
template <Word images>
GF2RING_INLINE Vec map_bytes(Vec a) {
  Word sum = 0;
  GF2RING_UNROLL
  for (int distance = -7; distance <= 7; ++distance) {
    Word movers = 0;  // the bits whose image has a bit at this distance
    GF2RING_UNROLL
    for (int i = 0; i < 8; ++i) {
      if (i + distance >= 0 && i + distance < 8) movers |= (images >> (9 * i + distance) & 1) << i;
    }
    const Word moved = a.v & movers * 0x0101010101010101;
    sum ^= distance < 0 ? moved >> -distance : moved << distance;
  }
  return {sum};
}

// The 128-bit carry-less products of the words of a and b, pair by pair, in the layout that is
// cheapest here. low() and high() give their halves. For a and b within longer strings,
// even ^ (odd moved up by a word) adds the products up, each at the place of its words.
struct Wide {
  Vec even, odd;
};
GF2RING_INLINE Vec low(Wide p) { return p.even; }
GF2RING_INLINE Vec high(Wide p) { return p.odd; }

// Carry-less products come from integer ones. Operands keep every fourth bit, and at most 15 of
// them, so the sum in each four-bit group of the result never carries into the next.
template <class Integer>
GF2RING_INLINE Integer spaced_product(Word a, Word b) {
  constexpr Word kEveryFourth = 0x1111111111111111;
  constexpr Integer kKept = ~Integer{0} / 15;
  Integer product = 0;
  GF2RING_UNROLL
  for (unsigned k = 0; k < 4; ++k) {
    Integer sum = 0;
    GF2RING_UNROLL
    for (unsigned i = 0; i < 4; ++i) {
      sum ^= Integer{a & kEveryFourth << i} * (b & kEveryFourth << ((k - i) & 3));
    }
    product |= sum & kKept << k;
  }
  return product;
}

#if defined(__SIZEOF_INT128__) && !defined(GF2RING_NO_INT128)
GF2RING_NOINLINE inline Wide wide_mul(Vec a, Vec b) {
  __extension__ using Integer = unsigned __int128;
  Integer product = spaced_product<Integer>(a.v & ~Word{15}, b.v);
  // The four bits left out are too close together to meet in any sum.
  GF2RING_UNROLL
  for (unsigned i = 0; i < 4; ++i) product ^= Integer{a.v & 15} * (b.v & 0x1111111111111111 << i);
  return {{static_cast<Word>(product)}, {static_cast<Word>(product >> 64)}};
}
#else
GF2RING_NOINLINE inline Wide wide_mul(Vec a, Vec b) {
  const Word a0 = a.v & 0xffffffff, a1 = a.v >> 32, b0 = b.v & 0xffffffff, b1 = b.v >> 32;
  const Word p0 = spaced_product<Word>(a0, b0), p2 = spaced_product<Word>(a1, b1);
  const Word p1 = spaced_product<Word>(a0 ^ a1, b0 ^ b1) ^ p0 ^ p2;
  return {{p0 ^ p1 << 32}, {p2 ^ p1 >> 32}};
}
#endif

// wide_mul(a, a), which only spreads the bits.
GF2RING_INLINE Wide wide_square(Vec a) {
  const auto spread = [](Word x) {
    Word mask = 0x0000ffff0000ffff;
    GF2RING_UNROLL
    for (unsigned s = 16; s; s /= 2) {
      x = (x | x << s) & mask;
      mask ^= mask << (s / 2);
    }
    return Vec{x};
  };
  return {spread(a.v & 0xffffffff), spread(a.v >> 32)};
}

// The part of a vector that one carry-less multiply instruction covers. It has ^, xor3, wide_mul,
// low and high, and the leaves of a product work on one part at a time.
using Part = Vec;

}  // namespace
}  // namespace gf2ring::portable
