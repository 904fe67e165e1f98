// Lanes for kernels/keccak/generic.cpp. With Arm's SHA-3 instructions a round takes 66 of them, so
// vector registers beat general ones even for one state. Two states cost no more than one.
#pragma once

#include "vec.h"

namespace gf2ring::GF2RING_ISA {
namespace {

struct ManyStates {
  using Lane = uint64x2_t;
  static constexpr size_t kWidth = 2;

  static GF2RING_INLINE Lane load(const uint64_t* p) { return vld1q_u64(p); }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) { vst1q_u64(p, a); }
  static GF2RING_INLINE Lane constant(uint64_t word) { return vdupq_n_u64(word); }
  static GF2RING_INLINE Lane xor2(Lane a, Lane b) { return veorq_u64(a, b); }
  static GF2RING_INLINE Lane xor3(Lane a, Lane b, Lane c) { return veor3q_u64(a, b, c); }
  static GF2RING_INLINE Lane chi(Lane a, Lane b, Lane c) { return vbcaxq_u64(a, c, b); }
  static GF2RING_INLINE Lane theta_effect(Lane a, Lane b) { return vrax1q_u64(a, b); }
  template <int n>
  static GF2RING_INLINE Lane rotate_sum(Lane a, Lane b) {
    return vxarq_u64(a, b, (64 - n) % 64);
  }
};

struct OneState : ManyStates {
  static constexpr size_t kWidth = 1;

  static GF2RING_INLINE Lane load(const uint64_t* p) { return constant(*p); }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) { vst1q_lane_u64(p, a, 0); }
};

using FewStates = ManyStates;

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
