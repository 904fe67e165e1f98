// One decoding in the simulator: what every decoder does, whichever positions it chooses.
#pragma once

#include "mdpc/rules.h"
#include "ring/product/sparse.h"
#include "simulation/problem.h"

namespace gf2ring::mdpc {

// Fill in `problem`, then call load_key() and begin(). The estimate is never stored: flips toggle
// the bitmap of problem.error, which so holds the positions that are still wrong.
class Trial {
 public:
  Trial(const Settings& settings, Backend backend);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  void load_key();
  void begin();
  // From a syndrome of words_for(r) words: that of problem.error, or of an unknown error.
  void begin(const Word* syndrome, bool error_known);

  // The positions are distinct.
  void flip(Positions positions);
  // If the syndrome is that of a word x^v h_b, flips the first such word.
  void leave_near_codeword();

  const FlippingKernels& kernels() const { return kernels_; }
  const ParityChecks& checks() const { return checks_; }
  // Doubled, and out of date once weight() is zero.
  const Word* syndrome() const { return syndrome_.data(); }
  bool unsatisfied(uint32_t check) const { return bit(syndrome(), check); }
  uint32_t weight() const { return weight_; }
  uint32_t wrong() const { return wrong_; }            // if the error is known
  uint32_t flip_count() const { return flip_count_; }  // since begin(), modulo 2^32

  // A counter of `width` bytes for each position.
  void count_all(void* counters, size_t width) const { count_all(counters, width, syndrome()); }
  // The same, on another doubled syndrome.
  void count_all(void* counters, size_t width, const Word* syndrome) const;
  // The estimate as a bitmap of all positions.
  void estimate_bits(Word* bits) const;
  // The syndrome, or each block of the estimate, in words_for(r) words.
  void write_syndrome(Word* out) const;
  void write_estimate(Word* out) const;

  static bool bit(const Word* bits, size_t i) { return bits[i / kWordBits] >> i % kWordBits & 1; }

  Problem problem;

 private:
  void add_columns(Positions positions);
  void restart_from_wrong();  // the syndrome is that of the positions that are still wrong

  Backend backend_;
  const FlippingKernels& kernels_;
  Bitmap ones_, syndrome_;
  const Word* blocks_[kMaxBlocks] = {};
  const uint32_t* supports_[kMaxBlocks] = {};
  ParityChecks checks_;
  bool error_known_ = true;
  uint32_t wrong_ = 0, weight_ = 0, flip_count_ = 0;
};

}  // namespace gf2ring::mdpc
