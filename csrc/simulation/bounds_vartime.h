// The large counters of a decoder that flips one position at a time.
//
// A flip raises the counters of the few checks that it spoils, and lowers those of the many that it
// mends. Following the first alone keeps an upper bound of every counter. A bound that grows large
// enough to matter is then replaced by the counter itself.
#pragma once

#include "simulation/trial_vartime.h"

namespace gf2ring::mdpc {

class CounterBounds {
 public:
  // Starts from the trial's exact counters.
  void reset(const Trial& trial);

  // Lists in ascending order the positions whose counter is at least `least`, from 0 to d, and
  // their counters. Returns how many. Both arrays have room for all positions.
  size_t select(const Trial& trial, uint32_t least, uint32_t* positions, uint32_t* counters);

  // Follows the flip of a position, which the trial has just made. Call select() between two flips.
  void follow(const Trial& trial, uint32_t position);

 private:
  void list_offsets(const ParityChecks& h);

  // Bounds stay below 2d: after select() none is above d, and a flip adds at most d.
  size_t width_ = 1;
  Bitmap bounds_{0};
  std::vector<uint32_t> spoilt_;
  // For each block, -p and then r - p for its positions p, ascending. So the d coefficients that
  // meet a check lie at d consecutive offsets from it.
  std::vector<int32_t> offsets_;
};

}  // namespace gf2ring::mdpc
