// The kernels of kernels/sampler/fixed_weight.h.
#pragma once

#include "kernels/sampler/tiles.h"

namespace gf2ring::avx2 {
namespace {

GF2RING_INLINE Vec dwords(size_t value) { return {_mm256_set1_epi32(static_cast<int>(value))}; }
GF2RING_INLINE Vec equal_dwords(Vec a, Vec b) { return {_mm256_cmpeq_epi32(a.v, b.v)}; }
GF2RING_INLINE Vec equal_bytes(Vec a, Vec b) { return {_mm256_cmpeq_epi8(a.v, b.v)}; }
GF2RING_INLINE Vec look_up(Vec table, Vec indices) {
  return {_mm256_shuffle_epi8(table.v, indices.v)};
}
// Of a comparison, a nibble for each dword. Intel promises data-independent timing for VPMOVMSKB,
// but not for VMOVMSKPS.
GF2RING_INLINE uint32_t nibbles(Vec a) {
  return static_cast<uint32_t>(_mm256_movemask_epi8(hidden(a).v));
}
GF2RING_INLINE Vec dwords_from(size_t start) {
  return {_mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), dwords(start).v)};
}

uint32_t contains(const uint32_t* p, size_t count, uint32_t value) {
  if (count < 8) return sampler::plain_contains(p, count, value);
  Vec found = equal_dwords(load(p), dwords(value));
  for (; count > 8; count -= 8) found = found | equal_dwords(load(p + count - 8), dwords(value));
  return static_cast<uint32_t>((0 - uint64_t{nibbles(found)}) >> 63);
}

// Eight entries at a time. One is replaced if it is among the finished entries above, or among the
// later ones of its block as they were drawn, or if it is the index of a later one that is
// replaced. Only the last rule is sequential.
void make_distinct(uint32_t* p, size_t count) {
  size_t end = count;
  for (; end >= 8; end -= 8) {
    const size_t start = end - 8;
    const Vec block = load(p + start), indices = dwords_from(start);
    Vec found[2] = {zero(), zero()};
    for (size_t j = end; j < count; j += 8) {
      GF2RING_UNROLL
      for (size_t k = 0; k < 8; ++k)
        found[k % 2] = found[k % 2] | equal_dwords(block, dwords(p[j + k]));
    }
    uint32_t replaced = nibbles(found[0] | found[1]);
    GF2RING_UNROLL
    for (size_t k = 1; k < 8; ++k) {
      replaced |= nibbles(equal_dwords(block, dwords(p[start + k]))) & ((1u << 4 * k) - 1);
    }
    GF2RING_UNROLL
    for (size_t k = 7; k > 0; --k) {
      const uint32_t point_here = nibbles(equal_dwords(block, dwords(start + k)));
      replaced |= point_here & ct::bit_mask(replaced >> 4 * k);
    }
    const Vec bits = {
        _mm256_setr_epi32(1, 1 << 4, 1 << 8, 1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28)};
    store(p + start, select(equal_dwords(dwords(replaced) & bits, bits), indices, block));
  }
  while (end-- > 0) sampler::replace_if_repeated<contains>(p, count, end);
}

GF2RING_INLINE Vec byte_ramp() {
  return {_mm256_setr_epi64x(0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110,
                             0x1F1E1D1C1B1A1918)};
}

struct Group {
  static constexpr size_t kTileVectors = 8, kTilesAtOnce = 32;

  Vec in_byte[kTileVectors];       // the set in each byte of a tile, whichever tile that is
  Vec sums;                        // for each set, the sum of its bits
  uint32_t in_tile[kTilesAtOnce];  // the set in each tile, in all four bytes

  void set(const uint32_t* p, size_t count, uint32_t first, size_t first_tile, size_t tiles) {
    Vec at[4], names[4], by_byte = zero(), by_vector = zero();
    sums = zero();
    GF2RING_UNROLL
    for (size_t k = 0; k < 4; ++k) {
      at[k] =
          k < count ? Vec{_mm256_sub_epi32(dwords(p[k]).v, dwords(first).v)} : dwords(~size_t{0});
      names[k] = dwords(0x01010101 << k);
      const Vec byte = look_up({_mm256_srli_epi32(at[k].v, 3)}, zero()) & dwords(0x1F1F1F1F);
      const Vec vector = Vec{_mm256_srli_epi32(at[k].v, 8)} & dwords(7);
      const Vec bit = look_up({_mm256_sllv_epi32(dwords(1).v, (at[k] & dwords(7)).v)}, zero());
      by_byte = by_byte | (equal_bytes(byte, byte_ramp()) & names[k]);
      by_vector = by_vector | (equal_dwords(vector, dwords_from(0)) & names[k]);
      sums = xor_and(sums, equal_bytes(byte_ramp() & names[k], names[k]), bit);
    }
    GF2RING_UNROLL
    for (size_t i = 0; i < kTileVectors; ++i) {
      const Vec half = {i < 4 ? _mm256_permute4x64_epi64(by_vector.v, 0x44)
                              : _mm256_permute4x64_epi64(by_vector.v, 0xEE)};
      in_byte[i] = by_byte & look_up(half, dwords(i % 4 * 0x04040404));
    }
    for (size_t i = 0; i < tiles; i += 8) {
      Vec sets = zero();
      GF2RING_UNROLL
      for (size_t k = 0; k < 4; ++k) {
        const Vec tile = {_mm256_srli_epi32(at[k].v, 11)};
        sets = sets | (equal_dwords(tile, dwords_from(first_tile + i)) & names[k]);
      }
      store(in_tile + i, sets);
    }
  }

  GF2RING_INLINE Vec sums_in(size_t tile) const {
    return look_up(sums, byte_ramp() & dwords(in_tile[tile]));
  }
  GF2RING_INLINE Vec placed(Vec tile_sums, size_t i) const {
    return look_up(tile_sums, in_byte[i]);
  }
};

constexpr sampler::Kernels kSampler{contains, make_distinct, add_support<Group>};

}  // namespace
}  // namespace gf2ring::avx2
