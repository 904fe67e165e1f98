#include "mdpc/batch.h"

#include <algorithm>
#include <vector>

#include "base/interrupt.h"
#include "base/secret_work.h"
#include "kernels/counters/counters.h"
#include "kernels/rotation/rotation.h"
#include "mdpc/decoder.h"
#include "mdpc/engine.h"
#include "mdpc/ranking.h"

namespace gf2ring::mdpc {
namespace {

// A caller's rule is asked about as many syndromes at once as this much memory holds.
constexpr size_t kGroupBytes = size_t{4} << 20;

struct Member {
  size_t index;
  const Word* h;
  const uint32_t* supports;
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
        trial_words_(decoding_elements(settings) * engine_.words()),
        group_size_(
            settings.rule == Rule::kCaller
                ? std::clamp<size_t>(kGroupBytes / sizeof(Word) / trial_words_, 1, batch.count)
                : 1),
        memory_(scratch.words(group_size_ * trial_words_)),
        supports_(static_cast<uint32_t*>(
            scratch.bytes(group_size_ * settings.blocks * settings.d * sizeof(uint32_t)))) {
    trials_.reserve(group_size_);
    for (size_t pair = 0; 2 * pair < settings.blocks; ++pair) {
      engines_[pair] = pair == 0 ? &engine_ : &make_engine(scratch, ring, settings.d);
    }
  }

  void run() {
    for (size_t first = 0; first < batch_.count; first += group_size_) {
      trials_.clear();
      for (size_t i = first; i < std::min(first + group_size_, batch_.count); ++i) begin(i);
      for (uint32_t step = 0; step < settings_.steps; ++step) {
        poll_interrupt();
        if (traits(settings_.schedule[step]).asks_rule) consult_rule(step);
        for (Member& trial : trials_) advance(trial, step);
      }
      for (Member& trial : trials_) finish(trial);
    }
  }

 private:
  void begin(size_t index) {
    const size_t slot = trials_.size();
    uint32_t* const supports = supports_ + slot * settings_.blocks * settings_.d;
    const Decoding<Engine> decoding(settings_, engines_, memory_ + slot * trial_words_);
    Member& trial =
        trials_.emplace_back(Member{index, batch_.keys[index], supports, decoding, 0, {}});
    const bool known = batch_.keys.stride == 0 && index >= group_size_;
    for (size_t block = 0; block < settings_.blocks && !known; ++block) {
      counter_kernels_for(ring_.backend())
          .support(supports + block * settings_.d, settings_.d, trial.h + block * ring_.words(),
                   ring_.words());
    }
    std::copy_n(batch_.syndromes[index], ring_.words(), trial.decoding.syndrome());
    engine_.enter(trial.decoding.syndrome());
    trial.decoding.start();
    trial.initial_weight = trial.decoding.syndrome_weight();
  }

  void consult_rule(uint32_t step) {
    if (settings_.rule == Rule::kCaller) return ask_caller_vartime(step);
    for (Member& trial : trials_) {
      trial.value = settings_.rule == Rule::kLine
                        ? line_value(settings_, step, trial.decoding.syndrome_weight())
                        : model_value_vartime(trial.decoding);
    }
  }

  RuleValue model_value_vartime(const Decoding<Engine>& decoding) const {
    const uint32_t errors = model_errors(settings_, decoding.estimate_weight());
    const ModelThreshold model(settings_, errors);
    return whole_value(model.vartime(decoding.syndrome_weight()));
  }

  void ask_caller_vartime(uint32_t step) {
    std::vector<uint32_t> weights, initial_weights;
    for (const Member& trial : trials_) {
      if (over_vartime(trial)) continue;
      weights.push_back(trial.decoding.syndrome_weight());
      initial_weights.push_back(trial.initial_weight);
    }
    if (weights.empty()) return;
    std::vector<int32_t> values(weights.size());
    rule_(step, weights.size(), weights.data(), initial_weights.data(), values.data());
    const int32_t* value = values.data();
    for (Member& trial : trials_) {
      if (!over_vartime(trial)) trial.value = whole_value(*value++);
    }
  }

  static bool over_vartime(const Member& trial) { return trial.decoding.syndrome_weight() == 0; }

  void advance(Member& trial, uint32_t step) {
    StepRecord record{};
    if (settings_.rule == Rule::kLine || settings_.rule == Rule::kNone || !over_vartime(trial)) {
      load_key(trial);
      record = take_step(trial, step);
    }
    const size_t row = trial.index * settings_.steps + step;
    if (batch_.trace) batch_.trace[row] = record;
    if (batch_.history) write_estimate(trial, batch_.history, row);
  }

