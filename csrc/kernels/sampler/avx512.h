// The kernels of kernels/sampler/fixed_weight.h.
#pragma once

#include <utility>

#include "kernels/sampler/fixed_weight.h"
#include "vec.h"

namespace gf2ring::avx512 {
namespace {

__m512i dwords(size_t value) { return _mm512_set1_epi32(static_cast<int>(value)); }
__m512i bytes(size_t value) { return _mm512_set1_epi8(static_cast<char>(value)); }
__m512i qwords(uint64_t value) { return _mm512_set1_epi64(static_cast<int64_t>(value)); }

// Selects those of the `lanes` items from `start` on that come before `end`.
uint64_t lanes_before(size_t end, size_t start, size_t lanes) {
  if (start >= end) return 0;
  return ~uint64_t{0} >> (64 - smaller(end - start, lanes));
}

__m512i indices_from(size_t start) {
  const __m512i ramp = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return _mm512_add_epi32(ramp, dwords(start));
}

// The lanes i of `block`, which holds p[0] to p[15], that equal some p[j] with i < j < count.
__mmask16 found_later(__m512i block, const uint32_t* p, size_t count) {
  __mmask16 found = 0,
            absent[4] = {0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};  // four chains hide the latency
  const auto entry = [=](size_t j) { return in_register(dwords(p[j])); };  // not read under a mask
  const auto compare = [&](size_t chain, size_t j) {
    absent[chain] = _mm512_mask_cmpneq_epi32_mask(absent[chain], block, entry(j));
  };
  size_t j = 1;
  for (; j < smaller(count, 16); ++j) {
    found |= _mm512_mask_cmpeq_epi32_mask(static_cast<__mmask16>((1u << j) - 1), block, entry(j));
  }
  for (; j + 4 <= count; j += 4)
    compare(0, j), compare(1, j + 1), compare(2, j + 2), compare(3, j + 3);
  for (; j < count; ++j) compare(0, j);
  return static_cast<__mmask16>(found | ~(absent[0] & absent[1] & absent[2] & absent[3]));
}

// Sixteen entries at a time. One is replaced if it is among the finished entries above, or among
// the later ones of its block as they were drawn, or if it is the index of a later one of its block
// that is replaced. That last rule makes chains, of which each round follows twice as many links.
void make_distinct(uint32_t* p, size_t count) {
  for (size_t end = count, start; end > 0; end = start) {
    start = (end - 1) / 16 * 16;
    const auto used = static_cast<__mmask16>(lanes_before(end, start, 16));
    const __m512i indices = indices_from(start);
    const __m512i block = _mm512_maskz_loadu_epi32(used, p + start);
    const __mmask16 found = found_later(block, p + start, count - start);
    Vec replaced{_mm512_mask_mov_epi32(zero().v, found, dwords(~size_t{0}))};
    // An entry that is no index within the block links to itself. Only the low four bits count.
    __m512i links =
        _mm512_mask_mov_epi32(indices, _mm512_cmplt_epu32_mask(block, dwords(end)), block);
    for (int round = 0; round < 4; ++round) {
      replaced = replaced | Vec{_mm512_permutexvar_epi32(links, replaced.v)};
      links = _mm512_permutexvar_epi32(links, links);
    }
    _mm512_mask_storeu_epi32(p + start, used, select(replaced, {indices}, {block}).v);
  }
}

uint32_t contains(const uint32_t* p, size_t count, uint32_t value) {
  uint32_t found = 0;
  for (size_t start = 0; start < count; start += 16) {
    const auto used = static_cast<__mmask16>(lanes_before(count, start, 16));
    found |= _mm512_mask_cmpeq_epi32_mask(used, _mm512_maskz_loadu_epi32(used, p + start),
                                          dwords(value));
  }
  return (0 - found) >> 31;
}

// Scattering is a matrix product over GF(2). Split each position into a vector, a byte in that
// vector and a bit in that byte. For a group of eight positions, let bit k of X[byte] say that
// position k is in that byte, and bit k of A[vector][bit] that it has that vector and bit. Then
// one GF2P8AFFINEQB of X and A[vector] places the whole group in the vector.

// Up to 64 positions, a byte for each in every field.
struct Fields {
  __m512i bit;   // one-hot, and zero where there is no position
  __m512i byte;  // 0 to 63
  __m512i vector_low, vector_high;
};

// This and add_groups are calls, so that the fields have one place in memory, which can be wiped.
GF2RING_NOINLINE void split(Fields& out, const uint32_t* p, size_t count, uint32_t first,
                            uint32_t bits) {
  // Byte 16 k + j of a result comes from byte 4 j + k.
  const Vec by_field =
      (shl(byte_indices(), 2) & Vec{bytes(0x3C)}) | (shr(byte_indices(), 4) & Vec{bytes(3)});
  // Sixteen positions, with a field in each quarter of the vector.
  const auto sixteen = [=](size_t start) {
    const auto used = static_cast<__mmask16>(lanes_before(count, start, 16));
    const __m512i loaded = _mm512_maskz_loadu_epi32(used, p + (used ? start : 0));
    const __m512i at = _mm512_sub_epi32(loaded, dwords(first));
    const __mmask16 inside = _mm512_mask_cmplt_epu32_mask(used, at, dwords(bits));
    const Vec bit{_mm512_maskz_sllv_epi32(inside, dwords(1), _mm512_and_si512(at, dwords(7)))};
    const Vec byte = Vec{_mm512_slli_epi32(at, 5)} & Vec{dwords(0x3F00)};
    const Vec vector = Vec{_mm512_slli_epi32(at, 7)} & Vec{dwords(0xFFFF0000)};
    return _mm512_permutexvar_epi8(by_field.v, xor3(bit, byte, vector).v);
  };
  // Two rounds of interleaving transpose the 4 x 4 quarters.
  const __m512i lower = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
  const __m512i upper = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
  const auto interleaved = [=](Fields f) -> Fields {
    return {_mm512_permutex2var_epi64(f.bit, lower, f.vector_low),
            _mm512_permutex2var_epi64(f.bit, upper, f.vector_low),
            _mm512_permutex2var_epi64(f.byte, lower, f.vector_high),
            _mm512_permutex2var_epi64(f.byte, upper, f.vector_high)};
  };
  out = interleaved(interleaved({sixteen(0), sixteen(16), sixteen(32), sixteen(48)}));
}

// Transposes the 8 x 8 bits of each word. Row j of the result is the column that byte j of
// `columns` selects, with its bits in reverse order.
__m512i transpose(__m512i matrices, uint64_t columns) {
  return times_matrices(qwords(columns), matrices);
}

constexpr uint64_t kAscending = 0x8040201008040201;
constexpr uint64_t kDescending = 0x0102040810204080;  // the order of a GF2P8AFFINEQB matrix's rows

__m512i byte_matrix(__m512i byte_fields, size_t group) {
  constexpr int64_t kNext = 0x0808080808080808;
  const __m512i first_byte_of_word =
      _mm512_setr_epi64(0, kNext, 2 * kNext, 3 * kNext, 4 * kNext, 5 * kNext, 6 * kNext, 7 * kNext);
  const __m512i offsets =
      _mm512_xor_si512(_mm512_permutexvar_epi64(qwords(group), byte_fields), first_byte_of_word);
  const __mmask64 in_word = _mm512_cmplt_epu8_mask(offsets, bytes(8));
  return transpose(_mm512_maskz_shuffle_epi8(in_word, qwords(kAscending), offsets), kAscending);
}

// Adds the first sizeof...(Group) groups of `fields` to the words.
template <size_t... Group>
GF2RING_NOINLINE void add_groups(uint64_t* words, size_t word_count, const Fields& fields,
                                 std::index_sequence<Group...>) {
  constexpr size_t kRun = 16;  // vectors whose matrices are made together; divides 256
  const __m512i x[] = {byte_matrix(fields.byte, Group)...};
  const __m512i all_bits = in_register(fields.bit);  // not read under the secret mask
  alignas(64) uint64_t a[kRun][8];
  const size_t vectors = (word_count + 7) / 8;
  for (size_t start = 0; start < vectors; start += kRun) {
    const size_t run = smaller(vectors - start, kRun);
    const __m512i bits = _mm512_maskz_mov_epi8(
        _mm512_cmpeq_epi8_mask(fields.vector_high, bytes(start >> 8)), all_bits);
    __m512i vector = bytes(start);
    for (size_t i = 0; i < run; ++i, vector = _mm512_add_epi8(vector, bytes(1))) {
      const __mmask64 here = _mm512_cmpeq_epi8_mask(fields.vector_low, vector);
      _mm512_store_si512(a[i], transpose(_mm512_maskz_mov_epi8(here, bits), kDescending));
    }
    for (size_t i = 0, at = 8 * start; i < run; ++i, at += 8) {
      __m512i sum = _mm512_setzero_si512();
      ((sum = _mm512_xor_si512(sum, times_matrices(x[Group], qwords(a[i][Group])))), ...);
      if (at + 8 <= word_count) {
        _mm512_storeu_si512(words + at, _mm512_xor_si512(sum, _mm512_loadu_si512(words + at)));
      } else {
        const auto used = static_cast<__mmask8>(lanes_before(word_count, at, 8));
        sum = _mm512_xor_si512(sum, _mm512_maskz_loadu_epi64(used, words + at));
        _mm512_mask_storeu_epi64(words + at, used, sum);
      }
    }
  }
  ct::wipe(a, sizeof a);
}

void add_support(uint64_t* words, size_t word_count, const uint32_t* p, size_t count,
                 uint32_t first) {
  GF2RING_REQUIRE(word_count <= sampler::kMaxWords);
  Fields fields;
  for (size_t done = 0; done < count; done += 64) {
    const size_t left = count - done;
    split(fields, p + done, left, first, static_cast<uint32_t>(64 * word_count));
    if (left <= 16) {
      add_groups(words, word_count, fields, std::make_index_sequence<2>());
    } else if (left <= 40) {
      add_groups(words, word_count, fields, std::make_index_sequence<5>());
    } else {
      add_groups(words, word_count, fields, std::make_index_sequence<8>());
    }
  }
  ct::wipe(&fields, sizeof fields);
}

constexpr sampler::Kernels kSampler{contains, make_distinct, add_support};

}  // namespace
}  // namespace gf2ring::avx512
