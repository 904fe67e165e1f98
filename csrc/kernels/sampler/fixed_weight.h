// The constant-time fixed-weight sampler of BIKE and HQC (Sendrier's form of the Fisher-Yates
// shuffle), and the step from a support to dense words. Freestanding.
//
// Secret: the stream, positions and words. Branches and addresses depend on counts alone.
// Positions are below 2^31.
#pragma once

#include "base/bytes.h"
#include "base/contract.h"
#include "base/ct.h"

namespace gf2ring::sampler {

struct Kernels {
  // 1 if `value` is among p[0], ..., p[count - 1], else 0.
  uint32_t (*contains)(const uint32_t* p, size_t count, uint32_t value);

  // For i from count - 1 down to 0: if p[i] is among the later entries, p[i] = i. Needs p[i] >= i.
  void (*make_distinct)(uint32_t* p, size_t count);

  // Toggles bit p[i] - first of the words, for each i. Positions outside them are left out.
  // Needs word_count <= kMaxWords, and no alignment.
  void (*add_support)(uint64_t* words, size_t word_count, const uint32_t* p, size_t count,
                      uint32_t first);
};

constexpr size_t kMaxWords = size_t{1} << 19;

namespace {  // backends include this file, and must share no code with each other

// Which position the first word of the stream makes.
enum class Order { kFirstFirst /* HQC */, kLastFirst /* BIKE */ };

// Fills p with `count` distinct positions in [0, n), from 4 * count bytes of `stream`.
inline void fixed_weight(const Kernels& kernels, uint32_t* p, const uint8_t* stream, size_t count,
                         uint32_t n, Order order) {
  GF2RING_REQUIRE(count <= n && n <= uint32_t{1} << 31);
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t u =
        load_le<uint32_t>(stream + 4 * (order == Order::kFirstFirst ? i : count - 1 - i));
    p[i] = i + static_cast<uint32_t>(u * (n - i) >> 32);
  }
  kernels.make_distinct(p, count);
}

inline uint32_t plain_contains(const uint32_t* p, size_t count, uint32_t value) {
  uint32_t borrows = 0;
  for (size_t j = 0; j < count; ++j) borrows |= (p[j] ^ value) - 1;
  return borrows >> 31;
}

// Step i of make_distinct.
template <uint32_t (*contains)(const uint32_t*, size_t, uint32_t)>
void replace_if_repeated(uint32_t* p, size_t count, size_t i) {
  const uint32_t repeated = ct::bit_mask(contains(p + i + 1, count - 1 - i, p[i]));
  p[i] = ct::select(repeated, static_cast<uint32_t>(i), p[i]);
}

inline void plain_make_distinct(uint32_t* p, size_t count) {
  for (size_t i = count; i-- > 0;) replace_if_repeated<plain_contains>(p, count, i);
}

// Each position is spread over one row of words, which is then added, masked, to every row.
inline void plain_add_support(uint64_t* words, size_t word_count, const uint32_t* p, size_t count,
                              uint32_t first) {
  constexpr uint32_t kRow = 8;
  const auto mask_if_equal = [](uint32_t a, uint32_t b) {  // 32-bit work, for small machines
    const uint64_t half = ct::zero_mask(a ^ b);
    return half << 32 | half;
  };
  uint64_t row[kRow];
  for (size_t i = 0; i < count; ++i) {
    const uint32_t at = p[i] - first;
    const uint64_t low = uint32_t{1} << (at & 31);
    const uint64_t bit = low ^ ((low ^ low << 32) & mask_if_equal(at & 32, 32));
    for (uint32_t j = 0; j < kRow; ++j) row[j] = bit & mask_if_equal(at >> 6 & (kRow - 1), j);
    uint32_t start = 0;
    const uint32_t own_start = at >> 6 & ~(kRow - 1);
    for (; start + kRow <= word_count; start += kRow) {
      const uint64_t here = mask_if_equal(start, own_start);
      for (uint32_t j = 0; j < kRow; ++j) words[start + j] ^= row[j] & here;
    }
    const uint64_t here = mask_if_equal(start, own_start);
    for (uint32_t j = 0; start + j < word_count; ++j) words[start + j] ^= row[j] & here;
  }
  ct::wipe(row, sizeof row);
}

inline constexpr Kernels kPlain{plain_contains, plain_make_distinct, plain_add_support};

}  // namespace
}  // namespace gf2ring::sampler