  StepRecord take_step(Member& trial, uint32_t step) {
    Decoding<Engine>& decoding = trial.decoding;
    const auto unfinished = static_cast<int32_t>(ct::nonzero_mask(decoding.syndrome_weight()));
    const Step kind = settings_.schedule[step];
    int32_t threshold = 0;
    if (kind == Step::kLargest || kind == Step::kFix) {
      flip_chosen(decoding, [&](Word* flips, const Word* syndrome) {
        threshold = choose_largest(ring_, settings_, flips, ranked_flips(settings_, kind),
                                   trial.supports, syndrome, decoding.syndrome_weight());
      });
    } else {
      threshold = decoding.flip(step, trial.value);
      decoding.update();
    }
    uint32_t flip_count = batch_.trace ? decoding.flip_count() : 0;
    if (settings_.near_codewords) {
      flip_chosen(decoding, [&](Word* flips, const Word* syndrome) {
        choose_near_codeword(ring_, settings_, flips, trial.h, trial.supports, syndrome,
                             decoding.syndrome_weight());
      });
      flip_count += decoding.weight_of_blocks(decoding.flips(0));
    }
    return {unfinished & threshold, static_cast<int32_t>(flip_count),
            static_cast<int32_t>(decoding.syndrome_weight())};
  }

  // Flips what choose(flips, syndrome) writes, on elements as ranking.h has them.
  template <class Choose>
  void flip_chosen(Decoding<Engine>& decoding, Choose choose) {
    const size_t words = padded_words(ring_.r());
    Scratch scratch;
    Word* const flips = scratch.words(settings_.blocks * words);
    choose(flips, in_natural_order(scratch, decoding.syndrome()));
    for (size_t block = 0; block < settings_.blocks; ++block) {
      std::copy_n(flips + block * words, engine_.words(), decoding.flips(block));
      engine_.enter(decoding.flips(block));
    }
    decoding.apply_flips();
  }

  const Word* in_natural_order(Scratch& scratch, const Word* x) {
    Word* const copy = scratch.zeroed_words(engine_.words());
    std::copy_n(x, engine_.words(), copy);
    engine_.leave(copy);
    return copy;
  }

  // With an odd number of blocks, the last engine holds the last block twice.
  void load_key(const Member& trial) {
    if (trial.h == loaded_) return;
    for (size_t first = 0; first < settings_.blocks; first += 2) {
      const size_t second = smaller(first + 1, settings_.blocks - 1);
      const Word* const h[] = {trial.h + first * ring_.words(), trial.h + second * ring_.words()};
      const uint32_t* const support[] = {trial.supports + first * settings_.d,
                                         trial.supports + second * settings_.d};
      engines_[first / 2]->load_key(h, support);
    }
    loaded_ = trial.h;
  }

  void write_estimate(const Member& trial, Word* rows, size_t row) {
    for (size_t block = 0; block < settings_.blocks; ++block) {
      Scratch scratch;
      std::copy_n(in_natural_order(scratch, trial.decoding.estimate(block)), ring_.words(),
                  rows + (row * settings_.blocks + block) * ring_.words());
    }
  }

  void finish(Member& trial) {
    write_estimate(trial, batch_.estimates, trial.index);
    batch_.successes[trial.index] = ct::zero_mask(trial.decoding.syndrome_weight()) & 1;
  }

  const Ring& ring_;
  const Settings& settings_;
  const CallerRule& rule_;
  const Batch& batch_;
  Engine& engine_;  // the first
  Engine* engines_[kMaxBlocks / 2] = {};
  size_t trial_words_;
  size_t group_size_;
  Word* memory_;
  uint32_t* supports_;
  std::vector<Member> trials_;
  const Word* loaded_ = nullptr;  // the key that the engines hold
};

}  // namespace

bool has_constant_time_steps(const Settings& settings) {
  const auto fine = [](Step kind) { return traits(kind).constant_time; };
  const auto& kinds = settings.schedule.kinds;
  return !settings.random_ties && std::all_of(std::begin(kinds), std::end(kinds), fine);
}

void decode_batch(const Ring& ring, const Settings& settings, const CallerRule& rule,
                  const Batch& batch) {
  if (batch.count == 0) return;
  const SecretWork work;
  Scratch scratch;
  BatchDecoder(scratch, ring, settings, rule, batch).run();
}

}  // namespace gf2ring::mdpc
