// Decodes states one at a time with a built-in decoder.
#pragma once

#include <map>

#include "simulation/rare/mutator_vartime.h"
#include "simulation/simulator_vartime.h"

namespace gf2ring::mdpc {

// A rule of the caller's is a pure function, so it is asked about runs of weights, once each.
class Examiner {
 public:
  // The settings outlive it.
  Examiner(const Settings& settings, CallerRule rule, Backend backend);

  Severity severity(const ChainState& state);
  Simulator& simulator() { return simulator_; }

 private:
  static constexpr uint32_t kRun = 128;
  int32_t rule_value(uint32_t step, uint32_t weight, uint32_t initial_weight);

  const uint32_t r_;
  const CallerRule rule_, remembered_;
  std::map<std::array<uint32_t, 3>, std::array<int32_t, kRun>> values_;
  Simulator simulator_;
  std::vector<uint32_t> key_;  // the one that is loaded
};

}  // namespace gf2ring::mdpc
