// A key and an error, and the random changes to them that Markov chains are made of.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "simulation/trial_sampler_vartime.h"

namespace gf2ring::mdpc {

// What the levels of a ladder measure. All but the weight are measured at one marked place.
enum class Feature {
  kWeight,       // of the error
  kOverlap,      // the positions that the error shares with the word x^offset h_block
  kHalfOverlap,  // the same for x^offset h_other, put in `block`: one half of a codeword
  kRepeats,      // the ones of h_block that have another one `offset` further on
  kKeyOverlap,   // the ones of h_block that have a one of h_other `offset` further on
  kGathering,    // the size of h_block's Fourier coefficient at frequency `offset`
};

// The least size on each level of kGathering. Every key needs a move that takes it one level up.
// Moving the position that is furthest out gains a few times 1 - size / d, and so the levels
// narrow.
std::vector<double> gathering_edges(uint32_t d);

struct ChainState {
  uint32_t level = 0;
  uint32_t block = 0, other = 0, offset = 0;  // the mark
  std::vector<uint32_t> key;                  // the d positions of each block
  std::vector<uint32_t> error;                // those in a marked word come first
  std::array<int64_t, 2> sums{};              // which give the level of a key's feature
};

// The largest value of a feature over all marks, and the number of marks that have it.
struct Extreme {
  uint32_t level = 0, ties = 0;

  void meet(uint32_t value) {
    if (value > level) level = value, ties = 0;
    ties += value == level;
  }
};

inline bool contains(Positions positions, uint32_t position) {
  uint32_t found = 0;
  for (const uint32_t entry : positions) found |= entry == position;
  return found;
}

// Each change is a proposal: it may come to nothing, and then returns false and may spoil `to`.
class Mutator {
 public:
  // The stream gives the keys: fresh, filtered or given. Unless given, they move too. It and the
  // generator outlive this. The marks of a key's feature need r >= 3.
  Mutator(const Stream& stream, Feature feature, Generator& generator);

  bool moves_key() const { return stream_.keys != KeyClass::kGiven; }
  bool passes_filter(Positions key);
  // Fills in `sums`, and the level that they give, for a state that came from outside.
  void measure(ChainState& state) const;

  // A uniform key and mark, and an error of this weight. With a word, the level must have such
  // errors. For a key's feature it fails if the key is on another level.
  bool draw(ChainState& to, uint32_t weight, uint32_t level);
  void draw_error(ChainState& to, uint32_t weight);

  // Stay on the level. A move is as likely as its reverse.
  bool move_error(const ChainState& from, ChainState& to);
  bool move_key(const ChainState& from, ChainState& to);
  // One level up or down. For the error's features, it is uniform among the ways to get there,
  // which must exist. For a key's feature it is a uniform move, which fails unless it gets there.
  bool step(const ChainState& from, ChainState& to, bool up);

  // For each feature but the weight. Those of a given key are left at zero.
  using Extremes = std::array<Extreme, 5>;
  Extremes extremes(const ChainState& state);

 private:
  using Sums = std::array<int64_t, 2>;

  bool measures_key() const { return feature_ > Feature::kHalfOverlap; }
  bool marks_word() const { return feature_ != Feature::kWeight && !measures_key(); }
  Positions block(const ChainState& state, uint32_t b) const;
  uint32_t word_position(const ChainState& state, uint32_t i) const;
  uint32_t new_inside(const ChainState& state);
  uint32_t new_outside(const ChainState& state);
  bool relocate(const ChainState& from, ChainState& to, uint32_t i, uint32_t level);
  Sums sums_after(const ChainState& state, uint32_t i, uint32_t position) const;
  uint32_t level_of(Sums sums) const;
  uint32_t gathering_level(Sums sums) const;
  void meet_differences(Extreme& extreme, Positions a, Positions b, uint32_t first, uint32_t last);

  const Stream& stream_;
  const Feature feature_;
  const uint32_t r_, d_, n_;
  Generator& generator_;
  Sampler sampler_;
  Problem problem_;
  std::vector<std::array<int32_t, 2>> roots_;  // of unity, in fixed point, if the key moves
  std::vector<double> edges_;
  std::vector<uint32_t> counts_;  // for each difference; all zero between calls
};

}  // namespace gf2ring::mdpc
