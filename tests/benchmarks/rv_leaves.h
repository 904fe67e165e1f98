// The four 512-bit products that RV compare (section 2.2).
//
// They keep one product in a vector and move 128-bit lanes about. The library keeps a different
// sub-product in each word of a vector, and moves nothing between lanes in its leaves.
#pragma once

#include "avx512/vec.h"

namespace gf2ring::avx512 {
namespace {

struct Halves {
  Vec low, high;
};
using Kernel = Halves (*)(Vec a, Vec b);

// Four of the lanes of p: 0 to 3 are in its low half, 4 to 7 in its high half, and kNone is zero.
constexpr int kNone = -1;
template <int a, int b, int c, int d>
GF2RING_INLINE Vec pick(Halves p) {
  constexpr __mmask8 kept = (a >= 0) * 0x03 | (b >= 0) * 0x0c | (c >= 0) * 0x30 | (d >= 0) * 0xc0;
  const __m512i words =
      _mm512_setr_epi64(2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1);
  if constexpr (a < 4 && b < 4 && c < 4 && d < 4) {
    return {_mm512_maskz_permutexvar_epi64(kept, words, p.low.v)};
  }
  return {_mm512_maskz_permutex2var_epi64(kept, p.low.v, words, p.high.v)};
}
template <int a, int b, int c, int d>
GF2RING_INLINE Vec pick(Vec v) {
  return pick<a, b, c, d>(Halves{v, v});
}

GF2RING_INLINE Vec swap_words(Vec a) { return {_mm512_shuffle_epi32(a.v, _MM_PERM_BADC)}; }

GF2RING_INLINE Vec add_where(__mmask8 words, Vec a, Vec b) {
  return {_mm512_mask_xor_epi64(a.v, words, a.v, b.v)};
}

template <int words>
GF2RING_INLINE Vec clmul(Vec a, Vec b) {
  return {_mm512_clmulepi64_epi128(a.v, b.v, words)};
}

// Four products of 128 bits, lane by lane, in three or four instructions.
template <bool karatsuba>
GF2RING_INLINE Halves lane_products(Vec a, Vec b) {
  const Vec low = clmul<0x00>(a, b), high = clmul<0x11>(a, b);
  const Vec middle =
      swap_words(karatsuba ? xor3(low, high, clmul<0x00>(a ^ swap_words(a), b ^ swap_words(b)))
                           : clmul<0x01>(a, b) ^ clmul<0x10>(a, b));
  return {add_where(0xaa, low, middle), add_where(0x55, high, middle)};
}

// Karatsuba's last step, from three products of 256 bits.
GF2RING_INLINE Halves join_512(Vec low, Vec high, Vec of_sums) {
  const Vec middle = pick<2, 3, 0, 1>(xor3(low, high, of_sums));
  return {add_where(0xf0, low, middle), add_where(0x0f, high, middle)};
}

// Karatsuba on two schoolbook halves: karat_mult_1_512, and with schoolbook lanes its _SB form.
template <bool karatsuba_lanes>
GF2RING_INLINE Halves karatsuba_over_schoolbook(Vec a, Vec b) {
  const auto schoolbook = [](Vec x, Vec y) {
    const Halves p = lane_products<karatsuba_lanes>(x, y);
    return xor3(pick<0, 1, 5, 7>(p), pick<kNone, 2, 6, kNone>(p), pick<kNone, 4, 3, kNone>(p));
  };
  const Vec a0 = pick<0, 1, 0, 1>(a), a1 = pick<2, 3, 2, 3>(a);
  const Vec b0 = pick<0, 0, 1, 1>(b), b1 = pick<2, 2, 3, 3>(b);
  return join_512(schoolbook(a0, b0), schoolbook(a1, b1), schoolbook(a0 ^ a1, b0 ^ b1));
}

// Karatsuba at every level, as in DGK: nine products of 128 bits, in three passes of four.
GF2RING_INLINE Halves mul512(Vec a, Vec b) {
  const auto pair_sums = [](Vec x) { return pick<0, 2, 0, 1>(x) ^ pick<1, 3, 2, 3>(x); };
  const auto total = [](Vec sums) { return sums ^ pick<1, 0, 3, 2>(sums); };
  const auto join_256 = [](Vec outer, Vec of_sums) {
    return xor3(outer ^ of_sums, pick<kNone, 0, 1, kNone>(outer), pick<kNone, 2, 3, kNone>(outer));
  };
  const Vec a_sums = pair_sums(a), b_sums = pair_sums(b);
  const Halves p = lane_products<true>(a, b), q = lane_products<true>(a_sums, b_sums);
  const Halves t = lane_products<true>(total(a_sums), total(b_sums));
  return join_512(join_256(pick<0, 4, 1, 5>(p), pick<kNone, 0, 4, kNone>(q)),
                  join_256(pick<2, 6, 3, 7>(p), pick<kNone, 1, 5, kNone>(q)),
                  join_256(pick<2, 6, 3, 7>(q), pick<kNone, 0, 4, kNone>(t)));
}

// Schoolbook at every level: a times each lane of b.
GF2RING_INLINE Halves sb512(Vec a, Vec b) {
  const Halves p0 = lane_products<false>(a, pick<0, 0, 0, 0>(b));
  const Halves p1 = lane_products<false>(a, pick<1, 1, 1, 1>(b));
  const Halves p2 = lane_products<false>(a, pick<2, 2, 2, 2>(b));
  const Halves p3 = lane_products<false>(a, pick<3, 3, 3, 3>(b));
  const Vec d1 = p0.high ^ p1.low, d2 = p1.high ^ p2.low, d3 = p2.high ^ p3.low;
  return {xor3(p0.low ^ align<6>(zero(), d1), align<4>(zero(), d2), align<2>(zero(), d3)),
          xor3(p3.high ^ align<6>(d1, zero()), align<4>(d2, zero()), align<2>(d3, zero()))};
}

}  // namespace
}  // namespace gf2ring::avx512
