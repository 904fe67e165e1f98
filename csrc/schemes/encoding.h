// Ring elements as the schemes encode them: bytes_for(r) bytes, lowest coefficient first.
// Freestanding.
#pragma once

#include "base/bytes.h"
#include "base/ct.h"

namespace gf2ring {

// Whether an encoded element has a bit set from r on. The caller decides if that is public.
static inline Word padding_mask(const uint8_t* encoded, size_t r) {
  return ct::nonzero_mask<Word>(encoded[bytes_for(r) - 1] >> 1 >> (r - 1) % 8);
}

// Bits from r on are dropped.
static inline void decode_element(Word* out, const uint8_t* encoded, size_t r) {
  const size_t last = words_for(r) - 1;
  out[last] = 0;
  memcpy(out, encoded, bytes_for(r));
  out[last] &= top_word_mask(r);
}

// Whether two arrays differ, in constant time.
template <class T>
static inline Word difference_mask(const T* a, const T* b, size_t count) {
  T difference = 0;
  for (size_t i = 0; i < count; ++i) difference |= a[i] ^ b[i];
  return ct::nonzero_mask<Word>(difference);
}

}  // namespace gf2ring
