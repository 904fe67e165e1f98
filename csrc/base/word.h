// Words and sizes. Freestanding.
//
// Headers that backends include hold only `static` functions and declarations: an ordinary inline
// function could be emitted with wide instructions and then be picked for every caller.
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "gf2ring needs a little-endian CPU"
#endif

// GCC's attributes, builtins and inline assembly. Ask for this macro, and never for __GNUC__, which
// clang-cl lacks.
#if defined(__GNUC__) || defined(__clang__)
#define GF2RING_GNU_DIALECT
#define GF2RING_INLINE inline __attribute__((always_inline))
#define GF2RING_NOINLINE __attribute__((noinline))
// Before a loop with a constant count of at most 64: unroll it whole.
#define GF2RING_UNROLL _Pragma("GCC unroll 64")
#else
#define GF2RING_INLINE __forceinline
#define GF2RING_NOINLINE __declspec(noinline)
#define GF2RING_UNROLL
#endif

namespace gf2ring {

// Bit j of word i is the coefficient of x^(64 i + j). A ring element takes words_for(r) words,
// at any alignment, and its bits from r up are zero.
using Word = uint64_t;

constexpr size_t kWordBits = 64;
constexpr size_t kMaxVecWords = 8;  // the widest vector of any backend
constexpr size_t kMaxR = size_t{1} << 28;
// The limit for decoders and their kernels, whose positions and counters have narrow types.
constexpr size_t kMaxDecoderR = size_t{1} << 22;

static constexpr size_t ceil_div(size_t a, size_t b) { return (a + b - 1) / b; }
static constexpr size_t round_up(size_t a, size_t b) { return ceil_div(a, b) * b; }
static constexpr size_t words_for(size_t bits) { return ceil_div(bits, kWordBits); }
static constexpr size_t bytes_for(size_t bits) { return ceil_div(bits, 8); }

// For public values.
static constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static constexpr size_t larger(size_t a, size_t b) { return a < b ? b : a; }
static constexpr unsigned bit_length(size_t a) {
  unsigned n = 0;
  for (; a; a >>= 1) ++n;
  return n;
}

// The bits of the last word that a string of `bits` bits uses.
static constexpr Word top_word_mask(size_t bits) { return ~Word{0} >> ((0 - bits) % kWordBits); }

}  // namespace gf2ring
