#include "simulation/rare/examiner_vartime.h"

#include <utility>

namespace gf2ring::mdpc {

constexpr size_t kMostRuns = 1 << 16;

Examiner::Examiner(const Settings& settings, CallerRule rule, Backend backend)
    : r_(settings.r),
      rule_(std::move(rule)),
      remembered_([this](uint32_t step, size_t count, const uint32_t* weights,
                         const uint32_t* initial_weights, int32_t* values) {
        for (size_t i = 0; i < count; ++i) {
          values[i] = rule_value(step, weights[i], initial_weights[i]);
        }
      }),
      simulator_(settings, remembered_, backend) {}

// Weights are never zero, and at the first step they equal the initial ones.
int32_t Examiner::rule_value(uint32_t step, uint32_t weight, uint32_t initial_weight) {
  const uint32_t at = (weight - 1) % kRun, first = weight - at;
  const std::array name{step, first, step ? initial_weight : 0};
  if (const auto known = values_.find(name); known != values_.end()) return known->second[at];
  uint32_t weights[kRun], initial_weights[kRun];
  for (uint32_t i = 0; i < kRun; ++i) {
    weights[i] = std::min(first + i, r_);
    initial_weights[i] = step ? initial_weight : weights[i];
  }
  std::array<int32_t, kRun> run;
  rule_(step, kRun, weights, initial_weights, run.data());
  if (values_.size() == kMostRuns) values_.clear();
  return (values_[name] = run)[at];
}

Severity Examiner::severity(const ChainState& state) {
  if (key_ != state.key) simulator_.load_key(key_ = state.key);
  return simulator_.severity(state.error);
}

}  // namespace gf2ring::mdpc
