// The rejection sampler of HQC's secret vectors y and x.
//
// It reveals which draws it discarded, as too large or as repeats, and nothing else.
#pragma once

#include <cstring>

#include "base/scratch.h"
#include "kernels/keccak/sponge.h"
#include "kernels/sampler/fixed_weight.h"

namespace gf2ring::hqc {

class KeySampler {
 public:
  // Needs w <= n <= 2^22 and w < 2^16. Its buffers last as long as the scratch frame.
  KeySampler(Scratch& scratch, keccak::Permutation permute, uint32_t n, size_t w, bool block_reads)
      : stream_(keccak::kShake256, permute),
        n_(n),
        w_(w),
        block_reads_(block_reads),
        ahead_(scratch.array<uint8_t>(2 * 3 * w)),
        drawn_(scratch.array<uint8_t>(round_up(3 * w, 8) + 1)),
        marks_(scratch.array<uint32_t>(w)),
        support_(scratch.array<uint32_t>(2 * w)) {}

  // Completes a job that absorbs the seed. It reads ahead what that many vectors take at least,
  // so that most of the stream can be computed beside other hashes.
  keccak::Job start(keccak::Job absorb_seed, size_t vectors) {
    absorb_seed.sponge = &stream_;
    absorb_seed.out = ahead_;
    absorb_seed.out_size = ahead_size_ = vectors * 3 * w_;
    return absorb_seed;
  }

  // Returns w distinct positions, which last until the next call.
  const uint32_t* draw_vartime(const sampler::Kernels& kernels) {
    const size_t w = w_;
    for (size_t count = 0; count < w;) {
      const size_t triples = block_reads_ ? w : w - count;
      read(block_reads_ ? round_up(3 * triples, 8) : 3 * triples);
      // All are stored before any is compared: a vector load would wait for a recent store.
      const size_t end = count + triples;
      reduce(support_ + count, triples);
      const bool is_first = count == 0;
      if (is_first) {
        mark_repeats(kernels);
        // Public as each discard is, below. Most vectors have none.
        if (!ct::declassified(any_discarded())) break;
      }
      for (size_t i = count; i < end && count < w; ++i) {
        const uint32_t position = support_[i];
        const uint32_t repeated = is_first ? (marks_[w - 1 - i] - kUnmarked) >> 31
                                           : kernels.contains(support_, count, position);
        const uint32_t discarded = position >> kTooLargeBit | repeated;
        // Public by design: the length of the stream shows it. It says nothing of the final set.
        if (ct::declassified(discarded)) continue;
        if (count != i) support_[count] = position;
        ++count;
      }
    }
    return support_;
  }

 private:
  static constexpr unsigned kTooLargeBit = 30;
  static constexpr uint32_t kTooLarge = uint32_t{1} << kTooLargeBit;
  static constexpr uint32_t kUnmarked = uint32_t{1} << 16;  // above every index

  // Compares the first w draws all at once, which is faster than each in its turn. Draw i repeats
  // an earlier one if marks_[w - 1 - i] is below kUnmarked: make_distinct has put its index there.
  void mark_repeats(const sampler::Kernels& kernels) {
    for (size_t i = 0, w = w_; i < w; ++i) marks_[w - 1 - i] = support_[i] + kUnmarked;
    kernels.make_distinct(marks_, w_);
  }

  // Whether any of the first w draws is too large or a repeat.
  uint32_t any_discarded() const {
    uint32_t positions = 0, borrows = 0;
    for (size_t i = 0, w = w_; i < w; ++i) {
      positions |= support_[i];
      borrows |= marks_[i] - kUnmarked;
    }
    return positions >> kTooLargeBit | borrows >> 31;
  }

  // The triples that were read, modulo n. Those that would be biased are marked kTooLarge.
  void reduce(uint32_t* positions, size_t triples) const {
    const uint32_t n = n_, limit = (uint32_t{1} << 24) / n * n;
    // For z < 2^24 and n <= 2^bits < 2 n, z * reciprocal >> 24 + bits is z / n, without a division.
    const auto shift = static_cast<unsigned>(24 + bit_length(n - 1));
    const auto reciprocal = static_cast<uint32_t>((uint64_t{1} << shift) / n + 1);
    const uint8_t* const drawn = drawn_;
    for (size_t i = 0; i < triples; ++i) positions[i] = load_le<uint32_t>(drawn + 3 * i);
    const unsigned low = block_reads_ ? 16 : 0, high = 16 - low;
    for (size_t i = 0; i < triples; ++i) {  // on its own, it is vectorised
      const uint32_t bytes = positions[i];  // the triple, and one byte more
      const uint32_t z = (bytes >> low & 0xff) | (bytes & 0xff00) | (bytes >> high & 0xff) << 16;
      const uint32_t quotient = static_cast<uint32_t>(uint64_t{z} * reciprocal >> shift);
      positions[i] = (z - quotient * n) | ((limit - 1 - z) & kTooLarge);
    }
  }

  void read(size_t size) {
    const size_t ready = smaller(size, ahead_size_ - ahead_used_);
    std::memcpy(drawn_, ahead_ + ahead_used_, ready);
    ahead_used_ += ready;
    stream_.squeeze(drawn_ + ready, size - ready);
  }

  keccak::Sponge stream_;
  uint32_t n_;
  size_t w_;
  bool block_reads_;
  size_t ahead_size_ = 0, ahead_used_ = 0;
  uint8_t *ahead_, *drawn_;
  uint32_t* marks_;
  uint32_t* support_;  // those kept, then those still to be judged
};

}  // namespace gf2ring::hqc
