#include "simulation/simulator_vartime.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "simulation/bounds_vartime.h"
#include "simulation/propagation_vartime.h"
#include "simulation/shortlist_vartime.h"

namespace gf2ring::mdpc {
namespace {

// Trials advance together when each step has to ask the caller, but only as many as stay in cache.
constexpr size_t kBatchBytes = 640 << 10, kLeastBatch = 8, kMostBatch = 1024;
constexpr uint64_t kWorkPerPoll = uint64_t{1} << 27;  // in bits counted

// A flip that Backflip will undo at the end of step `due`.
struct Standing {
  uint32_t position, due;
};

// A trial, and what its steps remember.
struct Run : Trial {
  using Trial::Trial;

  uint32_t steps = 0, initial_weight = 0;
  int32_t threshold = 0;  // of the last step
  bool stuck = false;
  RuleValue first_value{};
  std::vector<uint32_t> black, gray;
  std::vector<Standing> standing;
  std::optional<Generator> generator;
  CounterBounds bounds;
  Shortlist shortlist;
  std::optional<uint32_t> bounds_at, shortlist_at;  // the flip_count() that each holds for
  Propagation<double> sum_product;
  Propagation<float> min_sum;
};

// The model threshold, remembered for each number of errors and each weight that has come up.
class ModelMemo {
 public:
  explicit ModelMemo(const Settings& settings) : settings_(settings) {}

  int32_t threshold(uint32_t errors, uint32_t weight) {
    Entry& entry = entries_[(weight + errors * kSpread) % kEntries];
    if (entry.errors != errors || entry.weight != weight) {
      const auto model = models_.try_emplace(errors, settings_, errors).first;
      entry = {errors, weight, model->second.vartime(weight)};
    }
    return entry.threshold;
  }

 private:
  static constexpr uint32_t kEntries = 4096, kSpread = 1237;
  struct Entry {
    uint32_t errors, weight;  // the weight is never zero
    int32_t threshold;
  };

  const Settings& settings_;
  std::map<uint32_t, ModelThreshold> models_;
  std::vector<Entry> entries_ = std::vector<Entry>(kEntries);
};

// Takes trials through the steps of a schedule.
class Stepper {
 public:
  Stepper(const Settings& settings, const CallerRule& rule, Backend backend)
      : settings_(settings),
        rule_(rule),
        kernels_(flipping_kernels_for(backend)),
        belief_kernels_(belief_kernels_for(backend)),
        model_(settings),
        flipped_(settings.schedule.has(Step::kBackflip) ? settings.positions() : 0),
        selected_(new uint32_t[settings.positions()]),
        excess_(new uint32_t[settings.positions()]) {}

  // Takes on a trial that has begun.
  void add(Run& trial) {
    trial.steps = 0;
    trial.initial_weight = trial.weight();
    trial.threshold = static_cast<int32_t>(settings_.d);
    trial.stuck = false;
    trial.bounds_at = trial.shortlist_at = std::nullopt;
    trial.shortlist.forget_key();
    trial.standing.clear();
    const Schedule& schedule = settings_.schedule;
    if (settings_.random_ties || schedule.has(Step::kDrawn)) seed(trial);
    if (schedule.has(Step::kSumProduct)) trial.sum_product.reset(settings_, trial);
    if (schedule.has(Step::kMinSum)) trial.min_sum.reset(settings_, trial);
    active_.push_back(&trial);
    account();
  }

  // Runs a step of the trials that are not over. Returns whether there were any.
  bool step(uint32_t step) {
    std::erase_if(active_, [](const Run* trial) { return trial->weight() == 0 || trial->stuck; });
    if (active_.empty() || step >= settings_.steps) return false;
    const Step kind = settings_.schedule[step];
    if (traits(kind).asks_rule && settings_.rule == Rule::kCaller) ask_caller(step);
    for (size_t i = 0; i < active_.size(); ++i) {
      Run& trial = *active_[i];
      account();
      if (traits(kind).asks_rule) {
        const RuleValue value = rule_value(i, step);
        if (step == 0) trial.first_value = value;
        trial.threshold = step_threshold(settings_, step, value, trial.first_value);
      }
      advance(trial, kind, step);
      if (settings_.near_codewords) trial.leave_near_codeword();
      ++trial.steps;
    }
    return true;
  }

  // Runs the steps that are left, and lets go of the trials.
  void finish() {
    for (uint32_t next = 0; step(next);) ++next;
    clear();
  }

  void clear() { active_.clear(); }

