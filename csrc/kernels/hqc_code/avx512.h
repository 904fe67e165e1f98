// GF(256) for kernels/hqc_code/reed_solomon.h.
#pragma once

#include "vec.h"

namespace gf2ring::avx512 {
namespace {

GF2RING_INLINE Vec field_mul(Vec a, Vec b) { return {_mm512_gf2p8mul_epi8(a.v, b.v)}; }

}  // namespace
}  // namespace gf2ring::avx512
