// The two instructions of the barrel rotation (CCK, section 4), and their plain equivalents for
// processors without Arm's DSP extension.
#pragma once

#include "base/ct.h"
#include "m4_ref/word32.h"

#if defined(__ARM_FEATURE_SIMD32) && defined(__GNUC__)
#define GF2RING_M4_DSP 1
#include <arm_acle.h>
#endif

namespace gf2ring::m4_ref {

// Chooses between two words by a secret mask of all zeros or all ones. On Arm the mask lives in the
// GE flags, so only the newest Selector may be used, and no function may be called in between.
class Selector {
 public:
#ifdef GF2RING_M4_DSP
  GF2RING_INLINE explicit Selector(Word32 mask) { __uadd8(mask, mask); }
  GF2RING_INLINE Word32 operator()(Word32 if_clear, Word32 if_set) const {
    return __sel(if_set, if_clear);
  }
#else
  explicit Selector(Word32 mask) : mask_(mask) {}
  Word32 operator()(Word32 if_clear, Word32 if_set) const {
    return ct::select(mask_, if_set, if_clear);
  }

 private:
  Word32 mask_;
#endif
};

// UMAAL: (high, low) = a * b + high + low, which cannot overflow.
GF2RING_INLINE void multiply_add_add(Word32& low, Word32& high, Word32 a, Word32 b) {
#ifdef GF2RING_M4_DSP
  asm("umaal %0, %1, %2, %3" : "+r"(low), "+r"(high) : "r"(a), "r"(b));
#else
  const uint64_t sum = uint64_t{a} * b + low + high;
  low = Word32(sum);
  high = Word32(sum >> 32);
#endif
}

}  // namespace gf2ring::m4_ref
