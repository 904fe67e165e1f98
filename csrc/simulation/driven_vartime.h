// Trials whose flips the caller chooses: the native side of gf2ring.mdpc.Algorithm.
#pragma once

#include <deque>

#include "simulation/simulator_vartime.h"

namespace gf2ring::mdpc {

// Of the settings, it reads the sizes, near_codewords, and `steps` as a limit.
class DrivenTrials {
 public:
  DrivenTrials(const Settings& settings, Backend backend)
      : settings_(settings), backend_(backend) {}

  // Each replaces the trials with `count` new ones.
  void begin(const Source& source, size_t count);
  void begin(Elements keys, Elements syndromes, size_t count);

  const Settings& settings() const { return settings_; }
  size_t size() const { return steps_.size(); }
  const Trial& operator[](size_t i) const { return trials_[i]; }
  Outcome outcome(size_t i) const { return {trials_[i].wrong(), steps_[i]}; }
  bool done(size_t i) const { return trials_[i].weight() == 0 || steps_[i] == settings_.steps; }

  // For each trial and position, an integer of `width` bytes. Zero for a trial that is done.
  void count(void* counters, size_t width) const;
  // A step of each trial that is not done. The mask has a byte for each trial and position.
  void flip(const uint8_t* mask);

 private:
  void resize(size_t count);

  Settings settings_;
  Backend backend_;
  std::deque<Trial> trials_;  // which may have more than size(), for later
  std::vector<uint32_t> steps_;
};

}  // namespace gf2ring::mdpc
