// The operations that reed_muller.h and reed_solomon.h otherwise build from plain ones.
#pragma once

#include "vec.h"

namespace gf2ring::avx2 {
namespace {

GF2RING_INLINE Vec subtract_words(Vec a, Vec b) { return {_mm256_sub_epi64(a.v, b.v)}; }

GF2RING_INLINE Vec fields_less(Vec a, Vec b) { return {_mm256_cmpgt_epi16(b.v, a.v)}; }

// Horner's rule on both nibbles of b at once, which halves the chain of dependent steps.
GF2RING_INLINE Vec field_mul(Vec a, Vec b) {
  const auto twice = [](Vec x) { return Vec{_mm256_add_epi8(x.v, x.v)}; };
  const auto top_masks = [](Vec x) { return Vec{_mm256_cmpgt_epi8(zero().v, x.v)}; };
  const Vec modulus = broadcast(0x1B1B1B1B1B1B1B1B);
  const Vec a_high = map_bytes<0xD86C361B80402010>(a);  // times t^4
  Vec b_low = shl(b, 4), product = zero();
  GF2RING_UNROLL
  for (int step = 0; step < 4; ++step, b = twice(b), b_low = twice(b_low)) {
    const Vec term = (top_masks(b) & a_high) ^ (top_masks(b_low) & a);
    product = step == 0 ? term : xor3(twice(product), term, top_masks(product) & modulus);
  }
  return product;
}

}  // namespace
}  // namespace gf2ring::avx2
