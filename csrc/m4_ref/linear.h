// A constant matrix applied to a slice, as straight-line XORs.
//
// Eight outputs stay in registers while the inputs stream past in pairs. Each output takes one,
// the other or their sum, so a dense matrix costs 3 XORs for 8 entries and nothing is spilled.
#pragma once

#include "m4_ref/constants.h"

namespace gf2ring::m4_ref {

// Bits 2k and 2k + 1 say which of inputs `column` and `column + 1` enter output `row + k`.
constexpr Word32 tile_of(const Matrix& m, size_t row, size_t column) {
  Word32 tile = 0;
  for (size_t k = 0; k < 8; ++k) tile |= (m[row + k] >> column & 3) << 2 * k;
  return tile;
}

template <Word32 Tile, size_t... K>
GF2RING_INLINE void add_tile(Word32* sums, const Word32* pair, std::index_sequence<K...>) {
  const Word32 terms[4] = {0, pair[0], pair[1], pair[0] ^ pair[1]};
  ((sums[K] ^= terms[Tile >> 2 * K & 3]), ...);
}

template <const Matrix& M, size_t Row, size_t... Pair>
GF2RING_INLINE void add_rows(Word32* out, const Word32* in, std::index_sequence<Pair...>) {
  Word32 sums[8];
  for (size_t k = 0; k < 8; ++k) sums[k] = out[Row + k];
  (add_tile<tile_of(M, Row, 2 * Pair)>(sums, in + 2 * Pair, std::make_index_sequence<8>{}), ...);
  for (size_t k = 0; k < 8; ++k) out[Row + k] = sums[k];
}

// out[0..32) += M in[0..Inputs), further inputs being zero. No overlap.
template <const Matrix& M, size_t Inputs = 32>
GF2RING_NOINLINE void add_image(Word32* out, const Word32* in) {
  constexpr std::make_index_sequence<Inputs / 2> pairs;
  add_rows<M, 0>(out, in, pairs);
  add_rows<M, 8>(out, in, pairs);
  add_rows<M, 16>(out, in, pairs);
  add_rows<M, 24>(out, in, pairs);
}

}  // namespace gf2ring::m4_ref
