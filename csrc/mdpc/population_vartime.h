// A population of decoding failures that moves from one level to the next rarer one.
// docs/rare-failures.md derives the method; Python chooses the levels and multiplies the ratios.
//
// A level is a set of errors: either all those of one weight, or those of one weight that share a
// given number of positions with a marked near-codeword. A step onward drops a position in the
// first case, and moves one out of the word in the second. A step back is its reverse. If a uniform
// failure of one level still fails after a step onward with chance a, and one of the next level
// after a step back with chance b, the levels' failure rates have the ratio a / b.
//
// Only integers steer the chains, so a seed gives the same tallies on every machine.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "mdpc/trial_sampler_vartime.h"

namespace gf2ring::mdpc {

struct Specimen {
  std::vector<uint32_t> key;    // the d positions of each block
  std::vector<uint32_t> error;  // those in the marked word come first
  uint32_t shift = 0;           // the marked word is x^shift h_b, in block b
};

// Sets failed[i] to whether the decoder fails on specimens[i]. It may throw.
using Judge = std::function<void(std::span<const Specimen> specimens, uint8_t* failed)>;

struct Count {
  uint64_t trials = 0, failures = 0;
  uint64_t nearest = 0;  // the failures whose nearest near-codeword is the marked one
};

// How long the chains stay on a level. A round proposes one move to each chain.
struct Quotas {
  uint64_t burn_in;    // accepted moves, of all chains together, before anything is tallied
  uint64_t moves;      // those in all
  uint64_t survivors;  // steps onward that still fail; 0 on the last level
  uint64_t returns;    // steps back that still fail; 0 on the first
  uint32_t onward_every, back_every;  // in rounds
  uint64_t most_onward;               // tries, after which fewer survivors will do
  uint64_t most_rounds;
};

struct Visit {
  bool complete = false;  // whether the quotas were met
  uint64_t proposed = 0, accepted = 0;
  uint64_t onward = 0, survivors = 0;
  uint64_t back = 0, returns = 0;
  // The states that were looked at, by their largest overlap with a near-codeword, and how many of
  // them are nearest to the marked one.
  std::vector<uint64_t> overlaps;
  double nearest = 0;
  std::vector<uint32_t> children;  // how many of the next level's chains start from each of these
};

class Population {
 public:
  // The stream gives the keys: fresh, filtered or given. Unless given, they move too. It outlives
  // the population. Populations of different `index` are independent.
  Population(const Stream& stream, uint64_t index, uint32_t chains,
             std::optional<uint32_t> marked_block, Judge judge);

  // Draws uniformly from a level, which has members, until `wanted` fail or `most` were drawn.
  // If there is a failure for each chain, the chains start afresh from those.
  Count count(uint32_t weight, uint32_t overlap, uint64_t wanted, uint64_t most);

  // Mixes the chains on their level. If a step onward survived, they then move to the next level.
  // The levels that the quotas need must have members.
  Visit visit(const Quotas& quotas);

  // A failure of the level that was last counted or visited, if there was one.
  const Specimen& example() const { return example_; }
  uint64_t decodings() const { return decodings_; }

 private:
  struct Survivor {
    Specimen specimen;
    uint32_t parent;
  };

  void draw(Specimen& specimen, uint32_t weight, uint32_t overlap);
  uint32_t word_position(const Specimen& specimen, uint32_t i) const;
  uint32_t new_inside(const Specimen& specimen);
  uint32_t new_outside(const Specimen& specimen);
  bool move_error(Specimen& specimen);
  bool move_key(Specimen& specimen);
  void step_onward(Specimen& specimen);
  void step_back(Specimen& specimen, uint32_t inside);
  std::pair<uint32_t, uint32_t> nearest_words(const Specimen& specimen);
  void judge(size_t count);
  std::vector<uint64_t> start_weights(const std::vector<Survivor>& survivors);
  void advance(const std::vector<Survivor>& survivors, Visit& visit);

  const Stream& stream_;
  const uint32_t r_, d_, n_, size_;
  const std::optional<uint32_t> marked_;
  const Judge judge_;
  Generator generator_;
  Sampler sampler_;
  Problem problem_;
  std::vector<Specimen> chains_, batch_;
  std::vector<uint8_t> failed_;
  std::vector<uint32_t> meetings_;  // for each near-codeword; all zero between calls
  uint32_t inside_ = 0;             // the chains' overlap with the marked word
  Specimen example_;
  uint64_t decodings_ = 0;
};

}  // namespace gf2ring::mdpc
