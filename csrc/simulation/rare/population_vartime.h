// A population of decoding failures that moves from one level to the next rarer one.
// docs/rare-failures.md derives the method; Python chooses the levels and multiplies the ratios.
//
// The *members* of a level are its failures, and steps onward lead down. If a uniform member of one
// level is still a member after a step onward with chance a, and one of the next level after a step
// back with chance b, the levels' rates have the ratio a / b.
//
// A population may have a *cap*: then only syndromes that are lighter are members. To find such
// failures, it begins with all those errors as members, climbs until many of them fail, and turns.
//
// Only integers steer the chains, so a seed gives the same tallies on every machine.
#pragma once

#include <functional>
#include <span>

#include "simulation/rare/screen_vartime.h"

namespace gf2ring::mdpc {

struct Question {
  Specimen* specimen;
  const Course* least;
  bool failed;
};

// Says whether the decoder fails on each specimen. It may throw. A judge that fills in the course
// must say no if that falls below `least`.
using Judge = std::function<void(std::span<Question> questions)>;

struct Count {
  uint64_t trials = 0, failures = 0;
  uint64_t nearest = 0;  // the failures whose nearest near-codeword is the marked one
};

// How long the chains stay on a level. A round proposes one move to each chain.
struct Quotas {
  uint64_t burn_in;    // accepted moves, of all chains together, before anything is tallied
  uint64_t moves;      // those in all
  uint64_t survivors;  // steps onward that lead to a member; 0 on the last level
  uint64_t returns;    // steps back that do; 0 on the first
  uint32_t onward_every, back_every;  // in rounds
  uint64_t most_onward;               // tries, after which fewer survivors will do
  uint64_t most_rounds;
  // What the screen finds hopeless is given up, but for one try in this many.
  uint32_t patience;
};

struct Visit {
  bool complete = false;  // whether the quotas were met
  uint64_t proposed = 0, accepted = 0;
  uint64_t onward = 0, survivors = 0;  // with those that were given up, by their share
  uint64_t back = 0, returns = 0;
  // The states that were looked at: the largest overlap of each with a near-codeword, and its
  // syndrome's weight. `nearest` of them are nearest to the marked word, with ties shared.
  std::vector<uint32_t> overlaps, syndromes;
  double nearest = 0;
  std::vector<uint32_t> children;  // how many of the next level's chains start from each of these
};

class Population {
 public:
  // Populations of different `index` are independent. Mutator describes the stream and the block.
  Population(const Stream& stream, Backend backend, uint64_t index, uint32_t chains,
             std::optional<uint32_t> marked_block, std::optional<uint32_t> cap, Judge judge);

  // Draws uniformly from a level, which has errors, until `wanted` are members or `most` were
  // drawn. If there is a member for each chain, the chains start afresh from those.
  Count count(uint32_t weight, uint32_t overlap, uint64_t wanted, uint64_t most);

  // While it climbs: counts failures likewise, but among the states of the chains. If `turns`, and
  // there is one for each chain, the chains start from those, and steps onward lead down.
  Count count_on_chains(uint64_t wanted, uint64_t most, bool turns);

  // Mixes the chains on their level. If a step onward survived, they then move to the next level.
  // The levels that the quotas need must have errors.
  Visit visit(const Quotas& quotas);

  // A member of the level that was last counted or visited, if there was one.
  const Specimen& example() const { return example_; }
  uint64_t decodings() const { return decodings_; }

 private:
  struct Survivor {
    Specimen specimen;
    uint32_t parent, stands_for;
  };

  void step(Specimen& specimen, bool onward);
  void ask(size_t i, const Course& least, bool decodes);
  void judge();
  void tally(size_t size, Count& count, std::vector<Specimen>& found);
  uint64_t move_all(uint32_t patience);
  void look(Visit& visit);
  uint32_t try_onward(uint32_t patience, Visit& visit, std::vector<Survivor>& kept, uint64_t met);
  std::vector<uint64_t> start_weights(const std::vector<Survivor>& survivors);
  void advance(const std::vector<Survivor>& survivors, Visit& visit);

  const uint32_t size_, cap_;
  const bool marked_;
  bool climbs_;
  const Judge judge_;
  Generator generator_;
  Mutator mutator_;
  Screen screen_;
  std::vector<Specimen> chains_, batch_;
  std::vector<uint8_t> member_, admitted_;  // for each of the batch
  std::vector<Question> questions_;
  Specimen example_;
  uint64_t decodings_ = 0;
};

}  // namespace gf2ring::mdpc
