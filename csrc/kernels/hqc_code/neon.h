// The operations that reed_muller.h and reed_solomon.h otherwise build from plain ones.
#pragma once

#include "vec.h"

namespace gf2ring::GF2RING_ISA {
namespace {

GF2RING_INLINE Vec subtract_words(Vec a, Vec b) { return {vsubq_u64(a.v, b.v)}; }

GF2RING_INLINE Vec fields_less(Vec a, Vec b) {
  return {vreinterpretq_u64_u16(vcltq_u16(vreinterpretq_u16_u64(a.v), vreinterpretq_u16_u64(b.v)))};
}

// The 16-bit carry-less products of the bytes, with their high bytes reduced by a linear map.
GF2RING_INLINE Vec field_mul(Vec a, Vec b) {
  const poly8x16_t p = vreinterpretq_p8_u64(a.v), q = vreinterpretq_p8_u64(b.v);
  const uint8x16_t first = vreinterpretq_u8_p16(vmull_p8(vget_low_p8(p), vget_low_p8(q)));
  const uint8x16_t second = vreinterpretq_u8_p16(vmull_high_p8(p, q));
  return from_bytes(vuzp1q_u8(first, second)) ^
         map_bytes<0x2F9A4DABD86C361B>(from_bytes(vuzp2q_u8(first, second)));  // times t^8
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
