// The operations that reed_muller.h and reed_solomon.h otherwise build from plain ones.
#pragma once

#include "vec.h"

namespace gf2ring::avx512 {
namespace {

GF2RING_INLINE Vec subtract_words(Vec a, Vec b) { return {_mm512_sub_epi64(a.v, b.v)}; }

GF2RING_INLINE Vec fields_less(Vec a, Vec b) {
  return {_mm512_srai_epi16(_mm512_sub_epi16(a.v, b.v), 15)};
}

GF2RING_INLINE Vec field_mul(Vec a, Vec b) { return {_mm512_gf2p8mul_epi8(a.v, b.v)}; }

}  // namespace
}  // namespace gf2ring::avx512
