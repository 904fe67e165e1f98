// The kernels of schemes/sampler.h.
#pragma once

#include "schemes/sampler.h"
#include "vec.h"

namespace gf2ring::avx2 {
namespace {

__m256i dwords(uint32_t value) { return _mm256_set1_epi32(static_cast<int>(value)); }
__m256i bytes(uint32_t value) { return _mm256_set1_epi8(static_cast<char>(value)); }

uint32_t contains(const uint32_t* p, size_t count, uint32_t value) {
  if (count < 8) return sampler::plain_contains(p, count, value);
  __m256i found = _mm256_cmpeq_epi32(load(p).v, dwords(value));
  for (; count > 8; count -= 8) {
    found = _mm256_or_si256(found, _mm256_cmpeq_epi32(load(p + count - 8).v, dwords(value)));
  }
  return (0 - static_cast<uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(found)))) >> 31;
}

// Four positions, which one byte shuffle places in a vector: each byte of its index names the
// positions that fall there, and the table holds the sum of their bits.
class Group {
 public:
  Group(const uint32_t* p, size_t count, uint32_t first) {
    const __m256i ramp = _mm256_setr_epi64x(0x0706050403020100, 0x0F0E0D0C0B0A0908,
                                            0x1716151413121110, 0x1F1E1D1C1B1A1918);
    for (size_t k = 0; k < 4; ++k) {
      const uint32_t at = k < count ? p[k] - first : ~uint32_t{0};
      const __m256i name = bytes(1u << k);
      const __m256i in_byte = _mm256_cmpeq_epi8(ramp, bytes(at >> 3 & 31));
      const __m256i in_subset = _mm256_cmpeq_epi8(_mm256_and_si256(ramp, name), name);
      by_byte_ = _mm256_or_si256(by_byte_, _mm256_and_si256(in_byte, name));
      sums_ = _mm256_xor_si256(sums_, _mm256_and_si256(in_subset, bytes(1u << (at & 7))));
      vector_[k] = dwords(at >> 8);
    }
  }

  // For each of eight vectors, the names of the positions in it, in all four bytes.
  __m256i names_in(__m256i vectors) const {
    __m256i names = _mm256_setzero_si256();
    for (size_t k = 0; k < 4; ++k) {
      const __m256i here = _mm256_cmpeq_epi32(vectors, vector_[k]);
      names = _mm256_or_si256(names, _mm256_and_si256(here, bytes(1u << k)));
    }
    return names;
  }

  Vec bits(uint32_t names) const {
    return {_mm256_shuffle_epi8(sums_, _mm256_and_si256(by_byte_, dwords(names)))};
  }

 private:
  __m256i by_byte_ = _mm256_setzero_si256();
  __m256i sums_ = _mm256_setzero_si256();
  __m256i vector_[4];
};

void add_support(uint64_t* words, size_t word_count, const uint32_t* p, size_t count,
                 uint32_t first) {
  constexpr size_t kRun = 64;  // vectors whose names are made together
  uint32_t names[kRun];
  for (size_t done = 0; done < count; done += 4) {
    const Group group(p + done, count - done, first);
    __m256i vectors = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (size_t start = 0; start < word_count; start += 4 * kRun) {
      const size_t run = smaller(word_count - start, 4 * kRun);
      for (size_t i = 0; 4 * i < run; i += 8, vectors = _mm256_add_epi32(vectors, dwords(8))) {
        store(names + i, Vec{group.names_in(vectors)});
      }
      uint64_t* out = words + start;
      for (size_t i = 0; i < run / 4; ++i, out += 4) {
        store(out, load(out) ^ group.bits(names[i]));
      }
      if (run % 4 != 0) {
        uint64_t last[4];
        store(last, group.bits(names[run / 4]));
        for (size_t i = 0; i < run % 4; ++i) out[i] ^= last[i];
      }
    }
  }
  ct::wipe(names, sizeof names);
}

constexpr sampler::Kernels kSampler{contains, sampler::make_distinct_with<contains>, add_support};

}  // namespace
}  // namespace gf2ring::avx2
