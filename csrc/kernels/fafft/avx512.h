// The conversions of rows.h, which states their contract and includes this file. Half way through
// the transposition each byte holds eight rows of one column, and GF2P8AFFINEQB maps it.
#pragma once

namespace gf2ring::avx512 {
namespace {

// Entry 8 q + p takes byte q of a word to its share of byte p.
using Map = Constants<64>;
constexpr Map as_map(const BitMatrix& m) {
  Map blocks{};
  for (size_t j = 0; j < 64; ++j) {
    for (size_t i = 0; i < 64; ++i) {
      blocks.at[j / 8 * 8 + i / 8] |= (m.at[j] >> i & 1) << (8 * (7 - i % 8) + j % 8);
    }
  }
  return blocks;
}

constexpr double kTileOperations = 150;  // fitted: over half of it is waiting for the cache

// Adds the images of two bytes of each word, which `blocks` starts with, to the eight of a sum.
GF2RING_INLINE void add_images(Vec (&sum)[8], Vec first, Vec second, const Word* blocks) {
  GF2RING_UNROLL
  for (size_t p = 0; p < 8; ++p) {
    sum[p].v = xor3(sum[p], {times_matrices(first.v, broadcast(blocks[p]).v)},
                    {times_matrices(second.v, broadcast(blocks[8 + p]).v)})
                   .v;
  }
}

GF2RING_NOINLINE inline void rows_to_tile(Vec* tile, Rows rows, const Map* maps) {
  Scratch scratch;
  const size_t groups = round_up(ceil_div(rows.count, 8), 2);
  Vec* const bytes = vectors(scratch, 8 * groups);
  for (size_t q = 0; q < groups; ++q) {
    Vec eight[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) eight[i].v = rows[8 * q + i].v;
    transpose_rounds<1>(eight);
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) bytes[8 * q + i] = eight[i];
  }
  for (size_t i = 0; i < 8; ++i) {
    Vec sum[8];
    GF2RING_UNROLL
    for (size_t p = 0; p < 8; ++p) sum[p].v = zero().v;
    for (size_t q = 0; q < groups; q += 2) {
      add_images(sum, bytes[8 * q + i], bytes[8 * q + 8 + i], maps[q / 8].at + q % 8 * 8);
    }
    transpose_rounds<8>(sum);
    GF2RING_UNROLL
    for (size_t p = 0; p < 8; ++p) tile[8 * p + i] = {sum[p].v};
  }
}

GF2RING_NOINLINE inline void tile_to_rows(Rows rows, Vec* tile, const Map* map) {
  static constexpr Map kUsual = as_map(kDecode);
  const Word* const blocks = (map ? map : &kUsual)->at;
  transpose_half_way<8>(tile);
  for (size_t i = 0; i < 8; ++i) {
    Vec sum[8];
    GF2RING_UNROLL
    for (size_t p = 0; p < 8; ++p) sum[p].v = zero().v;
    for (size_t q = 0; q < 8; q += 2) {
      add_images(sum, tile[8 * q + i], tile[8 * q + 8 + i], blocks + 8 * q);
    }
    GF2RING_UNROLL
    for (size_t p = 0; p < 8; ++p) tile[8 * p + i] = {sum[p].v};
  }
  for (size_t p = 0; 8 * p < rows.count && p < 8; ++p) {
    Vec eight[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) eight[i] = tile[8 * p + i];
    transpose_rounds<1>(eight);
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) rows.set(8 * p + i, eight[i]);
  }
}

}  // namespace
}  // namespace gf2ring::avx512
