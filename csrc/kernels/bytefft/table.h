// Between a string of rows and vectors that hold columns: transpositions of 16 rows at a time.
//
// A *pair* is two columns of 16 rows in one vector: lane b holds byte b of their four, and byte p
// of a lane is from row p. On the way, a vector holds n rows with the same byte of each together.
#pragma once

#include "kernels/bytefft/field.h"

namespace gf2ring::avx512 {
namespace {

// Vector i of block q, of 16 blocks.
struct Grid {
  Vec* at;
  size_t stride;
  GF2RING_INLINE Vec* operator[](size_t q) const { return at + q * stride; }
};

// A tile is as many vectors as it has pairs. The widest has a row in each.
constexpr size_t kWidestTile = 16;
constexpr size_t tile_for(size_t m) { return m <= 4 ? 2 : m <= 8 ? 4 : m <= 16 ? 8 : kWidestTile; }

// Two orders, each of which picks a vector's units from two vectors.
struct Orders {
  Pattern of[2];
};
template <class At>
constexpr Orders orders(At at) {
  return {
      {pattern([=](size_t i) { return at(0, i); }), pattern([=](size_t i) { return at(1, i); })}};
}

template <size_t unit>
GF2RING_INLINE void pick(Vec& first, Vec& second, Vec a, Vec b, Vec one, Vec other) {
  // Intel's CPUs take twice as long to pick bytes.
  if constexpr (unit < 4) {
    first.v = _mm512_permutex2var_epi8(a.v, one.v, b.v);
    second.v = _mm512_permutex2var_epi8(a.v, other.v, b.v);
  } else {
    first.v = _mm512_permutex2var_epi32(a.v, one.v, b.v);
    second.v = _mm512_permutex2var_epi32(a.v, other.v, b.v);
  }
}

// Interleaves two vectors of n rows, or undoes that.
template <size_t n, bool undo>
constexpr Orders kInterleaving = orders([](size_t half, size_t i) {
  const size_t unit = i / n,
               from = undo ? 2 * unit + half : unit % 2 * 64 / n + half * 32 / n + unit / 2;
  return (from * n + i % n) / (n < 4 ? 1 : 4);
});

// The same for the first step, whose rows lie as in the string, 2 m bytes apart. By m, up to the
// first that takes the widest tile.
struct RowOrders {
  Orders gather[kWidestTile + 2], scatter[kWidestTile + 2];
};
constexpr RowOrders kRowOrders = [] {
  RowOrders all{};
  for (size_t m = kLeastColumns; m < kWidestTile + 2; ++m) {
    const size_t n = 16 / tile_for(m), width = 32 / n, pitch = n == 1 ? 64 : 2 * m;
    all.gather[m] = orders([=](size_t half, size_t i) {
      const size_t row = i % (2 * n);
      return row / n * 64 + row % n * pitch + half * width + i / (2 * n);
    });
    all.scatter[m] =
        orders([=](size_t half, size_t i) { return i % pitch * 2 * n + half * n + i / pitch % n; });
  }
  return all;
}();

// One step between vectors of n rows and vectors of 2 n.
template <size_t n, bool undo, size_t unit, size_t size>
GF2RING_INLINE void step(Vec (&tile)[size], const Orders& orders) {
  constexpr size_t kParts = size * n / 16;  // into which the width is cut so far
  Vec next[size];
  GF2RING_UNROLL
  for (size_t i = 0; i < size / 2; ++i) {
    const size_t a = i / kParts * 2 * kParts + i % kParts, b = a + kParts;
    if (undo) {
      pick<unit>(next[a], next[b], tile[2 * i], tile[2 * i + 1], orders.of[0], orders.of[1]);
    } else {
      pick<unit>(next[2 * i], next[2 * i + 1], tile[a], tile[b], orders.of[0], orders.of[1]);
    }
  }
  GF2RING_UNROLL
  for (size_t i = 0; i < size; ++i) tile[i].v = next[i].v;
}

template <size_t n, bool undo, size_t size>
GF2RING_INLINE void later_steps(Vec (&tile)[size]) {
  if constexpr (n < 16) {
    if (undo) later_steps<2 * n, undo>(tile);
    step<n, undo, n>(tile, kInterleaving<n, undo>);
    if (!undo) later_steps<2 * n, undo>(tile);
  }
}

GF2RING_INLINE __mmask64 first_bytes(size_t count) { return (Word{1} << count) - 1; }

// Fills some blocks with the pairs of a string of `size` bytes, which goes on with zeros.
template <size_t width>
void gather(Grid pairs, size_t blocks, size_t m, const char* string, size_t size) {
  const Orders& first = kRowOrders.gather[smaller(m, kWidestTile + 1)];
  for (size_t q = 0; q < blocks; ++q) {
    for (size_t pair = 0; 2 * pair < m; pair += width) {
      Vec tile[width];
      size_t at = 32 * m * q + 4 * pair;
      GF2RING_UNROLL
      for (size_t i = 0; i < width; ++i, at += 32 / width * m) {
        if (at + sizeof(Vec) <= size) [[likely]] {
          tile[i].v = load(string + at).v;
        } else {
          tile[i].v =
              at < size ? _mm512_maskz_loadu_epi8(first_bytes(size - at), string + at) : zero().v;
        }
      }
      step<16 / width, false, 1>(tile, first);
      later_steps<32 / width, false>(tile);
      GF2RING_UNROLL
      for (size_t i = 0; i < width; ++i) pairs[q][pair + i].v = tile[i].v;
    }
  }
}

// Writes the first `size` bytes of the string of all 16 blocks. What a store writes past its rows,
// a later one overwrites.
template <size_t width>
void scatter(char* string, size_t size, Grid pairs, size_t m) {
  const Orders& last = kRowOrders.scatter[smaller(m, kWidestTile + 1)];
  for (size_t q = 0; q < 16; ++q) {
    for (size_t pair = round_up(ceil_div(m, 2), width); pair > 0;) {
      pair -= width;
      Vec tile[width];
      GF2RING_UNROLL
      for (size_t i = 0; i < width; ++i) tile[i].v = pairs[q][pair + i].v;
      later_steps<32 / width, true>(tile);
      step<16 / width, true, 1>(tile, last);
      size_t at = 32 * m * q + 4 * pair;
      GF2RING_UNROLL
      for (size_t i = 0; i < width; ++i, at += 32 / width * m) {
        if (at + sizeof(Vec) <= size) [[likely]] {
          store(string + at, tile[i]);
        } else if (at < size) {
          _mm512_mask_storeu_epi8(string + at, first_bytes(size - at), tile[i].v);
        }
      }
    }
  }
}

struct Transposer {
  decltype(&avx512::gather<2>) gather;
  decltype(&avx512::scatter<2>) scatter;
};
GF2RING_INLINE const Transposer& transposer_for(size_t m) {
  static constexpr Transposer kByTile[] = {{gather<2>, scatter<2>},
                                           {gather<4>, scatter<4>},
                                           {gather<8>, scatter<8>},
                                           {gather<16>, scatter<16>}};
  return kByTile[(m > 4) + (m > 8) + (m > 16)];
}

}  // namespace
}  // namespace gf2ring::avx512
