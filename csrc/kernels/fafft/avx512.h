// The reduction and the conversions of rows.h, which states their contracts and includes this file.
// GF2P8AFFINEQB does the work of most of their shifts, and on other ports.
#pragma once

namespace gf2ring::avx512 {
namespace {

// Byte by byte, the upper word times z^4 + z^3 + z + 1 is a byte and a carry into the next. The
// carry out of the word is multiplied once more, and goes round to the lowest byte.
template <size_t n>
GF2RING_INLINE void add_reduced(Vec (&sum)[n], const Wide (&product)[n]) {
  constexpr Word kBytes = 0x80c060b0d86c361b, kCarries = 0x0d06030100000000;  // for map_bytes
  constexpr Word kLastCarry = 0xb0d0a0f050a04080;  // the matrix of kCarries, then kBytes
  const __m512i last_carry = in_register(broadcast(kLastCarry).v);
  Vec over[n], carry[n];
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) over[i].v = high(product[i]).v;
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) {
    carry[i].v = _mm512_mask_gf2p8affine_epi64_epi8(map_bytes<kCarries>(over[i]).v,
                                                    0x8080808080808080, over[i].v, last_carry, 0);
  }
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) {
    sum[i].v = xor3(sum[i], low(product[i]), map_bytes<kBytes>(over[i])).v;
  }
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) sum[i].v = (sum[i] ^ rotl<8>(carry[i])).v;
}

// Entry 8 q + p takes byte q of a word to its share of byte p. Its byte j selects the bits that
// reach bit j, or with `reversed` bit 7 - j.
using Map = Constants<64>;
constexpr Map as_blocks(const BitMatrix& m, bool reversed) {
  Map blocks{};
  for (size_t j = 0; j < 64; ++j) {
    for (size_t i = 0; i < 64; ++i) {
      const size_t byte = reversed ? 7 - i % 8 : i % 8;
      blocks.at[j / 8 * 8 + i / 8] |= (m.at[j] >> i & 1) << (8 * byte + j % 8);
    }
  }
  return blocks;
}
constexpr Map as_encoding(const BitMatrix& m) { return as_blocks(m, true); }
constexpr Map as_decoding(const BitMatrix& m) { return as_blocks(m, false); }

constexpr double kTileOperations = 150;  // fitted: over half of it is waiting for the cache

// Transposes the 8 x 8 bytes in each word lane.
GF2RING_INLINE void transpose_bytes(Vec (&rows)[8]) {
  GF2RING_UNROLL
  for (size_t round = 0; round < 3; ++round) {
    const size_t step = size_t{1} << round;
    const __m512i flip = (byte_indices() ^ broadcast(step * 0x0101010101010101)).v;
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) {
      if (i & step) continue;
      const __m512i upper = rows[i].v, lower = rows[i + step].v;
      rows[i].v = _mm512_mask_shuffle_epi8(upper, ~lower_halves(step), lower, flip);
      rows[i + step].v = _mm512_mask_shuffle_epi8(lower, lower_halves(step), upper, flip);
    }
  }
}

// Adds the images of two bytes of each element, under the blocks that `blocks` starts with, to the
// eight of a sum. A word holds a byte of each of eight elements. Forward, so do those of the sum.
// Backward, the data is the instruction's matrix, which leaves them as a byte of each of eight
// rows.
template <Direction direction>
GF2RING_INLINE void add_images(Vec (&sum)[8], Vec first, Vec second, const Word* blocks) {
  const auto image = [](Vec bytes, Word block) GF2RING_INLINE_LAMBDA {
    const __m512i constant = broadcast(block).v;
    return Vec{direction == kForward ? times_matrices(bytes.v, constant)
                                     : times_matrices(constant, bytes.v)};
  };
  GF2RING_UNROLL
  for (size_t p = 0; p < 8; ++p) {
    sum[p].v = xor3(sum[p], image(first, blocks[p]), image(second, blocks[8 + p])).v;
  }
}

