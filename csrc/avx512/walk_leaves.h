// The leaves of generic/walk.cpp, which states their contract.
#pragma once

#include "generic/strings.h"

namespace gf2ring::avx512 {
namespace {

// Transposes each word, as a matrix of 8 by 8 bits.
GF2RING_INLINE Vec transpose_bits(Vec x) {
  const Vec backwards = byte_indices() ^ broadcast(0x0707070707070707);
  return {_mm512_gf2p8affine_epi64_epi8(broadcast(0x8040201008040201).v,
                                        _mm512_shuffle_epi8(x.v, backwards.v), 0)};
}

// Transposes the vector, as a matrix of 8 by 8 bytes.
GF2RING_INLINE Vec transpose_bytes(Vec x) {
  const Vec from =
      select(broadcast(0x0707070707070707), shr(byte_indices(), 3), shl(byte_indices(), 3));
  return {_mm512_permutexvar_epi8(from.v, x.v)};
}

GF2RING_INLINE Vec interleaved(Vec x) { return transpose_bytes(transpose_bits(x)); }
GF2RING_INLINE Vec deinterleaved(Vec x) { return transpose_bits(transpose_bytes(x)); }

GF2RING_INLINE Vec all_keys(uint32_t key) { return {_mm512_set1_epi32(static_cast<int>(key))}; }

GF2RING_INLINE Vec count_if_below(Vec count, Vec a, Vec b) {
  return {
      _mm512_mask_add_epi32(count.v, _mm512_cmplt_epu32_mask(a.v, b.v), count.v, all_keys(1).v)};
}

// By a shift, since a compiler may turn a masked move into a masked load.
GF2RING_INLINE Vec keep_if_equal(Vec keys, Vec a, Vec b) {
  return {_mm512_srlv_epi32(keys.v, _mm512_slli_epi32((a ^ b).v, 5))};
}

class Shifter {
 public:
  Shifter() = default;

  // Word j takes its bits from coefficient c = j + stride on: from word c % 8 of this vector or of
  // the one above, starting at bit c / 8 % 64.
  GF2RING_INLINE explicit Shifter(size_t stride) : above_(zero()), picked_above_(zero()) {
    const Vec from = add_words(broadcast(stride), {_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7)});
    bits_ = shr(from, 3);
    words_ = ternary<0xb1>(from, shr(from, 6), broadcast(7));  // c % 8, plus 8 unless c >= 512
  }

  // Takes the next n vectors, x[n - 1] first. Both instructions overwrite an operand, so each
  // call costs two register copies, whatever n is.
  template <size_t n>
  GF2RING_INLINE void shift(Vec (&x)[n]) {
    Vec picked[n + 1];
    picked[n] = picked_above_;
    GF2RING_UNROLL
    for (size_t j = 1; j <= n; ++j) {
      const size_t i = n - j;
      picked[i] = {_mm512_permutex2var_epi64(above_.v, words_.v, x[i].v)};
      above_ = x[i];
    }
    picked_above_ = picked[0];
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i)
      x[i] = {_mm512_shrdv_epi64(picked[i].v, picked[i + 1].v, bits_.v)};
  }

 private:
  Vec words_, bits_;
  Vec above_, picked_above_;
};

class Gate {
 public:
  Gate() = default;
  GF2RING_INLINE explicit Gate(int16_t mask) : open_(static_cast<__mmask8>(mask)) {}
  GF2RING_INLINE Vec add(Vec sum, Vec x) const {
    return {_mm512_mask_xor_epi64(sum.v, open_, sum.v, x.v)};
  }

 private:
  __mmask8 open_;
};

GF2RING_INLINE Vec carry_of(Vec a, Vec b, Vec sum) { return ternary<0xd4>(a, b, sum); }
GF2RING_INLINE Vec fallen(Vec before, Vec between, Vec after) {
  return ternary<0x74>(before, between, after);
}

// They spread the register copies of a shift over more work.
constexpr size_t kAddGroup = 8, kCountGroup = 4;

}  // namespace
}  // namespace gf2ring::avx512
