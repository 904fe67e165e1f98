// The operations on one vector that kernels/rotation/generic_walk.cpp asks of a variant.
#pragma once

#include "kernels/common/word_arrays.h"

namespace gf2ring::avx512 {
namespace {

// Transposes each word, as a matrix of 8 by 8 bits.
GF2RING_INLINE Vec transpose_bits(Vec x) {
  const Vec backwards = byte_indices() ^ broadcast(0x0707070707070707);
  return {times_matrices(broadcast(0x8040201008040201).v, _mm512_shuffle_epi8(x.v, backwards.v))};
}

// Transposes the vector, as a matrix of 8 by 8 bytes.
GF2RING_INLINE Vec transpose_bytes(Vec x) {
  const Vec from =
      select(broadcast(0x0707070707070707), shr(byte_indices(), 3), shl(byte_indices(), 3));
  return {_mm512_permutexvar_epi8(from.v, x.v)};
}

GF2RING_INLINE Vec interleaved(Vec x) { return transpose_bytes(transpose_bits(x)); }
GF2RING_INLINE Vec deinterleaved(Vec x) { return transpose_bits(transpose_bytes(x)); }

GF2RING_INLINE Vec all_keys(uint32_t key) { return {_mm512_set1_epi32(static_cast<int>(key))}; }

GF2RING_INLINE Vec count_if_below(Vec count, Vec a, Vec b) {
  return {
      _mm512_mask_add_epi32(count.v, _mm512_cmplt_epu32_mask(a.v, b.v), count.v, all_keys(1).v)};
}

// By a shift, since a compiler may turn a masked move into a masked load.
GF2RING_INLINE Vec keep_if_equal(Vec keys, Vec a, Vec b) {
  return {_mm512_srlv_epi32(keys.v, _mm512_slli_epi32((a ^ b).v, 5))};
}

}  // namespace
}  // namespace gf2ring::avx512
