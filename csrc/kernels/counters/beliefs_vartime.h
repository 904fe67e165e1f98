// Belief propagation for simulation. Positions and checks are as in flipping_vartime.h.
//
// The arithmetic is IEEE's four operations in one order, so every backend gives the same bits.
#pragma once

#include "kernels/counters/flipping_vartime.h"

namespace gf2ring {

constexpr size_t kBeliefTile = 32;  // checks that are taken together

// A doubled array of beliefs, for one block.
static constexpr size_t belief_row(size_t r) { return round_up(2 * r + kBeliefTile, kBeliefTile); }

// The numbers that hold the messages of a check on w positions. For min-sum they are two sizes, the
// position that gets the second, and a bit for each sign.
template <class Real>
static constexpr size_t message_numbers(size_t w) {
  return sizeof(Real) == sizeof(double) ? w : 3 + ceil_div(w, 32);
}

template <class Real>
struct Beliefs {
  Real prior;     // ln((n - t) / t)
  Real boundary;  // a position is wrong if the sum of its messages is below this
  // For each check, alpha, negated if the check began unsatisfied. Zero up to a whole tile.
  const Real* factors;
  Real* messages;     // for each tile, each of its message_numbers(), and each check; zero at first
  Real* beliefs;      // a row for each block; `prior` at first
  uint8_t* estimate;  // a byte for each position
  uint8_t* changed;   // likewise: whether the last iteration changed it
};

// Each replaces all messages at once, and then the beliefs and the estimate.
struct BeliefKernels {
  void (*sum_product)(const Beliefs<double>& state, const ParityChecks& h);
  void (*min_sum)(const Beliefs<float>& state, const ParityChecks& h);
};
GF2RING_KERNEL_TABLE(BeliefKernels, belief_kernels)

}  // namespace gf2ring
