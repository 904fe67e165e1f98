// Lanes for kernels/keccak/generic.cpp. With ternary logic and rotations a round takes 90
// instructions, so vector registers beat general ones even for one state. Four states in 256-bit
// registers cost no more than one.
#pragma once

#include "vec.h"

namespace gf2ring::avx512 {
namespace {

constexpr int kXor3 = 0x96;
constexpr int kChi = 0xD2;

struct Quarters {
  using Lane = __m256i;
  static constexpr size_t kWidth = 4;

  static GF2RING_INLINE Lane load(const uint64_t* p) {
    return _mm256_load_si256(reinterpret_cast<const Lane*>(p));
  }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) {
    _mm256_store_si256(reinterpret_cast<Lane*>(p), a);
  }
  static GF2RING_INLINE Lane constant(uint64_t word) {
    return _mm256_set1_epi64x(static_cast<int64_t>(word));
  }
  static GF2RING_INLINE Lane xor2(Lane a, Lane b) { return _mm256_xor_si256(a, b); }
  static GF2RING_INLINE Lane xor3(Lane a, Lane b, Lane c) {
    return _mm256_ternarylogic_epi64(c, a, b, kXor3);
  }
  static GF2RING_INLINE Lane chi(Lane a, Lane b, Lane c) {
    return _mm256_ternarylogic_epi64(a, b, c, kChi);
  }
  template <int n>
  static GF2RING_INLINE Lane rotate(Lane a) {
    return _mm256_rol_epi64(a, n);
  }
};

struct FirstQuarter : Quarters {
  static constexpr size_t kWidth = 1;

  static GF2RING_INLINE Lane load(const uint64_t* p) { return constant(*p); }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) {
    _mm_storel_epi64(reinterpret_cast<__m128i*>(p), _mm256_castsi256_si128(a));
  }
};

// Theta by sums of two, each next to its rotation. That is five more instructions a round, but a
// Zen 5 runs it 7% faster.
template <class Base>
struct WithPlainSums : Base {
  using typename Base::Lane;

  static GF2RING_INLINE Lane theta_effect(Lane a, Lane b) {
    return in_order(Base::xor2(a, Base::template rotate<1>(b)));
  }
  template <int n>
  static GF2RING_INLINE Lane rotate_sum(Lane a, Lane b) {
    const Lane sum = in_order(Base::xor2(a, b));
    if constexpr (n == 0) return sum;
    return Base::template rotate<n>(sum);
  }

 private:
  static GF2RING_INLINE Lane in_order(Lane a) {
#ifdef __AVX512F__  // and not its stand-ins
    __asm__ __volatile__("" : "+v"(a));
#endif
    return a;
  }
};

struct FewStates : Quarters {
  using OnZen5 = WithPlainSums<Quarters>;
};

struct OneState : FirstQuarter {
  using OnZen5 = WithPlainSums<FirstQuarter>;
};

struct ManyStates {
  using Lane = __m512i;
  static constexpr size_t kWidth = 8;

  static GF2RING_INLINE Lane load(const uint64_t* p) { return _mm512_load_si512(p); }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) { _mm512_store_si512(p, a); }
  static GF2RING_INLINE Lane constant(uint64_t word) {
    return _mm512_set1_epi64(static_cast<int64_t>(word));
  }
  static GF2RING_INLINE Lane xor2(Lane a, Lane b) { return _mm512_xor_si512(a, b); }
  static GF2RING_INLINE Lane xor3(Lane a, Lane b, Lane c) {
    return _mm512_ternarylogic_epi64(c, a, b, kXor3);
  }
  static GF2RING_INLINE Lane chi(Lane a, Lane b, Lane c) {
    return _mm512_ternarylogic_epi64(a, b, c, kChi);
  }
  template <int n>
  static GF2RING_INLINE Lane rotate(Lane a) {
    return _mm512_rol_epi64(a, n);
  }
};

}  // namespace
}  // namespace gf2ring::avx512