  int32_t first_threshold(uint32_t weight, uint32_t errors) {
    if (!traits(settings_.schedule[0]).asks_rule) return 0;
    int32_t whole = 0;
    if (settings_.rule == Rule::kCaller) rule_(0, 1, &weight, &weight, &whole);
    if (settings_.rule == Rule::kModel) {
      whole = model_.threshold(settings_.model_knows_errors ? errors : settings_.t, weight);
    }
    const RuleValue value =
        settings_.rule == Rule::kLine ? line_value(settings_, 0, weight) : whole_value(whole);
    return step_threshold(settings_, 0, value, value);
  }

 private:
  void advance(Run& trial, Step kind, uint32_t step) {
    switch (kind) {
      case Step::kPlain:
      case Step::kSinking:
        return trial.flip(select(trial, trial.threshold, nullptr));
      case Step::kMark:
        return marking_step(trial, trial.threshold);
      case Step::kBlack:
      case Step::kGray:
        trial.threshold = settings_.masked_threshold;
        return masked_step(trial, kind == Step::kBlack ? trial.black : trial.gray);
      case Step::kBackflip:
        return backflip_step(trial, trial.threshold, step);
      case Step::kPicky:
        return picky_step(trial);
      case Step::kLargest:
      case Step::kFix:
        return ranked_step(trial, ranked_flips(settings_, kind));
      case Step::kDrawn:
        return drawn_step(trial);
      case Step::kSumProduct:
        return propagate(trial, trial.sum_product, belief_kernels_.sum_product);
      case Step::kMinSum:
        return propagate(trial, trial.min_sum, belief_kernels_.min_sum);
    }
  }

  // docs/result-files.md defines the draws of a decoder.
  void seed(Run& trial) const {
    uint64_t index = 0;
    for (size_t i = 0; i < words_for(settings_.r); ++i) {
      const Word word = trial.syndrome()[i] & trial.checks().ones[i];
      index += Generator::mix(word + (i + 1) * Generator::kGoldenRatio);
    }
    trial.generator.emplace(std::to_array(settings_.draw_key), index);
  }

  void account() {
    work_ += uint64_t{settings_.r + 4096} * (settings_.d + 16) * settings_.blocks;
    if (work_ < kWorkPerPoll) return;
    work_ = 0;
    poll_interrupt();
  }

  void ask_caller(uint32_t step) {
    weights_.clear();
    initial_weights_.clear();
    for (const Run* trial : active_) {
      weights_.push_back(trial->weight());
      initial_weights_.push_back(trial->initial_weight);
    }
    answers_.resize(active_.size());
    rule_(step, active_.size(), weights_.data(), initial_weights_.data(), answers_.data());
  }

  RuleValue rule_value(size_t index, uint32_t step) {
    const Run& trial = *active_[index];
    if (settings_.rule == Rule::kLine) return line_value(settings_, step, trial.weight());
    if (settings_.rule == Rule::kCaller) return whole_value(answers_[index]);
    const auto standing = static_cast<uint32_t>(trial.standing.size());
    const uint32_t errors =
        settings_.model_knows_errors ? trial.wrong() : model_errors(settings_, standing);
    return whole_value(model_.threshold(errors, trial.weight()));
  }

  static uint32_t at_least_zero(int32_t threshold) {
    return static_cast<uint32_t>(std::max(threshold, 0));
  }

  Positions select(const Run& trial, int32_t threshold, uint32_t* excess) {
    const uint32_t least = at_least_zero(threshold);
    if (least > settings_.d) return {};
    return {selected_.get(), kernels_.select_all(selected_.get(), excess, trial.syndrome(),
                                                 trial.weight(), trial.checks(), least)};
  }

  void masked_step(Run& trial, Positions members) {
    const uint32_t least = at_least_zero(settings_.masked_threshold);
    if (least > settings_.d) return;
    const size_t found = kernels_.select_among(selected_.get(), members.data(), members.size(),
                                               trial.syndrome(), trial.checks(), least);
    trial.flip({selected_.get(), found});
  }

  void marking_step(Run& trial, int32_t threshold) {
    const int32_t gray_from = threshold - settings_.gray_margin;
    const Positions found = select(trial, gray_from, excess_.get());
    const uint32_t margin = at_least_zero(threshold) - at_least_zero(gray_from);
    trial.black.resize(found.size());
    trial.gray.resize(found.size());
    size_t black = 0;
    for (size_t i = 0; i < found.size(); ++i) {  // with no branch, which would be a coin toss
      trial.black[black] = trial.gray[i - black] = found[i];
      black += excess_[i] >= margin;
    }
    trial.black.resize(black);
    trial.gray.resize(found.size() - black);
    trial.flip(trial.black);
  }

