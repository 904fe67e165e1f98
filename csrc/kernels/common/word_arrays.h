// What generic kernels share: the backend's vector, and strings of words of any length.
#pragma once

#include <string.h>

#include "base/scratch.h"
#include "vec.h"

// After the parameters of a lambda: what GF2RING_INLINE is to a function. Before a function:
// inline all that it calls.
#ifdef GF2RING_GNU_DIALECT
#define GF2RING_INLINE_LAMBDA __attribute__((always_inline))
#define GF2RING_FLATTEN __attribute__((flatten))
#else
#define GF2RING_INLINE_LAMBDA
#define GF2RING_FLATTEN
#endif

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kVecBits = kVecWords * kWordBits;

GF2RING_INLINE Vec& operator^=(Vec& a, Vec b) { return a = a ^ b; }

// a moved up by one word within a longer string, of which `below` is the vector before it.
GF2RING_INLINE Vec word_up(Vec a, Vec below) { return align<kVecWords - 1>(below, a); }

GF2RING_INLINE Wide operator^(Wide p, Wide q) { return {p.even ^ q.even, p.odd ^ q.odd}; }

GF2RING_INLINE Vec* vectors(Scratch& scratch, size_t count) {
  return static_cast<Vec*>(scratch.bytes(count * sizeof(Vec)));
}
GF2RING_INLINE Vec* as_vectors(Word* p) { return reinterpret_cast<Vec*>(p); }
GF2RING_INLINE const Vec* as_vectors(const Word* p) { return reinterpret_cast<const Vec*>(p); }
GF2RING_INLINE Word* as_words(Vec* p) { return reinterpret_cast<Word*>(p); }
GF2RING_INLINE const Word* as_words(const Vec* p) { return reinterpret_cast<const Word*>(p); }

// The vector at word i of a string of n words. Past its end, loads give zero and stores do nothing.
GF2RING_INLINE Vec load_within(const Word* p, size_t i, size_t n) {
  return i < n ? load_partial(p + i, smaller(n - i, kVecWords)) : zero();
}
GF2RING_INLINE void store_within(Word* p, size_t i, size_t n, Vec a) {
  if (i < n) store_partial(p + i, a, smaller(n - i, kVecWords));
}

// Copies n words into `count` vectors, and fills the rest with zero.
inline void copy_padded(Vec* out, size_t count, const Word* a, size_t n) {
  size_t i = 0;
  for (; i < n / kVecWords; ++i) out[i] = load(a + i * kVecWords);
  for (; i < count; ++i) out[i] = load_within(a, i * kVecWords, n);
}

// The mask of the first n <= kVecBits bits.
GF2RING_INLINE Vec first_bits(size_t n) {
  constexpr Word kOnes = ~Word{0};
  static constexpr Word kEdge[2 * kMaxVecWords + 1] = {kOnes, kOnes, kOnes, kOnes,
                                                       kOnes, kOnes, kOnes, kOnes};
  const Word* edge = kEdge + (kMaxVecWords * kWordBits - n) / kWordBits;
  return funnel_shr(load(edge), load(edge + 1), (0 - n) % kWordBits);
}

// Fills n words with the vectors that at(i) gives for word i, in rising order.
template <class At>
GF2RING_INLINE void fill_words(Word* out, size_t n, At at) {
  size_t i = 0;
  for (; i + kVecWords <= n; i += kVecWords) store(out + i, at(i));
  if (i < n) store_partial(out + i, at(i), n - i);
}

// Writes an element as fill_words does, with its bits from r up cleared.
template <class At>
GF2RING_INLINE void fill_element(Word* out, size_t r, At at) {
  const size_t last = (r - 1) / kVecBits * kVecWords, rest = words_for(r) - last;
  for (size_t i = 0; i < last; i += kVecWords) store(out + i, at(i));
  store_partial(out + last, at(last) & first_bits(r - last * kWordBits), rest);
}

// The vector that starts at a public bit offset. Reads one word beyond it.
GF2RING_INLINE Vec load_bits(const Word* p, size_t offset) {
  p += offset / kWordBits;
  return funnel_shr(load(p), load(p + 1), offset % kWordBits);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
