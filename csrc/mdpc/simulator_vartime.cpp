#include "mdpc/simulator_vartime.h"

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "kernels/counters/flipping_vartime.h"

namespace gf2ring::sim {
namespace {

using bike::RuleValue;
using bike::Step;
using Positions = std::span<const uint32_t>;

// Trials advance together when each step has to ask the caller, but only as many as stay in cache.
constexpr size_t kBatchBytes = 640 << 10, kLeastBatch = 8, kMostBatch = 1024;
constexpr uint64_t kWorkPerPoll = uint64_t{1} << 26;  // in bits counted

// A flip that Backflip will undo at the end of step `due`.
struct Standing {
  uint32_t position, due;
};

// The estimate is never stored. Flips toggle problem.error's bitmap, which so holds the positions
// that are still wrong.
struct Trial {
  explicit Trial(uint32_t r) : problem(r), syndrome(doubled_words(r)) {}

  Problem problem;
  Bitmap syndrome;
  uint32_t wrong = 0;
  uint32_t weight = 0, initial_weight = 0;
  RuleValue first_value{};
  std::vector<uint32_t> black, gray;
  std::vector<Standing> standing;
};

// The model threshold, remembered for each number of errors and each weight that has come up.
class ModelMemo {
 public:
  explicit ModelMemo(const bike::Settings& settings) : settings_(settings) {}

