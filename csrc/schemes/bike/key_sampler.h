// The unbiased sampler of version 5.2's keys. Freestanding.
//
// It reveals which draws it discarded, and nothing else. That happens to fewer than r in 2^32
// draws, and says nothing of the positions that are kept.
#pragma once

#include "kernels/keccak/sponge.h"
#include "kernels/sampler/fixed_weight.h"

namespace gf2ring::bike {

class UnbiasedSampler {
 public:
  // `start` is the start of SHAKE256(seed): as much as is needed without a discard.
  UnbiasedSampler(keccak::Permutation permute, Bytes seed, Bytes start)
      : permute_(permute), seed_(seed), start_(start) {}

  // Fills p with `count` distinct positions below n, from its end.
  void draw_vartime(const sampler::Kernels& kernels, uint32_t* p, uint32_t count, uint32_t n) {
    for (uint32_t i = count; i-- > 0;) {
      const uint32_t range = n - i, reciprocal = ~uint32_t{0} / range;
      uint32_t rest, multiple;
      do {
        // The estimate of the quotient is short by at most one.
        const uint32_t u = next_word();
        rest = u - static_cast<uint32_t>(uint64_t{u} * reciprocal >> 32) * range;
        rest -= range & ~ct::less_mask(rest, range);
        multiple = u - rest;
        // Public by design: the length of the stream shows it.
      } while (ct::declassified((uint64_t{multiple} + range - 1) >> 32));
      p[i] = i + rest;
    }
    kernels.make_distinct(p, count);
  }

 private:
  uint32_t next_word() {
    used_ += 4;
    return used_ <= start_.size ? load_le<uint32_t>(start_.data + used_ - 4) : later_word();
  }

  // Rare enough to be computed from the start of the stream.
  GF2RING_NOINLINE uint32_t later_word() const {
    keccak::Sponge stream(keccak::kShake256, permute_);
    stream.absorb(seed_.data, seed_.size);
    uint8_t block[keccak::kShake256.rate] = {};
    for (size_t at = 0; at < used_; at += sizeof block) stream.squeeze(block, sizeof block);
    const auto word = load_le<uint32_t>(block + (used_ - 4) % sizeof block);
    ct::wipe(block, sizeof block);
    return word;
  }

  keccak::Permutation permute_;
  Bytes seed_, start_;
  size_t used_ = 0;
};

}  // namespace gf2ring::bike
