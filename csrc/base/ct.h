// Constant-time building blocks. Every secret mask is made here. Freestanding.
//
// T is uint32_t or uint64_t. A mask is all ones for true and zero for false.
#pragma once

#include "base/word.h"

#ifdef GF2RING_TAINT
// Supplied by the taint tests.
extern "C" void gf2ring_declassify(const void* data, size_t bytes);
#endif

namespace gf2ring::ct {

// Hides a value from the optimiser, which could otherwise turn a mask back into a branch.
template <class T>
static GF2RING_INLINE T barrier(T x) {
#ifdef GF2RING_GNU_DIALECT
  __asm__("" : "+r"(x));
  return x;
#else
  volatile T hidden = x;
  return hidden;
#endif
}

// The mask of the lowest bit of x.
template <class T>
static GF2RING_INLINE T bit_mask(T x) {
  return barrier<T>(T{0} - (x & 1));
}

// The mask of the highest bit of x.
template <class T>
static GF2RING_INLINE T sign_mask(T x) {
  return bit_mask<T>(barrier(x) >> (8 * sizeof(T) - 1));
}

template <class T>
static GF2RING_INLINE T nonzero_mask(T x) {
  return sign_mask<T>(x | (T{0} - x));
}

template <class T>
static GF2RING_INLINE T zero_mask(T x) {
  return ~nonzero_mask(x);
}

template <class T>
static GF2RING_INLINE T equal_mask(T a, T b) {
  return zero_mask<T>(a ^ b);
}

// a < b, for values whose highest bit is clear.
template <class T>
static GF2RING_INLINE T less_mask(T a, T b) {
  return sign_mask<T>(a - b);
}

// a where the mask is set, b elsewhere.
template <class T>
static GF2RING_INLINE T select(T mask, T a, T b) {
  return b ^ (mask & (a ^ b));
}

// The compiler's own population count may use a table.
static GF2RING_INLINE Word popcount(Word x) {
  x -= (x >> 1) & 0x5555555555555555;
  x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return (x * 0x0101010101010101) >> 56;
}

// Zeroes memory in a way that the optimiser keeps.
static inline void wipe(void* data, size_t bytes) {
#ifdef GF2RING_GNU_DIALECT
  __builtin_memset(data, 0, bytes);
  __asm__ __volatile__("" : : "r"(data) : "memory");
#else
  for (size_t i = 0; i < bytes; ++i) static_cast<volatile unsigned char*>(data)[i] = 0;
#endif
}

// Marks a value derived from secrets as public. Each call says why it is.
static inline void declassify([[maybe_unused]] const void* data, [[maybe_unused]] size_t bytes) {
#ifdef GF2RING_TAINT
  gf2ring_declassify(data, bytes);
#endif
}

template <class T>
static GF2RING_INLINE T declassified(T x) {
  declassify(&x, sizeof x);
  return x;
}

}  // namespace gf2ring::ct
