// The steps of sequential Monte Carlo from one level of a feature to the next. Python resamples
// and multiplies the ratios, as docs/rare-method.md derives.
//
// The *members* of a level are its failures, or all its states if `failing` is false.
#pragma once

#include <functional>

#include "simulation/rare/mutator_vartime.h"

namespace gf2ring::mdpc {

using ChainStates = std::vector<ChainState>;

// Says whether the decoder fails on each state. It may throw.
using Judge = std::function<void(std::span<const ChainState> states, uint8_t* failed)>;

// The members that some tries led to. The last try gave one, unless the tries ran out.
struct Harvest {
  uint64_t tries = 0;
  ChainStates members;
};

// The moves that a chain accepted.
struct Moves {
  uint64_t error = 0, key = 0;
};

class Ladder {
 public:
  Ladder(Mutator& mutator, Generator& generator, Judge judge);

  // These try until `wanted` are members, or `most` times. The first draws uniformly from a level,
  // the second gives a uniform chain a new error, and the third takes a uniform chain one step.
  Harvest draw(uint32_t weight, uint32_t level, bool failing, uint64_t wanted, uint64_t most);
  Harvest redraw(const ChainStates& chains, uint32_t weight, uint64_t wanted, uint64_t most);
  Harvest step(const ChainStates& chains, bool up, bool failing, uint64_t wanted, uint64_t most);

  // For each state, the tries of a step until `returns` of them led to a member. That is an
  // unbiased estimate of returns / b, if a try does so with chance b. It gives up after `most`.
  std::vector<uint64_t> wait(const ChainStates& states, bool up, bool failing, uint32_t returns,
                             uint64_t most);

  // Proposes `rounds` moves to each chain, and keeps those that lead to a member.
  std::vector<Moves> mix(ChainStates& chains, bool failing, uint64_t rounds);

  uint64_t decodings() const { return decodings_; }

 private:
  template <class Propose>
  Harvest harvest(bool failing, uint64_t wanted, uint64_t most, Propose propose);
  void judge(size_t count, bool failing);
  const ChainState& any_of(const ChainStates& chains);

  static constexpr size_t kBatch = 128;  // proposals, since a judge in Python is slow to call

  Mutator& mutator_;
  Generator& generator_;
  const Judge judge_;
  ChainStates batch_ = ChainStates(kBatch);
  uint8_t member_[kBatch] = {};
  uint64_t decodings_ = 0;
};

}  // namespace gf2ring::mdpc
