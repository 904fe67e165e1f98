// Maximum-likelihood decoding of repeated RM(1, 7) words, by the Walsh-Hadamard transform.
//
// Each 16-bit field of a vector works on a different block, so nothing crosses a vector. The
// transform adds and subtracts whole words: a field may borrow from its neighbour on the way, and
// is whole again once it holds a Hamming distance, which is never negative.
#pragma once

#include "base/contract.h"
#include "kernels/common/word_arrays.h"
#include "kernels/hqc_code/hqc_code.h"

#ifdef GF2RING_HQC_CODE_VARIANT
#include GF2RING_HQC_CODE_VARIANT
#endif

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kFields = 4 * kVecWords;
constexpr size_t kNibbleCopies = 15;  // as many as a nibble can count

GF2RING_INLINE Vec every_field(Word value) { return broadcast(value * 0x0001000100010001); }

#ifndef GF2RING_HQC_CODE_VARIANT
GF2RING_INLINE Vec subtract_words(Vec a, Vec b) {
  const Vec ones = broadcast(~Word{0});
  return add_words(a ^ ones, b) ^ ones;
}

// For fields below 2^15, a mask of at least the low 15 bits of those where a < b.
GF2RING_INLINE Vec fields_less(Vec a, Vec b) {
  const Vec top = add_words(a ^ every_field(0x7FFF), b) & every_field(0x8000);
  return subtract_words(top, shr(top, 15));
}
#endif

template <size_t kSize>
GF2RING_INLINE void walsh_hadamard(Vec (&a)[kSize]) {
  GF2RING_UNROLL
  for (size_t half = 1; half < kSize; half *= 2) {
    GF2RING_UNROLL
    for (size_t i = 0; i < kSize; ++i) {
      if (i & half) continue;
      const Vec sum = add_words(a[i], a[i + half]);
      a[i + half] = subtract_words(a[i], a[i + half]);
      a[i] = sum;
    }
  }
}

// Transposes the 4 x 4 fields that lie in the same word of four vectors.
GF2RING_INLINE void transpose_fields(Vec (&a)[4]) {
  const auto exchange = [](Vec& low, Vec& high, unsigned shift, Word kept) {
    const Vec new_low = select(broadcast(kept), low, shl(high, shift));
    high = select(broadcast(kept), shr(low, shift), high);
    low = new_low;
  };
  exchange(a[0], a[1], 16, 0x0000FFFF0000FFFF);
  exchange(a[2], a[3], 16, 0x0000FFFF0000FFFF);
  exchange(a[0], a[2], 32, 0x00000000FFFFFFFF);
  exchange(a[1], a[3], 32, 0x00000000FFFFFFFF);
}

// Bit j = 16 u + 4 t + s of a block has its ones, over at most kNibbleCopies copies, counted in
// nibble t of counts[4 u + s]. Word i of block b is columns[i * kFields + b]. In the result, field
// f of word i is block f * kVecWords + i.
inline void count_ones(Vec* counts, const Word* columns, size_t copies) {
  for (size_t half = 0; half < 2; ++half) {
    Vec sums[16];
    GF2RING_UNROLL
    for (size_t i = 0; i < 16; ++i) sums[i] = zero();
    for (size_t copy = 0; copy < copies; ++copy) {
      const Word* column = columns + (2 * copy + half) * kFields;
      Vec units[4] = {load(column), load(column + kVecWords), load(column + 2 * kVecWords),
                      load(column + 3 * kVecWords)};
      transpose_fields(units);
      GF2RING_UNROLL
      for (unsigned i = 0; i < 16; ++i) {
        sums[i] = add_words(sums[i], shr(units[i / 4], i % 4) & every_field(0x1111));
      }
    }
    GF2RING_UNROLL
    for (size_t i = 0; i < 16; ++i) counts[16 * half + i] = sums[i];
  }
}

// The transform over the high three bits of j. It is linear, so further counts may be added.
inline void transform_high_bits(Vec* spectrum, const Vec* counts, bool add) {
  for (unsigned low = 0; low < 16; ++low) {
    Vec a[8];
    GF2RING_UNROLL
    for (size_t u = 0; u < 8; ++u)
      a[u] = shr(counts[4 * u + low % 4], low / 4 * 4) & every_field(15);
    walsh_hadamard(a);
    GF2RING_UNROLL
    for (size_t u = 0; u < 8; ++u) {
      spectrum[16 * u + low] = add ? add_words(spectrum[16 * u + low], a[u]) : a[u];
    }
  }
}

// Ends the transform, and returns the nearest symbols. Only a smaller distance displaces the best
// so far, so the first of equals stays.
inline Vec nearest_symbols(const Vec* spectrum, size_t copies) {
  const Vec length = every_field(128 * copies), half_length = every_field(64 * copies);
  Vec least = length, nearest = zero(), symbol = zero();
  for (size_t high = 0; high < 8; ++high) {
    Vec a[16];
    GF2RING_UNROLL
    for (size_t i = 0; i < 16; ++i) a[i] = spectrum[16 * high + i];
    walsh_hadamard(a);
    GF2RING_UNROLL
    for (size_t i = 0; i < 16; ++i) {
      // Every word but that of symbol 0 is half ones.
      const Vec plain = i == 0 && high == 0 ? a[i] : add_words(a[i], half_length);
      const Vec complemented = fields_less(half_length, plain);
      const Vec distance = select(complemented, subtract_words(length, plain), plain);
      const Vec better = fields_less(distance, least);
      least = select(better, distance, least);
      nearest = select(better, xor_and(symbol, complemented, every_field(128)), nearest);
      symbol = add_words(symbol, every_field(1));
    }
  }
  return nearest;
}

inline void decode_blocks(uint8_t* symbols, const Word* blocks, size_t n1, size_t copies) {
  GF2RING_REQUIRE(copies > 0 && 128 * copies < 1 << 15);  // a distance fits in a field
  Scratch scratch;
  Word* const columns = scratch.zeroed_words(2 * copies * kFields);
  Vec* const counts = vectors(scratch, 32);
  Vec* const spectrum = vectors(scratch, 128);
  Vec* const nearest = vectors(scratch, 1);
  for (size_t first = 0; first < n1; first += kFields) {
    const size_t count = smaller(n1 - first, kFields);
    for (size_t block = 0; block < count; ++block) {
      for (size_t i = 0; i < 2 * copies; ++i) columns[i * kFields + block] = *blocks++;
    }
    for (size_t copy = 0; copy < copies; copy += kNibbleCopies) {
      count_ones(counts, columns + 2 * copy * kFields, smaller(copies - copy, kNibbleCopies));
      transform_high_bits(spectrum, counts, copy > 0);
    }
    *nearest = nearest_symbols(spectrum, copies);
    for (size_t i = 0; i < count; ++i) {
      symbols[first + i] =
          static_cast<uint8_t>(as_words(nearest)[i % kVecWords] >> (i / kVecWords * 16));
    }
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
