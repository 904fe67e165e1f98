// Views of byte strings, and little-endian integers in them. Freestanding.
#pragma once

#include <string.h>

#include "base/word.h"

namespace gf2ring {

// A freestanding build would otherwise call a function for each word.
#ifdef GF2RING_GNU_DIALECT
#define GF2RING_MEMCPY __builtin_memcpy
#else
#define GF2RING_MEMCPY memcpy
#endif

template <class Integer>
static GF2RING_INLINE Integer load_le(const uint8_t* bytes) {
  Integer value;
  GF2RING_MEMCPY(&value, bytes, sizeof value);
  return value;
}

template <class Integer>
static GF2RING_INLINE void store_le(uint8_t* bytes, Integer value) {
  GF2RING_MEMCPY(bytes, &value, sizeof value);
}

static inline uint8_t* as_bytes(Word* words) { return reinterpret_cast<uint8_t*>(words); }

struct Bytes {
  const uint8_t* data = nullptr;
  size_t size = 0;
};

// Byte strings of one size, `stride` bytes apart. A stride of 0 repeats one string.
struct Rows {
  const uint8_t* data;
  size_t size;
  size_t stride;

  const uint8_t* operator[](size_t row) const { return data + row * stride; }
  Rows from(size_t row) const { return {(*this)[row], size, stride}; }
};

}  // namespace gf2ring
