// The failure-rate simulator. It runs every row of table.h, and gives the results of the
// constant-time decoder, but takes every shortcut that the data allows. Never give it a real
// secret.
#pragma once

#include <array>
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

// How many positions are wrong after each of the first steps.
using Course = std::array<uint32_t, 8>;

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
  Outcome decode(Positions error);
  // Whether it fails on an error whose syndrome is at hand. It says no as soon as the course falls
  // below `least`.
  bool fails(Positions error, const Word* syndrome, const Course& least, Course& course);
  // The counter of each position, before the first step.
  void first_counters(Positions error, uint32_t* counters);
  // As the last call left it. Its problem.error.words() are the positions that are still wrong.
  const Trial& trial() const;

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
