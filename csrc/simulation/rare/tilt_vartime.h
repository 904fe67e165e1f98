// Markov chains for the law exp(-beta score) on the errors of one weight, as beta changes slowly.
// docs/rare-method.md derives the estimator that Python makes of them.
#pragma once

#include <optional>

#include "simulation/rare/first_counters_vartime.h"
#include "simulation/rare/ladder_vartime.h"

namespace gf2ring::mdpc {

struct Annealing {
  double first, last;    // beta, which changes evenly
  uint32_t least, most;  // the measures that the chains keep to
  bool failing;          // whether they keep to failures
  uint64_t rounds;       // each lifts one entry, and looks for a new position
  uint32_t tries;        // among about this many at most
  uint32_t watched;  // the error's first entries, which stay. Their largest counter is the measure

  uint32_t measure(FirstCounters::Value value) const {
    return watched ? value.watched : value.weight;
  }
};

struct Annealed {
  double mean = 0, variance = 0;  // of the score before each round
  Moves accepted;
  uint32_t measure = 0;  // at the end
};

class Tilt {
 public:
  Tilt(const Stream& stream, Mutator& mutator, Generator& generator, Judge judge);

  // The chain's weight gains the factor exp((first - last) mean).
  Annealed anneal(ChainState& chain, const Score& score, const Annealing& annealing);
  // Returns the syndrome's weight, and adds one to histogram[c] for each position with counter c.
  uint32_t measure(ChainState& state, uint32_t* histogram);

  uint64_t decodings() const { return decodings_; }

 private:
  bool move(ChainState& chain, bool of_key, double beta, const Annealing& annealing);
  std::optional<uint32_t> search(uint32_t old, uint32_t choices, double lowest, double highest,
                                 const Annealing& annealing);
  double uniform() { return (static_cast<double>(generator_.next() >> 12) + 0.5) * 0x1p-52; }

  const uint32_t r_, d_, n_;
  Mutator& mutator_;
  Generator& generator_;
  const Judge judge_;
  FirstCounters counters_;
  const Score nothing_;
  uint64_t decodings_ = 0;
};

inline constexpr double kScoreUnit = 1.0 / 1024;  // in nats, at beta = 1

}  // namespace gf2ring::mdpc
