// CMake compiles this to learn whether a compiler can build a backend. It calls an intrinsic of
// each extension, since a missing flag shows only when code is made for one.
#pragma once

#include "vec.h"

namespace gf2ring::GF2RING_ISA {

void probe(Word* words, unsigned n) {
  const Vec a = load(words), b = load(words + kVecWords);
  const Vec product = low(wide_mul(a, b));
  const Vec moved = flip_bytes<8 * kVecWords - 1>(funnel_shr(a, b, n));
  store(words, xor3(product, map_bytes<0xD86C361B80402010>(moved), popcount_words(b)));
}

}  // namespace gf2ring::GF2RING_ISA
