// Between rows of bits and tiles of field elements. A *tile* is 64 vectors: word w of vector i
// belongs to bit i of word w of each row. Rows are single vectors, `stride` apart.
//
// A variant may bring its own form of all that follows its inclusion.
#pragma once

#include "kernels/fafft/basis.h"
#include "kernels/fafft/field.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kTile = 64;

// The vectors start, start + stride, ... of a string with the spacing of Digits, which a tile is
// too short to show. Rows past the first `count` are zero, and are neither read nor written.
struct Rows {
  Vec* string;
  size_t start, stride, count;

  GF2RING_INLINE Vec operator[](size_t i) const { return i < count ? at(i) : zero(); }
  GF2RING_INLINE void set(size_t i, Vec a) const {
    if (i < count) at(i) = a;
  }
  GF2RING_INLINE Rows from(size_t i) const {
    return {string, start + i * stride, stride, count - i};
  }

  void prefetch_all() const {
    for (size_t i = 0; i < count; ++i) prefetch(&at(i));
  }

 private:
  GF2RING_INLINE Vec& at(size_t i) const { return string[spaced(start + i * stride)]; }
};

// Those rows of p that lie below vector `end`.
inline Rows rows_of(Digits p, size_t start, size_t stride, size_t end = ~size_t{0}) {
  end = smaller(end, p.count);
  return {p.first, start, stride, start < end ? ceil_div(end - start, stride) : 0};
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA

#ifdef GF2RING_FAFFT_VARIANT
#include GF2RING_FAFFT_VARIANT
#else

namespace gf2ring::GF2RING_ISA {
namespace {

// Adds each product, reduced word by word, to its sum. z^64 = (1 + z)(1 + z^3), and what that
// pushes out of the word comes round again. Several go step by step, which hides the latency of
// each.
template <size_t n>
GF2RING_INLINE void add_reduced(Vec (&sum)[n], const Wide (&product)[n]) {
  Vec over[n];
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) over[i] = high(product[i]), sum[i] ^= low(product[i]);
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) over[i] = xor3(over[i], shr(over[i], 60), shr(over[i], 61));
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) over[i] ^= add_words(over[i], over[i]);
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) sum[i] = xor3(sum[i], over[i], shl(over[i], 3));
}

constexpr BitMatrix transposed(const BitMatrix& m) {
  BitMatrix t{};
  for (size_t i = 0; i < 64; ++i) {
    for (size_t j = 0; j < 64; ++j) t.at[i] |= (m.at[j] >> i & 1) << j;
  }
  return t;
}

// The method of the four Russians: all sixteen sums of each four rows, from which to pick.
template <size_t count>
class RowSums {
 public:
  GF2RING_INLINE RowSums(Vec* room, Rows rows) : sums_(room) {
    for (size_t group = 0; group < count / 4; ++group) {
      Vec sum[16] = {zero()};
      GF2RING_UNROLL
      for (size_t i = 0; i < 4; ++i) {
        const Vec row = rows[4 * group + i];
        GF2RING_UNROLL
        for (size_t j = 0; j < size_t{1} << i; ++j) sum[(size_t{1} << i) + j] = sum[j] ^ row;
      }
      GF2RING_UNROLL
      for (size_t j = 0; j < 16; ++j) room[16 * group + j] = sum[j];
    }
  }

  // The sum of the rows that a public word selects.
  GF2RING_INLINE Vec operator()(Word selected) const {
    const auto term = [&](size_t group) {
      return sums_[16 * group + (selected >> 4 * group & 15)];
    };
    Vec total = term(0) ^ term(1);
    GF2RING_UNROLL
    for (size_t group = 2; group < count / 4; group += 2) {
      total = xor3(total, term(group), term(group + 1));
    }
    return total;
  }

 private:
  const Vec* sums_;
};

// Adds the image of each column of the first 64 rows of `in` to that column of `out`. The map is
// from as_decoding: bit j of its entry i selects row j for row i.
GF2RING_NOINLINE inline void add_rows(Rows out, Rows in, const BitMatrix& selections) {
  Scratch scratch;
  Vec* const room = vectors(scratch, 2 * kTile);
  const auto add = [&](const auto& sum, size_t first) GF2RING_INLINE_LAMBDA {
    for (size_t i = 0; i < kTile; ++i) out.set(i, out[i] ^ sum(selections.at[i] >> first));
  };
  for (size_t first = 0; first < smaller(in.count, 64); first += 32) {
    const Rows rest = in.from(first);
    rest.count <= 8 ? add(RowSums<8>(room, rest), first) : add(RowSums<32>(room, rest), first);
  }
}

// A BitMatrix, in the form that rows_to_tile takes, and in that of tile_to_rows and add_rows.
using Map = BitMatrix;
constexpr Map as_encoding(const BitMatrix& m) { return transposed(m); }
constexpr Map as_decoding(const BitMatrix& m) { return transposed(m); }

// Operations for each vector of a tile, in the three conversions of a product.
constexpr double kTileOperations = 130;

// Three of the six rounds that transpose the 64 x 64 bits in each word lane of a tile.
template <size_t step>
GF2RING_INLINE void transpose_half_way(Vec* tile) {
  for (size_t group = 0; group < 8; ++group) {
    Vec* const first = tile + (step == 1 ? 8 * group : group);
    Vec rows[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) rows[i] = first[i * step];
    transpose_rounds<step>(rows);
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) first[i * step] = rows[i];
  }
}

GF2RING_NOINLINE inline void transpose_bits(Vec* tile) {
  transpose_half_way<1>(tile);
  transpose_half_way<8>(tile);
}

// With the matrix known at compile time, every choice of a sum is a fixed address.
template <const BitMatrix& matrix, size_t count>
GF2RING_NOINLINE void set_rows(Rows out, Rows in) {
  static constexpr BitMatrix kSelections = transposed(matrix);
  Scratch scratch;
  const RowSums<count> sum(vectors(scratch, 4 * count), in);
  GF2RING_UNROLL
  for (size_t i = 0; i < kTile; ++i) out.set(i, sum(kSelections.at[i]));
}

// Each element becomes the image of its column, under a map for each 64 rows. The first map is that
// of kWorth<0>.
inline void rows_to_tile(Vec* tile, Rows rows, const Map* maps) {
  const Rows out{tile, 0, 1, kTile};
  if (rows.count <= 32) {
    set_rows<kWorth<0>, 32>(out, rows);
  } else {
    set_rows<kWorth<0>, 64>(out, rows);
  }
  for (size_t g = 1; 64 * g < rows.count; ++g) add_rows(out, rows.from(64 * g), maps[g]);
  transpose_bits(tile);
}

// Each column becomes the image of its element, under kDecode if the map is null. Uses up the tile.
inline void tile_to_rows(Rows rows, Vec* tile, const Map* map) {
  transpose_bits(tile);
  if (!map) return set_rows<kDecode, 64>(rows, {tile, 0, 1, kTile});
  for (size_t i = 0; i < kTile; ++i) rows.set(i, zero());
  add_rows(rows, {tile, 0, 1, kTile}, *map);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA

#endif