// Calls use(g, images) with the sums that add_images gives for each byte g of the rows' words,
// under a map for each 64 rows.
template <Direction direction, class Use>
GF2RING_INLINE void map_columns(Rows rows, const Map* maps, Use use) {
  Scratch scratch;
  const size_t groups = round_up(ceil_div(rows.count, 8), 2);
  Vec* const bytes = vectors(scratch, 8 * groups);
  // As the instruction's data, these transpose its matrix. A matrix is read from its last byte.
  const Vec units = broadcast(direction == kForward ? 0x8040201008040201 : 0x0102040810204080);
  for (size_t q = 0; q < groups; ++q) {
    Vec eight[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) eight[7 - i].v = rows[8 * q + i].v;
    transpose_bytes(eight);
    GF2RING_UNROLL
    for (size_t g = 0; g < 8; ++g) bytes[8 * q + g].v = times_matrices(units.v, eight[g].v);
  }
  for (size_t g = 0; g < 8; ++g) {
    Vec sum[8];
    GF2RING_UNROLL
    for (size_t p = 0; p < 8; ++p) sum[p].v = zero().v;
    for (size_t q = 0; q < groups; q += 2) {
      const Word* const blocks = maps[q / 8].at + q % 8 * 8;
      add_images<direction>(sum, bytes[8 * q + g], bytes[8 * q + 8 + g], blocks);
    }
    use(g, sum);
  }
}

GF2RING_INLINE void store_eight(Vec* to, const Vec (&eight)[8]) {
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; ++i) to[i].v = eight[i].v;
}

// Calls use(i, row) for at least `count` rows, from the backward images of all eight bytes.
template <class Use>
GF2RING_INLINE void join_images(const Vec* images, size_t count, Use use) {
  for (size_t p = 0; 8 * p < count && p < 8; ++p) {
    Vec eight[8];
    GF2RING_UNROLL
    for (size_t g = 0; g < 8; ++g) eight[g].v = images[8 * g + p].v;
    transpose_bytes(eight);
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) use(8 * p + i, Vec{eight[i].v});
  }
}

GF2RING_NOINLINE inline void rows_to_tile(Vec* tile, Rows rows, const Map* maps) {
  map_columns<kForward>(rows, maps, [=](size_t g, Vec(&images)[8]) GF2RING_INLINE_LAMBDA {
    transpose_bytes(images);
    store_eight(tile + 8 * g, images);
  });
}

GF2RING_NOINLINE inline void tile_to_rows(Rows rows, Vec* tile, const Map* map) {
  static constexpr Map kUsual = as_decoding(kDecode);
  const Word* const blocks = (map ? map : &kUsual)->at;
  for (Vec* group = tile; group < tile + kTile; group += 8) {
    Vec bytes[8], sum[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) bytes[7 - i].v = group[i].v, sum[i].v = zero().v;
    transpose_bytes(bytes);
    GF2RING_UNROLL
    for (size_t q = 0; q < 8; q += 2) {
      add_images<kBackward>(sum, bytes[q], bytes[q + 1], blocks + 8 * q);
    }
    store_eight(group, sum);
  }
  join_images(tile, rows.count, [=](size_t i, Vec row) GF2RING_INLINE_LAMBDA { rows.set(i, row); });
}

GF2RING_NOINLINE inline void add_rows(Rows out, Rows in, const Map& map) {
  Scratch scratch;
  Vec* const all = vectors(scratch, kTile);
  in.count = smaller(in.count, 64);
  map_columns<kBackward>(in, &map, [=](size_t g, Vec(&images)[8]) GF2RING_INLINE_LAMBDA {
    store_eight(all + 8 * g, images);
  });
  join_images(all, out.count,
              [=](size_t i, Vec row) GF2RING_INLINE_LAMBDA { out.set(i, out[i] ^ row); });
}

}  // namespace
}  // namespace gf2ring::avx512
