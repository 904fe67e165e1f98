// The kernels of kernels/sampler/fixed_weight.h.
#pragma once

#include "kernels/sampler/tiles.h"

namespace gf2ring::GF2RING_ISA {
namespace {

uint32_t contains(const uint32_t* p, size_t count, uint32_t value) {
  if (count < 4) return sampler::plain_contains(p, count, value);
  const auto equal = [=](size_t i) { return vceqq_u32(vld1q_u32(p + i), vdupq_n_u32(value)); };
  uint32x4_t found = vorrq_u32(equal(0), equal(smaller(4, count - 4)));
  for (; count > 8; count -= 8) {
    found = vorrq_u32(found, vorrq_u32(equal(count - 4), equal(count - 8)));
  }
  return vmaxvq_u32(found) & 1;
}

void make_distinct(uint32_t* p, size_t count) {
  for (size_t i = count; i-- > 0;) sampler::replace_if_repeated<contains>(p, count, i);
}

GF2RING_INLINE uint8x16_t byte_ramp() {
  return bytes_of_words(0x0706050403020100, 0x0F0E0D0C0B0A0908);
}
GF2RING_INLINE uint8x16_t every_byte(size_t value) {
  return vdupq_n_u8(static_cast<uint8_t>(value));
}

struct Group {
  static constexpr size_t kTileVectors = 16, kTilesAtOnce = 16;

  uint8x16_t in_byte[kTileVectors];  // the set in each byte of a tile, whichever tile that is
  uint8x16_t sums;                   // for each set, the sum of its bits
  uint8x16_t in_tile;                // the set in each tile

  void set(const uint32_t* p, size_t count, uint32_t first, size_t first_tile, size_t) {
    uint8x16_t by_byte = every_byte(0), by_vector = by_byte;
    sums = in_tile = by_byte;
    for (size_t k = 0; k < smaller(count, 4); ++k) {
      const uint32_t at = p[k] - first;
      const uint32_t tile = (at >> 11) - static_cast<uint32_t>(first_tile);
      const uint8x16_t name = every_byte(size_t{1} << k);
      const auto mark = [name](uint8x16_t& sets, uint32_t index) {
        sets = vorrq_u8(sets, vandq_u8(vceqq_u8(every_byte(index), byte_ramp()), name));
      };
      mark(by_byte, at >> 3 & 15);
      mark(by_vector, at >> 7 & 15);
      mark(in_tile, tile | ct::nonzero_mask(tile >> 4));
      sums = veorq_u8(sums, vandq_u8(vtstq_u8(byte_ramp(), name), every_byte(1u << (at & 7))));
    }
    GF2RING_UNROLL
    for (size_t i = 0; i < kTileVectors; ++i) {
      in_byte[i] = vandq_u8(by_byte, vqtbl1q_u8(by_vector, every_byte(i)));
    }
  }

  GF2RING_INLINE Vec sums_in(size_t tile) const {
    const uint8x16_t here = vqtbl1q_u8(in_tile, every_byte(tile));
    return from_bytes(vqtbl1q_u8(sums, vandq_u8(byte_ramp(), here)));
  }
  GF2RING_INLINE Vec placed(Vec tile_sums, size_t i) const {
    return from_bytes(vqtbl1q_u8(to_bytes(tile_sums), in_byte[i]));
  }
};

constexpr sampler::Kernels kSampler{contains, make_distinct, add_support<Group>};

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