  void backflip_step(Run& trial, int32_t threshold, uint32_t step) {
    const Positions found = select(trial, threshold, excess_.get());
    trial.flip(found);
    if (trial.weight() == 0) return;

    // Flipping a standing position takes that flip back. The other flips are new.
    for (uint32_t position : found) flipped_[position] = true;
    std::erase_if(trial.standing, [&](const Standing& old) {
      return std::exchange(flipped_[old.position], false);
    });
    for (size_t i = 0; i < found.size(); ++i) {
      if (!std::exchange(flipped_[found[i]], false)) continue;
      const auto counter = static_cast<int32_t>(at_least_zero(threshold) + excess_[i]);
      const auto life = static_cast<uint32_t>(lifetime(settings_, counter, threshold));
      trial.standing.push_back({found[i], step + life});
    }

    size_t expired = 0;
    std::erase_if(trial.standing, [&](const Standing& old) {
      if (old.due == step) selected_[expired++] = old.position;
      return old.due == step;
    });
    trial.flip({selected_.get(), expired});
  }

  void picky_step(Run& trial) {
    const uint32_t n = settings_.positions();
    estimate_bits_.resize(words_for(n));
    trial.estimate_bits(estimate_bits_.data());
    ones_.clear(n);
    ones_.insert_bits(estimate_bits_.data(), n, 0);
    chosen_.clear();
    for (uint32_t position : select(trial, trial.threshold, nullptr)) {
      if (!Trial::bit(estimate_bits_.data(), position)) chosen_.push_back(position);
    }
    const size_t doubted =
        kernels_.select_among(selected_.get(), ones_.positions().data(), ones_.positions().size(),
                              trial.syndrome(), trial.checks(), majority(settings_.d));
    chosen_.insert(chosen_.end(), selected_.get(), selected_.get() + doubted);
    trial.flip(chosen_);
  }

  // Leaves the positions that reach `least` in selected_, and their counters in excess_.
  size_t select_by_bounds(Run& trial, uint32_t least) {
    if (trial.bounds_at != trial.flip_count()) trial.bounds.reset(trial);
    trial.bounds_at = trial.flip_count();
    return trial.bounds.select(trial, least, selected_.get(), excess_.get());
  }

  void flip_one(Run& trial, uint32_t position) {
    trial.flip({&position, 1});
    if (trial.weight() != 0) trial.bounds.follow(trial, position);
    trial.bounds_at = trial.flip_count();
  }

  uint32_t nth_largest(std::span<const uint32_t> values, uint32_t n) {
    if (n == 1) return *std::max_element(values.begin(), values.end());
    tied_.assign(values.begin(), values.end());
    std::nth_element(tied_.begin(), tied_.end() - n, tied_.end());
    return *(tied_.end() - n);
  }

  void largest_step(Run& trial) {
    if (trial.shortlist_at != trial.flip_count()) trial.shortlist.forget_counters();
    uint32_t counter;
    const size_t tied = trial.shortlist.largest(trial, selected_.get(), excess_.get(), counter);
    trial.threshold = static_cast<int32_t>(counter);
    if (settings_.random_ties) ones_.draw(*trial.generator, 1, static_cast<uint32_t>(tied));
    const uint32_t choice = settings_.random_ties ? ones_.positions()[0] : 0;
    trial.flip({&selected_[choice], 1});
    if (trial.weight() != 0) trial.shortlist.follow(trial, choice);
    trial.shortlist_at = trial.flip_count();
  }

  void ranked_step(Run& trial, uint32_t count) {
    if (count == 1 && Shortlist::suits(trial.checks())) return largest_step(trial);
    // The search starts from the last step's counter, which is seldom far off.
    uint32_t least = std::min(at_least_zero(trial.threshold), settings_.d);
    size_t found;
    while ((found = select_by_bounds(trial, least)) < count) least -= std::min(least, 2u);

    const uint32_t* const counters = excess_.get();
    const uint32_t last = nth_largest({counters, found}, count);
    trial.threshold = static_cast<int32_t>(last);
    tied_.clear();
    chosen_.clear();
    for (size_t i = 0; i < found; ++i) {
      if (counters[i] >= last) (counters[i] > last ? chosen_ : tied_).push_back(selected_[i]);
    }
    const auto open = count - static_cast<uint32_t>(chosen_.size());
    if (settings_.random_ties) {
      ones_.draw(*trial.generator, open, static_cast<uint32_t>(tied_.size()));
      for (uint32_t i : ones_.positions()) chosen_.push_back(tied_[i]);
    } else {
      chosen_.insert(chosen_.end(), tied_.begin(), tied_.begin() + open);
    }
    if (count == 1) return flip_one(trial, chosen_[0]);
    trial.flip(chosen_);
  }

  // The counters add up to at most blocks * d * r, which is below 2^32.
  void drawn_step(Run& trial) {
    const auto least = static_cast<uint32_t>(std::max(trial.threshold, 1));
    const size_t found = least > settings_.d ? 0 : select_by_bounds(trial, least);
    trial.stuck = found == 0;
    if (trial.stuck) return;
    uint32_t* const sums = excess_.get();
    std::partial_sum(sums, sums + found, sums);
    const uint32_t drawn = trial.generator->below(sums[found - 1]);
    flip_one(trial, selected_[std::upper_bound(sums, sums + found, drawn) - sums]);
  }

