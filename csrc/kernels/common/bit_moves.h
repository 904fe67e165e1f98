// Fixed movements of bits within a vector.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr unsigned kVecLevels = bit_length(kVecBits) - 1;

// The bits of a word whose index has bit `distance` clear.
constexpr Word lower_halves(size_t distance) { return ~Word{0} / ((Word{1} << distance) + 1); }

// The same within a vector.
template <size_t distance>
GF2RING_INLINE Vec lower_halves() {
  if constexpr (distance < kWordBits) {
    return broadcast(lower_halves(distance));
  } else {
    constexpr auto mask = [](size_t i) { return i * kWordBits & distance ? 0 : ~Word{0}; };
    static constexpr Word kMasks[] = {mask(0), mask(1), mask(2), mask(3),
                                      mask(4), mask(5), mask(6), mask(7)};
    return load(kMasks);
  }
}

// Three rounds of a transposition of 64 x 64 bits, on eight of its rows that are `apart` apart.
template <size_t apart>
GF2RING_INLINE void transpose_rounds(Vec* rows) {
  GF2RING_UNROLL
  for (size_t round = 0; round < 3; ++round) {
    const size_t step = size_t{1} << round;
    const auto distance = static_cast<unsigned>(step * apart);
    const Vec mask = broadcast(lower_halves(distance));
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) {
      if (i & step) continue;
      // By member, or GCC keeps the array in memory.
      const Vec upper{rows[i].v}, lower{rows[i + step].v};
      rows[i].v = select(mask, upper, shl(lower, distance)).v;
      rows[i + step].v = select(mask, shr(upper, distance), lower).v;
    }
  }
}

// The linear map of a byte that moves bit i to bit i ^ c, in the form that map_bytes takes.
constexpr Word flip_map(size_t c) {
  Word images = 0;
  for (size_t i = 0; i < 8; ++i) images |= Word{1} << (8 * i + (i ^ c));
  return images;
}

// Moves bit i to bit i ^ c.
template <size_t c>
GF2RING_INLINE Vec flip_bits(Vec a) {
  constexpr size_t kInByte = c % 8;
  if constexpr (c >= 8) a = flip_bytes<c / 8>(a);
  if constexpr (kInByte != 0) a = map_bytes<flip_map(kInByte)>(a);
  return a;
}

constexpr size_t kGroupVectors = 4;

// Calls visit(first, group) with an array for each kGroupVectors of `count` vectors, and a shorter
// one for the rest. Working on a group step by step hides the latency of a long chain of steps.
template <class Visit>
GF2RING_INLINE void in_groups(size_t count, Visit visit) {
  size_t first = 0;
  for (Vec group[kGroupVectors]; first + kGroupVectors <= count; first += kGroupVectors) {
    visit(first, group);
  }
  if (Vec group[1]; count - first == 1) visit(first, group);
  if (Vec group[2]; count - first == 2) visit(first, group);
  if (Vec group[3]; count - first == 3) visit(first, group);
}

GF2RING_INLINE Vec reverse_bits(Vec a) { return flip_bits<kVecBits - 1>(a); }

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
