// Bit-sliced arithmetic in the tower GF(2) < GF(2^2) < ... < GF(2^32) (CCK, section 7.3).
//
// GF(2^N) is GF(2^(N/2))[X] / (X^2 + X + c), where c is the product of all earlier generators:
// the top element of the smaller field's basis. An element is a0 + a1 X, with a0 in its low bits,
// so a subfield's elements are those whose high bits are zero.
//
// A slice is N words that hold 32 elements, one in each lane: word i has bit i of them all.
// Everything here also runs at compile time, where it derives the transform's constants.
#pragma once

#include "m4_ref/word32.h"

namespace gf2ring::m4_ref {

// out = a + b. Any of the three may coincide.
template <size_t N>
GF2RING_INLINE constexpr void add(Word32* out, const Word32* a, const Word32* b) {
  if constexpr (N <= 2) {
    const Word32 first = a[0] ^ b[0], last = a[N - 1] ^ b[N - 1];
    out[0] = first, out[N - 1] = last;
  } else {
    add<N / 2>(out, a, b);
    add<N / 2>(out + N / 2, a + N / 2, b + N / 2);
  }
}

// out = a times the top element of the basis of GF(2^N), which is c X. No overlap.
template <size_t N>
GF2RING_INLINE constexpr void times_top(Word32* out, const Word32* a) {
  if constexpr (N == 1) {
    out[0] = a[0];
  } else {
    constexpr size_t H = N / 2;
    Word32 t[H];
    times_top<H>(t, a + H);
    times_top<H>(out, t);
    add<H>(t, a, a + H);
    times_top<H>(out + H, t);
  }
}

template <size_t N>
constexpr void multiply(Word32* out, const Word32* a, const Word32* b);

// out = a * b by Karatsuba's three half-size products. out may be a or b.
template <size_t N>
GF2RING_INLINE constexpr void multiply_inline(Word32* out, const Word32* a, const Word32* b) {
  if constexpr (N == 1) {
    out[0] = a[0] & b[0];
  } else {
    constexpr size_t H = N / 2;
    constexpr auto product = H < 8 ? multiply_inline<H> : multiply<H>;
    Word32 low[H], middle[H], high[H], t[H];
    add<H>(middle, a, a + H);
    add<H>(t, b, b + H);
    product(middle, middle, t);
    product(t, a + H, b + H);
    times_top<H>(high, t);
    product(low, a, b);
    add<H>(out, low, high);
    add<H>(out + H, low, middle);
  }
}

// The same as a call, for the fields that outgrow the registers.
template <size_t N>
GF2RING_NOINLINE constexpr void multiply(Word32* out, const Word32* a, const Word32* b) {
  multiply_inline<N>(out, a, b);
}

}  // namespace gf2ring::m4_ref
