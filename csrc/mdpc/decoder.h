// The bit-flipping decoders, over an engine that counts and multiplies. Freestanding.
//
// An Engine holds two blocks of a key, and has these members. Elements take words() words, and are
// zero from coefficient r on.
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

namespace gf2ring::mdpc {

// The number of elements of memory that a Decoding takes: the syndrome, the blocks of the estimate
// and of the flips, and what the steps remember.
static constexpr size_t decoding_elements(const Settings& settings) {
  const Schedule& schedule = settings.schedule;
  const size_t sets = schedule.has(Step::kBackflip) ? kMaxLifetime
                      : schedule.has(Step::kMark)   ? 2
                                                    : 0;
  const bool spare = schedule.has(Step::kBackflip) || schedule.has(Step::kPicky);
  return 1 + (2 + sets) * settings.blocks + spare;
}

// One syndrome on its way to zero. Fill syndrome(), call start(), then flip() and update() for each
// step. Elements are in the engines' order. engines[k] holds blocks 2k and 2k + 1 of the key.
template <class Engine>
class Decoding {
 public:
  Decoding(const Settings& settings, Engine* const* engines, Word* memory)
      : settings_(settings), engines_(engines), memory_(memory), words_(engines[0]->words()) {
    std::memset(memory, 0, decoding_elements(settings) * words_ * sizeof(Word));
  }

  Word* syndrome() const { return memory_; }
  Word* estimate(size_t block) const { return element(0, block); }
  Word* flips(size_t block) const { return element(1, block); }
  uint32_t syndrome_weight() const { return weight_; }
  uint32_t estimate_weight() const { return weight_of_blocks(estimate(0)); }

  // How many positions the last step flipped, counting those that Backflip undid.
  uint32_t flip_count() const {
    return weight_of_blocks(flips(0)) + (backflips() ? weight_of_blocks(marks(kDue, 0)) : 0);
  }

  void start() { weight_ = engines_[0]->weight(syndrome()); }

  // Changes the estimate, and returns the threshold that it used. `value` is the rule's value for
  // syndrome_weight(), if the step asks for it. Nothing flips once the syndrome is zero.
  // For the steps that compare each counter with a threshold.
  int32_t flip(uint32_t step, RuleValue value) {
    if (step == 0) first_value_ = value;
    const Step kind = settings_.schedule[step];
    const int32_t threshold = traits(kind).asks_rule
                                  ? step_threshold(settings_, step, value, first_value_)
                                  : settings_.masked_threshold;
    for (size_t block = 0; block < settings_.blocks; ++block) {
      if (block % 2 == 0) engine(block).load_syndrome(syndrome());
      engine(block).count(block % 2);
      select(flips(block), block, threshold);
      if (kind == Step::kMark) mark_black_and_gray(block, threshold);
      if (kind == Step::kBlack) keep(flips(block), marks(kBlack, block));
      if (kind == Step::kGray) keep(flips(block), marks(kGray, block));
      if (kind == Step::kBackflip) age(block, threshold);
      if (kind == Step::kPicky) unflip_by_majority(block);
      add(estimate(block), flips(block));
    }
    return threshold;
  }

  // Brings the syndrome up to date with the flips.
  void update() {
    add_to_syndrome(flips(0));
    if (backflips()) undo_what_is_due();
  }

  // In place of flip() and update(), for flips() that the caller has written.
  void apply_flips() { apply(flips(0)); }

  uint32_t weight_of_blocks(const Word* blocks) const {
    uint32_t sum = 0;
    for (size_t i = 0; i < settings_.blocks; ++i) sum += engines_[0]->weight(blocks + i * words_);
    return sum;
  }

 private:
  // The sets of positions that a decoder remembers. For Backflip, set k < kDue holds the standing
  // flips that have k + 2 steps or more to live.
  static constexpr size_t kBlack = 0, kGray = 1;
  static constexpr size_t kDue = kMaxLifetime - 1;

  Engine& engine(size_t block) const { return *engines_[block / 2]; }
  Word* element(size_t set, size_t block) const {
    return memory_ + (1 + set * settings_.blocks + block) * words_;
  }
  Word* marks(size_t set, size_t block) const { return element(2 + set, block); }
  Word* spare() const { return memory_ + (decoding_elements(settings_) - 1) * words_; }
  bool backflips() const { return settings_.schedule.has(Step::kBackflip); }

  void add(Word* x, const Word* y) const {
    for (size_t i = 0, n = words_; i < n; ++i) x[i] ^= y[i];
  }

  void keep(Word* x, const Word* mask) const {
    for (size_t i = 0, n = words_; i < n; ++i) x[i] &= mask[i];
  }

  void add_to_syndrome(const Word* blocks) {
    for (size_t block = 0; block < settings_.blocks; block += 2) {
      const Word* const pair = blocks + block * words_;
      const bool whole = block + 1 < settings_.blocks;
      engine(block).add_syndrome(syndrome(), pair, whole ? pair + words_ : nullptr);
    }
    start();
  }

  void apply(const Word* blocks) {
    for (size_t i = 0; i < settings_.blocks; ++i) add(estimate(i), blocks + i * words_);
    add_to_syndrome(blocks);
  }

  // The positions that reach any threshold, or none if the syndrome is zero.
  void select(Word* out, size_t block, int32_t threshold) {
    const uint32_t wanted = static_cast<uint32_t>(secret_max(threshold, 0));
    const uint32_t never = settings_.d + 1;
    const uint32_t possible = ct::less_mask(wanted, never) & ct::nonzero_mask(weight_);
    engine(block).at_least(out, ct::select(possible, wanted, never));
  }

  void mark_black_and_gray(size_t block, int32_t threshold) {
    std::memcpy(marks(kBlack, block), flips(block), words_ * sizeof(Word));
    select(marks(kGray, block), block, threshold - settings_.gray_margin);
    add(marks(kGray, block), flips(block));
  }

  void unflip_by_majority(size_t block) {
    Word *const flipped = flips(block), *const doubted = spare();
    const Word* const standing = estimate(block);
    select(doubted, block, majority(settings_.d));
    for (size_t i = 0, n = words_; i < n; ++i) {
      flipped[i] = ct::select(standing[i], doubted[i], flipped[i]);
    }
  }

  // Takes a step off the life of each flip that stays, and gives the new ones theirs.
  void age(size_t block, int32_t threshold) {
    const Word* const standing = estimate(block);
    const Word* const flipped = flips(block);
    Word* const due = marks(kDue, block);
    Word* const lasting = spare();
    const size_t n = words_;
    for (size_t i = 0; i < n; ++i) due[i] = standing[i] & ~flipped[i] & ~marks(0, block)[i];
    for (size_t k = 0; k < kDue; ++k) {
      select(lasting, block, threshold + settings_.lifetime_margins[k]);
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
    for (size_t i = 0, n = settings_.blocks * words_; i < n; ++i) due[i] &= unfinished;
    apply(due);
  }

  const Settings& settings_;
  Engine* const* engines_;
  Word* memory_;
  size_t words_;
  uint32_t weight_ = 0;
  RuleValue first_value_{};
};

}  // namespace gf2ring::mdpc
