// The failure-rate simulator. It runs every row of table.h, and gives the results of the
// constant-time decoder, but takes every shortcut that the data allows. Never give it a real
// secret.
#pragma once

#include <functional>
#include <memory>

#include "mdpc/batch.h"
#include "mdpc/model.h"
#include "simulation/trial_vartime.h"

namespace gf2ring::mdpc {

struct Outcome {
  uint32_t wrong;  // the positions at which output and error differ: a failure, unless 0
  uint32_t steps;  // those that were run. No step depends on the limit.
};

// How hard a decoding was.
struct Severity {
  uint64_t area;  // the positions that were wrong after each step, the later steps counting more
  uint32_t steps;
  bool failed;
  uint32_t peak;  // the most positions that were wrong at the start or after a step
};

// Decodes errors one at a time, under a key that stays until the next is loaded. An outcome is a
// function of key and error alone, even for a decoder that draws. For one thread.
class Simulator {
 public:
  // The settings and the rule outlive it. The rule is used only if the settings ask for the
  // caller's.
  Simulator(const Settings& settings, const CallerRule& rule, Backend backend);
  ~Simulator();

  // The d positions of each block in turn.
  void load_key(Positions positions);
  // Any number of distinct positions.
  Severity severity(Positions error);
  // The threshold of the first step, at this syndrome weight and number of errors; or 0 if none.
  int32_t first_threshold(uint32_t weight, uint32_t errors);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Fills in problem i. Each block of its key must have weight d; its error may have any weight.
using Source = std::function<void(size_t i, Problem& problem)>;

// Decodes problems 0 to count - 1. A caller's rule is asked about many of them at once.
void simulate_vartime(const Settings& settings, const CallerRule& rule, Backend backend,
                      const Source& source, size_t count, Outcome* outcomes);

// decode_batch(), for any steps. The settings do not ask for the true number of errors.
void decode_batch_vartime(const Settings& settings, const CallerRule& rule, Backend backend,
                          const Batch& batch);

}  // namespace gf2ring::mdpc
