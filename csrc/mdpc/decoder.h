// The bit-flipping decoders, over an engine that counts and multiplies. Freestanding.
//
// An Engine has these members. Elements take words() words, and are zero from coefficient r on.
//
//   size_t words();
//   // Both arrays outlive the decoding. Supports are in any order.
//   void load_key(const Word* const h[2], const uint32_t* const support[2]);
//   // To and from the order of bits in which the members below take elements.
//   void enter(Word* x);
//   void leave(Word* x);
//   // s += e0 h0 + e1 h1. e1 may be null.
//   void add_syndrome(Word* s, const Word* e0, const Word* e1);
//   // s does not change until the last count() of it.
//   void load_syndrome(const Word* s);
//   // Keeps the counters of one block: counter j is the sum of s[j + p] over its support.
//   void count(int block);
//   // The positions whose counter reaches a threshold, from 0 to d + 1.
//   void at_least(Word* out, uint32_t threshold);
//   uint32_t weight(const Word* x);
//
// Secret: the key, the syndrome, the estimate, all weights and all thresholds.
#pragma once

#include <cstring>

#include "base/ct.h"
#include "mdpc/rules.h"

namespace gf2ring::bike {

// The number of elements of memory that a Decoding takes.
static constexpr size_t decoding_elements(Algorithm algorithm) {
  constexpr size_t kAlways = 5;  // the syndrome, and two blocks each of the estimate and the flips
  switch (algorithm) {
    case Algorithm::kBgf:
    case Algorithm::kBg:
      return kAlways + 2 * 2;
    case Algorithm::kBackflip:
      return kAlways + 2 * kMaxLifetime + 1;
    default:
      return kAlways;
  }
}

// One syndrome on its way to zero. Fill syndrome(), call start(), then flip() and update() for each
// step. Elements are in the engine's order, and the engine holds this decoding's key.
template <class Engine>
class Decoding {
 public:
  Decoding(const Settings& settings, Engine& engine, Word* memory)
      : settings_(settings), engine_(engine), memory_(memory), words_(engine.words()) {
    std::memset(memory, 0, decoding_elements(settings.algorithm) * words_ * sizeof(Word));
  }

  Word* syndrome() const { return memory_; }
  Word* estimate(int block) const { return element(1 + block); }
  uint32_t syndrome_weight() const { return weight_; }
  uint32_t estimate_weight() const { return weight_of_blocks(estimate(0)); }

  // How many positions the last step flipped, counting those that Backflip undid.
  uint32_t flip_count() const {
    return weight_of_blocks(flips(0)) + (backflips() ? weight_of_blocks(marks(kDue, 0)) : 0);
  }

  void start() { weight_ = engine_.weight(syndrome()); }

  // Changes the estimate, and returns the threshold that it used. `value` is the rule's value for
  // syndrome_weight(); masked steps ignore it. Nothing flips once the syndrome is zero.
  int32_t flip(uint32_t step, RuleValue value) {
    if (step == 0) first_value_ = value;
    const Step kind = step_kind(settings_.algorithm, step);
    const int32_t threshold = is_masked(kind)
                                  ? settings_.masked_threshold
                                  : step_threshold(settings_, step, value, first_value_);
    engine_.load_syndrome(syndrome());
    for (int block = 0; block < 2; ++block) {
      engine_.count(block);
      select(flips(block), threshold);
      if (kind == Step::kMark) mark_black_and_gray(block, threshold);
      if (kind == Step::kBlack) keep(flips(block), marks(kBlack, block));
      if (kind == Step::kGray) keep(flips(block), marks(kGray, block));
      if (kind == Step::kBackflip) age(block, threshold);
      add(estimate(block), flips(block));
    }
    return threshold;
  }

  // Brings the syndrome up to date with the flips.
  void update() {
    add_to_syndrome(flips(0));
    if (backflips()) undo_what_is_due();
  }

 private:
  // The sets of positions that a decoder remembers. For Backflip, set k < kDue holds the standing
  // flips that have k + 2 steps or more to live.
  static constexpr size_t kBlack = 0, kGray = 1;
  static constexpr size_t kDue = kMaxLifetime - 1;

  Word* element(size_t index) const { return memory_ + index * words_; }
  Word* flips(int block) const { return element(3 + block); }
  Word* marks(size_t set, int block) const { return element(5 + 2 * set + block); }
  bool backflips() const { return settings_.algorithm == Algorithm::kBackflip; }

  uint32_t weight_of_blocks(const Word* blocks) const {
    return engine_.weight(blocks) + engine_.weight(blocks + words_);
  }

  void add(Word* x, const Word* y) const {
    for (size_t i = 0, n = words_; i < n; ++i) x[i] ^= y[i];
  }

  void keep(Word* x, const Word* mask) const {
    for (size_t i = 0, n = words_; i < n; ++i) x[i] &= mask[i];
  }

  void add_to_syndrome(const Word* blocks) {
    engine_.add_syndrome(syndrome(), blocks, blocks + words_);
    weight_ = engine_.weight(syndrome());
  }

  // The positions that reach any threshold, or none if the syndrome is zero.
  void select(Word* out, int32_t threshold) {
    const uint32_t wanted = static_cast<uint32_t>(secret_max(threshold, 0));
    const uint32_t never = settings_.d + 1;
    const uint32_t possible = ct::less_mask(wanted, never) & ct::nonzero_mask(weight_);
    engine_.at_least(out, ct::select(possible, wanted, never));
  }

  void mark_black_and_gray(int block, int32_t threshold) {
    std::memcpy(marks(kBlack, block), flips(block), words_ * sizeof(Word));
    select(marks(kGray, block), threshold - settings_.gray_margin);
    add(marks(kGray, block), flips(block));
  }

  // Takes a step off the life of each flip that stays, and gives the new ones theirs.
  void age(int block, int32_t threshold) {
    const Word* const standing = estimate(block);
    const Word* const flipped = flips(block);
    Word* const due = marks(kDue, block);
    Word* const lasting = marks(kDue + 1, 0);
    const size_t n = words_;
    for (size_t i = 0; i < n; ++i) due[i] = standing[i] & ~flipped[i] & ~marks(0, block)[i];
    for (size_t k = 0; k < kDue; ++k) {
      select(lasting, threshold + settings_.lifetime_margins[k]);
      Word* const alive = marks(k, block);
      const Word* const older = marks(k + 1, block);
      for (size_t i = 0; i < n; ++i) {
        alive[i] = (k + 1 < kDue ? older[i] & ~flipped[i] : 0) | (lasting[i] & ~standing[i]);
      }
    }
  }

  void undo_what_is_due() {
    Word* const due = marks(kDue, 0);
    const Word unfinished = ct::nonzero_mask<Word>(weight_);
    for (size_t i = 0, n = 2 * words_; i < n; ++i) due[i] &= unfinished;
    for (int block = 0; block < 2; ++block) add(estimate(block), marks(kDue, block));
    add_to_syndrome(due);
  }

  const Settings& settings_;
  Engine& engine_;
  Word* memory_;
  size_t words_;
  uint32_t weight_ = 0;
  RuleValue first_value_{};
};

}  // namespace gf2ring::bike
