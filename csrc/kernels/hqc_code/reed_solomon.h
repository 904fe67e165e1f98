// The Reed-Solomon kernels of kernels/hqc_code/hqc_code.h, with an element of GF(256) in each byte
// of a vector. No table is indexed by a secret.
#pragma once

#include "base/contract.h"
#include "base/ct.h"
#include "kernels/common/word_arrays.h"
#include "kernels/hqc_code/hqc_code.h"

#ifdef GF2RING_HQC_CODE_VARIANT
#include GF2RING_HQC_CODE_VARIANT
#endif

namespace gf2ring::GF2RING_ISA {
namespace {

using hqc::ReedSolomon;

constexpr size_t kVecBytes = 8 * kVecWords;

GF2RING_INLINE Vec every_byte(Word byte) { return broadcast(byte * 0x0101010101010101); }

// In each byte, the mask of its lowest bit.
GF2RING_INLINE Vec byte_masks(Vec a) {
  return add_words(a & every_byte(1), every_byte(0x7F)) ^ every_byte(0x7F);
}

#ifndef GF2RING_HQC_CODE_VARIANT
// Byte by byte, modulo 0x11B.
GF2RING_NOINLINE inline Vec field_mul(Vec a, Vec b) {
  Vec product = zero();
  GF2RING_UNROLL
  for (unsigned bit = 0; bit < 8; ++bit) {
    product = xor_and(product, a, byte_masks(shr(b, bit)));
    a = xor_and(shl(a & every_byte(0x7F), 1), every_byte(0x1B), byte_masks(shr(a, 7)));
  }
  return product;
}
#endif

// a^254, which is zero for zero.
inline Vec field_inverse(Vec a) {
  const Vec a2 = field_mul(a, a), a3 = field_mul(a2, a), a6 = field_mul(a3, a3);
  const Vec a12 = field_mul(a6, a6);
  Vec power = field_mul(a12, a3);
  for (int i = 0; i < 4; ++i) power = field_mul(power, power);
  return field_mul(power, field_mul(a12, a2));
}

GF2RING_INLINE Vec nonzero_byte_masks(Vec a) {
  return byte_masks(shr(add_words(a & every_byte(0x7F), every_byte(0x7F)) | a, 7));
}

// The sum of weights[i] times row i, over i = first, first + step, ... below `end`, for the vector
// at `column`.
inline Vec combine(const uint8_t* weights, hqc::FieldTable rows, size_t column, size_t end,
                   size_t first = 0, size_t step = 1) {
  Vec sum = zero();
  for (size_t i = first; i < end; i += step) {
    sum ^= field_mul(load(rows.data + i * rows.stride + column), every_byte(weights[i]));
  }
  return sum;
}

inline void parity(uint8_t* out, const uint8_t* message, const ReedSolomon& code) {
  for (size_t j = 0; j < code.n1 - code.k; j += kVecBytes) {
    store(out + j, combine(message, code.parity, j, code.k));
  }
}

// Berlekamp-Massey without inversions or sums across a vector: Sarwate and Shanbhag's RiBM.
// `state` begins as the 2 delta syndromes, delta zeros and a one, with a zero vector after those.
// It ends as the delta coefficients of the evaluator, then the delta + 1 of the locator.
inline void solve_key_equation(Vec* state, Vec* saved, size_t count, size_t delta) {
  for (size_t i = 0; i < count; ++i) saved[i] = state[i];
  Vec scale = every_byte(1);
  Word slack = 0;  // signed: the steps taken, less twice the length of the recurrence
  for (size_t step = 0; step < 2 * delta; ++step) {
    const Word first = *reinterpret_cast<const uint8_t*>(state);
    const Word grows = ct::nonzero_mask(first) & ~ct::sign_mask(slack);
    const Vec discrepancy = every_byte(first);
    for (size_t i = 0; i < count; ++i) {
      const Vec shifted = funnel_shr(state[i], align<1>(state[i], state[i + 1]), 8);
      state[i] = field_mul(shifted, scale) ^ field_mul(saved[i], discrepancy);
      saved[i] = select(broadcast(grows), shifted, saved[i]);
    }
    scale = select(broadcast(grows), discrepancy, scale);
    slack = ct::select(grows, ~slack, slack + 1);
  }
}

inline void find_errors(uint8_t* out, const uint8_t* symbols, const ReedSolomon& code) {
  GF2RING_REQUIRE(code.n1 < 256 && code.k + 2 * code.delta <= code.n1);
  const size_t delta = code.delta, count = ceil_div(3 * delta + 1, kVecBytes);
  Scratch scratch;
  Vec* const state = reinterpret_cast<Vec*>(scratch.zeroed_words((count + 1) * kVecWords));
  uint8_t* const evaluator = reinterpret_cast<uint8_t*>(state);
  const uint8_t* const locator = evaluator + delta;
  for (size_t j = 0; j < 2 * delta; j += kVecBytes) {
    store(evaluator + j, combine(symbols, code.powers, j, code.n1));
  }
  evaluator[3 * delta] = 1;
  solve_key_equation(state, vectors(scratch, count), count, delta);

  // Forney's formula, at the message's positions alone. The odd terms of the locator are z times
  // its derivative.
  for (size_t i = 0; i < code.k; i += kVecBytes) {
    const Vec even = combine(locator, code.points, i, delta + 1, 0, 2);
    const Vec odd = combine(locator, code.points, i, delta + 1, 1, 2);
    const Vec numerator =
        field_mul(combine(evaluator, code.points, i, delta), load(code.forney + i));
    store(out + i,
          andnot(nonzero_byte_masks(even ^ odd), field_mul(numerator, field_inverse(odd))));
  }
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