  template <class Real>
  void propagate(Run& trial, Propagation<Real>& state, typename Propagation<Real>::Kernel kernel) {
    trial.threshold = 0;
    trial.flip({selected_.get(), state.iterate(kernel, trial, selected_.get())});
    poll_interrupt();
  }

  const Settings& settings_;
  const CallerRule& rule_;
  const FlippingKernels& kernels_;
  const BeliefKernels& belief_kernels_;
  ModelMemo model_;
  std::vector<Run*> active_;
  uint64_t work_ = 0;

  // Room that lasts for one step.
  std::vector<uint8_t> flipped_;  // all false between steps
  std::unique_ptr<uint32_t[]> selected_, excess_;
  std::vector<uint32_t> chosen_, tied_, weights_, initial_weights_;
  std::vector<int32_t> answers_;
  std::vector<Word> estimate_bits_;
  Support ones_{words_for(settings_.positions())};
};

size_t batch_size(const Settings& settings) {
  if (settings.rule != Rule::kCaller) return 1;
  const size_t trial_bytes = (settings.blocks + 2) * doubled_words(settings.r) * sizeof(Word);
  return std::clamp(kBatchBytes / trial_bytes, kLeastBatch, kMostBatch);
}

}  // namespace

struct Simulator::State {
  State(const Settings& settings, const CallerRule& rule, Backend backend)
      : stepper(settings, rule, backend), trial(settings, backend) {}

  Stepper stepper;
  Run trial;
};

Simulator::Simulator(const Settings& settings, const CallerRule& rule, Backend backend)
    : state_(std::make_unique<State>(settings, rule, backend)) {}

Simulator::~Simulator() = default;

void Simulator::load_key(Positions positions) {
  state_->trial.problem.set_key(positions);
  state_->trial.load_key();
}

Severity Simulator::severity(Positions error) {
  auto& [stepper, trial] = *state_;
  trial.problem.error.assign(error, trial.checks().blocks * trial.checks().r);
  trial.begin();
  stepper.clear();  // in case the last call was interrupted
  stepper.add(trial);
  uint64_t area = 0;
  uint32_t peak = trial.wrong();
  for (uint32_t step = 0; stepper.step(step); ++step) {
    area = area / 2 + 256ull * trial.wrong();
    peak = std::max(peak, trial.wrong());
  }
  return {area, trial.steps, trial.wrong() != 0, peak};
}

int32_t Simulator::first_threshold(uint32_t weight, uint32_t errors) {
  return state_->stepper.first_threshold(weight, errors);
}

void simulate_vartime(const Settings& settings, const CallerRule& rule, Backend backend,
                      const Source& source, size_t count, Outcome* outcomes) {
  Stepper stepper(settings, rule, backend);
  std::deque<Run> trials;
  while (trials.size() < std::min(batch_size(settings), count)) {
    trials.emplace_back(settings, backend);
  }
  for (size_t first = 0; first < count; first += trials.size()) {
    const size_t size = std::min(trials.size(), count - first);
    for (size_t i = 0; i < size; ++i) {
      source(first + i, trials[i].problem);
      trials[i].load_key();
      trials[i].begin();
      stepper.add(trials[i]);
    }
    stepper.finish();
    for (size_t i = 0; i < size; ++i) outcomes[first + i] = {trials[i].wrong(), trials[i].steps};
  }
}

void decode_batch_vartime(const Settings& settings, const CallerRule& rule, Backend backend,
                          const Batch& batch) {
  const size_t estimate_words = settings.blocks * words_for(settings.r);
  Stepper stepper(settings, rule, backend);
  Run trial(settings, backend);
  for (size_t i = 0; i < batch.count; ++i) {
    trial.problem.set_key(batch.keys[i]);
    trial.load_key();
    trial.begin(batch.syndromes[i], false);
    stepper.clear();
    stepper.add(trial);
    for (uint32_t step = 0; step < settings.steps; ++step) {
      const uint32_t flips_before = trial.flip_count();
      const bool ran = stepper.step(step);
      if (!ran && !batch.trace && !batch.history) break;
      const size_t row = i * settings.steps + step;
      if (batch.history) trial.write_estimate(batch.history + row * estimate_words);
      if (!batch.trace) continue;
      batch.trace[row] = {ran ? trial.threshold : 0,
                          static_cast<int32_t>(trial.flip_count() - flips_before),
                          static_cast<int32_t>(trial.weight())};
    }
    trial.write_estimate(batch.estimates + i * estimate_words);
    batch.successes[i] = trial.weight() == 0;
  }
}

}  // namespace gf2ring::mdpc