  int32_t threshold(uint32_t standing, uint32_t weight) {
    const uint32_t errors = bike::model_errors(settings_, standing);
    Entry& entry = entries_[(weight + errors * kSpread) % kEntries];
    if (entry.errors != errors || entry.weight != weight) {
      const auto model = models_.try_emplace(errors, settings_.r, settings_.d, errors).first;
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

  const bike::Settings& settings_;
  std::map<uint32_t, bike::ModelThreshold> models_;
  std::vector<Entry> entries_ = std::vector<Entry>(kEntries);
};

class Simulator {
 public:
  Simulator(const bike::Settings& settings, const bike::CallerRule& rule, Backend backend)
      : settings_(settings),
        rule_(rule),
        kernels_(flipping_kernels_for(backend)),
        model_(settings),
        ones_(doubled_words(settings.r)),
        flipped_(settings.algorithm == bike::Algorithm::kBackflip ? 2 * settings.r : 0),
        selected_(new uint32_t[2 * settings.r]),
        excess_(new uint32_t[2 * settings.r]) {
    std::fill_n(ones_.data(), words_for(settings.r), ~Word{0});
    ones_.data()[words_for(settings.r) - 1] = top_word_mask(settings.r);
  }

  // Decodes trials whose problems are filled in. One succeeded if it ends with no wrong position.
  void decode(std::span<Trial> trials) {
    active_.clear();
    for (Trial& trial : trials) {
      begin(trial);
      active_.push_back(&trial);
    }
    for (uint32_t step = 0; step < settings_.steps; ++step) {
      std::erase_if(active_, [](const Trial* trial) { return trial->weight == 0; });
      if (active_.empty()) return;
      const Step kind = bike::step_kind(settings_.algorithm, step);
      if (!bike::is_masked(kind) && settings_.rule == bike::Rule::kCaller) ask_caller(step);
      for (size_t i = 0; i < active_.size(); ++i) advance(i, kind, step);
    }
  }

 private:
  ParityChecks checks(const Trial& trial) const {
    const auto& [h0, h1] = trial.problem.h;
    return {settings_.r,
            settings_.d,
            ones_.data(),
            {h0.words(), h1.words()},
            {h0.positions().data(), h1.positions().data()}};
  }

  void begin(Trial& trial) {
    for (Support& block : trial.problem.h) kernels_.repeat(block.words(), settings_.r);
    const Positions error = trial.problem.error.positions();
    trial.wrong = static_cast<uint32_t>(error.size());
    trial.standing.clear();
    std::fill_n(trial.syndrome.data(), words_for(settings_.r), 0);
    update_syndrome(trial, error);
    trial.initial_weight = trial.weight;
  }

  void update_syndrome(Trial& trial, Positions positions) {
    trial.weight = kernels_.add_columns(trial.syndrome.data(), checks(trial), positions.data(),
                                        positions.size());
    account();
  }

  void account() {
    work_ += uint64_t{settings_.r + 4096} * (settings_.d + 16);
    if (work_ < kWorkPerPoll) return;
    work_ = 0;
    poll_interrupt();
  }

  void ask_caller(uint32_t step) {
    weights_.clear();
    initial_weights_.clear();
    for (const Trial* trial : active_) {
      weights_.push_back(trial->weight);
      initial_weights_.push_back(trial->initial_weight);
    }
    answers_.resize(active_.size());
    rule_(step, active_.size(), weights_.data(), initial_weights_.data(), answers_.data());
  }

  RuleValue rule_value(size_t index) {
    const Trial& trial = *active_[index];
    if (settings_.rule == bike::Rule::kLine) return bike::line_value(settings_, trial.weight);
    if (settings_.rule == bike::Rule::kCaller) return bike::whole_value(answers_[index]);
    const auto standing = static_cast<uint32_t>(trial.standing.size());
    return bike::whole_value(model_.threshold(standing, trial.weight));
  }

  void advance(size_t index, Step kind, uint32_t step) {
    Trial& trial = *active_[index];
    account();
    if (bike::is_masked(kind))
      return masked_step(trial, kind == Step::kBlack ? trial.black : trial.gray);
    const RuleValue value = rule_value(index);
    if (step == 0) trial.first_value = value;
    const int32_t threshold = bike::step_threshold(settings_, step, value, trial.first_value);
    if (kind == Step::kMark) return marking_step(trial, threshold);
    if (kind == Step::kBackflip) return backflip_step(trial, threshold, step);
    flip(trial, select(trial, threshold, nullptr));
  }

  static uint32_t at_least_zero(int32_t threshold) {
    return static_cast<uint32_t>(std::max(threshold, 0));
  }

  Positions select(const Trial& trial, int32_t threshold, uint32_t* excess) {
    const uint32_t least = at_least_zero(threshold);
    if (least > settings_.d) return {};
    return {selected_.get(), kernels_.select_all(selected_.get(), excess, trial.syndrome.data(),
                                                 checks(trial), least)};
  }

  void masked_step(Trial& trial, Positions members) {
    const uint32_t least = at_least_zero(settings_.masked_threshold);
    if (least > settings_.d) return;
    const size_t found = kernels_.select_among(selected_.get(), members.data(), members.size(),
                                               trial.syndrome.data(), checks(trial), least);
    flip(trial, {selected_.get(), found});
  }

  void marking_step(Trial& trial, int32_t threshold) {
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
    flip(trial, trial.black);
  }

  void backflip_step(Trial& trial, int32_t threshold, uint32_t step) {
    const Positions found = select(trial, threshold, excess_.get());
    flip(trial, found);
    if (trial.weight == 0) return;

    // Flipping a standing position takes that flip back. The other flips are new.
    for (uint32_t position : found) flipped_[position] = true;
    std::erase_if(trial.standing, [&](const Standing& old) {
      return std::exchange(flipped_[old.position], false);
    });
    for (size_t i = 0; i < found.size(); ++i) {
      if (!std::exchange(flipped_[found[i]], false)) continue;
      const auto counter = static_cast<int32_t>(at_least_zero(threshold) + excess_[i]);
      const auto lifetime = static_cast<uint32_t>(bike::lifetime(settings_, counter, threshold));
      trial.standing.push_back({found[i], step + lifetime});
    }

    size_t expired = 0;
    std::erase_if(trial.standing, [&](const Standing& old) {
      if (old.due == step) selected_[expired++] = old.position;
      return old.due == step;
    });
    flip(trial, {selected_.get(), expired});
  }

  void flip(Trial& trial, Positions positions) {
    if (positions.empty()) return;
    Word* error = trial.problem.error.words();
    uint32_t spoilt = 0;
    for (uint32_t position : positions) {
      Word& word = error[position / kWordBits];
      word ^= Word{1} << position % kWordBits;
      spoilt += word >> position % kWordBits & 1;
    }
    trial.wrong += 2 * spoilt - static_cast<uint32_t>(positions.size());
    if (trial.wrong == 0) {
      trial.weight = 0;  // no need to compute the syndrome of nothing
    } else {
      update_syndrome(trial, positions);
    }
  }

  const bike::Settings& settings_;
  const bike::CallerRule& rule_;
  const FlippingKernels& kernels_;
  ModelMemo model_;
  Bitmap ones_;
  std::vector<uint8_t> flipped_;  // all false between steps
  std::unique_ptr<uint32_t[]> selected_, excess_;
  std::vector<Trial*> active_;
  std::vector<uint32_t> weights_, initial_weights_;
  std::vector<int32_t> answers_;
  uint64_t work_ = 0;
};

size_t batch_size(const bike::Settings& settings) {
  if (settings.rule != bike::Rule::kCaller) return 1;
  const size_t trial_bytes = 4 * doubled_words(settings.r) * sizeof(Word);
  return std::clamp(kBatchBytes / trial_bytes, kLeastBatch, kMostBatch);
}

}  // namespace

void simulate_vartime(const bike::Settings& settings, const bike::CallerRule& rule, Backend backend,
                      const Source& source, size_t count, bool* failed) {
  Simulator simulator(settings, rule, backend);
  std::vector<Trial> trials(std::min(batch_size(settings), count), Trial(settings.r));
  for (size_t first = 0; first < count; first += trials.size()) {
    const size_t size = std::min(trials.size(), count - first);
    for (size_t i = 0; i < size; ++i) source(first + i, trials[i].problem);
    simulator.decode({trials.data(), size});
    for (size_t i = 0; i < size; ++i) failed[first + i] = trials[i].wrong != 0;
  }
}

}  // namespace gf2ring::sim
