#include "mdpc/batch.h"

#include <algorithm>
#include <vector>

#include "base/interrupt.h"
#include "kernels/counters/counters.h"
#include "kernels/rotation/rotation.h"
#include "mdpc/decoder.h"
#include "mdpc/engine.h"

namespace gf2ring::bike {
namespace {

// A caller's rule is asked about as many syndromes at once as this much memory holds.
constexpr size_t kGroupBytes = size_t{4} << 20;

struct Trial {
  size_t index;
  const Word* h[2];
  const uint32_t* support[2];
  Decoding<Engine> decoding;
  uint32_t initial_weight;
  RuleValue value;  // for the coming step
};

// Takes groups of syndromes through their steps together.
class BatchDecoder {
 public:
  BatchDecoder(Scratch& scratch, const Ring& ring, const Settings& settings, const CallerRule& rule,
               const Batch& batch)
      : ring_(ring),
        settings_(settings),
        rule_(rule),
        batch_(batch),
        engine_(make_engine(scratch, ring, settings.d)),
        trial_words_(decoding_elements(settings.algorithm) * engine_.words()),
        group_size_(
            settings.rule == Rule::kCaller
                ? std::clamp<size_t>(kGroupBytes / sizeof(Word) / trial_words_, 1, batch.count)
                : 1),
        memory_(scratch.words(group_size_ * trial_words_)),
        supports_(static_cast<uint32_t*>(
            scratch.bytes(group_size_ * 2 * settings.d * sizeof(uint32_t)))) {
    trials_.reserve(group_size_);
  }

  void run() {
    for (size_t first = 0; first < batch_.count; first += group_size_) {
      trials_.clear();
      for (size_t i = first; i < std::min(first + group_size_, batch_.count); ++i) begin(i);
      for (uint32_t step = 0; step < settings_.steps; ++step) {
        poll_interrupt();
        if (!is_masked(step_kind(settings_.algorithm, step))) consult_rule(step);
        for (Trial& trial : trials_) advance(trial, step);
      }
      for (Trial& trial : trials_) finish(trial);
    }
  }

 private:
  void begin(size_t index) {
    const size_t slot = trials_.size();
    Trial& trial = trials_.emplace_back(
        Trial{index, {}, {}, {settings_, engine_, memory_ + slot * trial_words_}, 0, {}});
    for (size_t block = 0; block < 2; ++block) {
      uint32_t* const support = supports_ + (2 * slot + block) * settings_.d;
      trial.h[block] = batch_.h[block][index];
      trial.support[block] = support;
      const bool known = batch_.h[block].stride == 0 && index >= group_size_;
      if (known) continue;
      counter_kernels_for(ring_.backend())
          .support(support, settings_.d, trial.h[block], ring_.words());
    }
    std::copy_n(batch_.syndromes[index], ring_.words(), trial.decoding.syndrome());
    engine_.enter(trial.decoding.syndrome());
    trial.decoding.start();
    trial.initial_weight = trial.decoding.syndrome_weight();
  }

  void consult_rule(uint32_t step) {
    if (settings_.rule == Rule::kCaller) return ask_caller_vartime(step);
    for (Trial& trial : trials_) {
      trial.value = settings_.rule == Rule::kLine
                        ? line_value(settings_, trial.decoding.syndrome_weight())
                        : model_value_vartime(trial.decoding);
    }
  }

  RuleValue model_value_vartime(const Decoding<Engine>& decoding) const {
    const uint32_t errors = model_errors(settings_, decoding.estimate_weight());
    const ModelThreshold model(settings_.r, settings_.d, errors);
    return whole_value(model.vartime(decoding.syndrome_weight()));
  }

  void ask_caller_vartime(uint32_t step) {
    std::vector<uint32_t> weights, initial_weights;
    for (const Trial& trial : trials_) {
      if (over_vartime(trial)) continue;
      weights.push_back(trial.decoding.syndrome_weight());
      initial_weights.push_back(trial.initial_weight);
    }
    if (weights.empty()) return;
    std::vector<int32_t> values(weights.size());
    rule_(step, weights.size(), weights.data(), initial_weights.data(), values.data());
    const int32_t* value = values.data();
    for (Trial& trial : trials_) {
      if (!over_vartime(trial)) trial.value = whole_value(*value++);
    }
  }

  static bool over_vartime(const Trial& trial) { return trial.decoding.syndrome_weight() == 0; }

  void advance(Trial& trial, uint32_t step) {
    StepRecord record{};
    if (settings_.rule == Rule::kLine || !over_vartime(trial)) {
      load_key(trial);
      Decoding<Engine>& decoding = trial.decoding;
      const auto unfinished = static_cast<int32_t>(ct::nonzero_mask(decoding.syndrome_weight()));
      record.threshold = unfinished & decoding.flip(step, trial.value);
      decoding.update();
      record.flips = static_cast<int32_t>(batch_.trace ? decoding.flip_count() : 0);
      record.syndrome_weight = static_cast<int32_t>(decoding.syndrome_weight());
    }
    if (batch_.trace) batch_.trace[trial.index * settings_.steps + step] = record;
  }

  void load_key(const Trial& trial) {
    if (std::equal(trial.h, trial.h + 2, loaded_)) return;
    engine_.load_key(trial.h, trial.support);
    std::copy_n(trial.h, 2, loaded_);
  }

  void finish(Trial& trial) {
    for (int block = 0; block < 2; ++block) {
      Word* const estimate = trial.decoding.estimate(block);
      engine_.leave(estimate);
      std::copy_n(estimate, ring_.words(), batch_.estimates[block] + trial.index * ring_.words());
    }
    batch_.successes[trial.index] = ct::zero_mask(trial.decoding.syndrome_weight()) & 1;
  }

  const Ring& ring_;
  const Settings& settings_;
  const CallerRule& rule_;
  const Batch& batch_;
  Engine& engine_;
  size_t trial_words_;
  size_t group_size_;
  Word* memory_;
  uint32_t* supports_;
  std::vector<Trial> trials_;
  const Word* loaded_[2] = {};  // the key that the engine holds
};

}  // namespace

void decode_batch(const Ring& ring, const Settings& settings, const CallerRule& rule,
                  const Batch& batch) {
  if (batch.count == 0) return;
  const WipeScratch wipe;
  Scratch scratch;
  BatchDecoder(scratch, ring, settings, rule, batch).run();
}

}  // namespace gf2ring::bike
