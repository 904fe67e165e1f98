// A key and an error, and the random changes to them that a population is made of.
//
// A level is a set of errors: either all those of one weight, or those of one weight that share a
// given number of positions, `inside`, with a marked near-codeword. A move stays on its level. A
// step down drops a position in the first case, and moves one out of the word in the second. A step
// up is its reverse.
#pragma once

#include <optional>
#include <vector>

#include "simulation/simulator_vartime.h"
#include "simulation/trial_sampler_vartime.h"

namespace gf2ring::mdpc {

struct Specimen {
  std::vector<uint32_t> key;    // the d positions of each block
  std::vector<uint32_t> error;  // those in the marked word come first
  uint32_t shift = 0;           // the marked word is x^shift h_b, in block b
  uint32_t inside = 0;
  std::vector<Word> syndrome;  // its bits from r up are arbitrary
  uint32_t syndrome_weight = 0;
  Course course{};                 // if the judge gives it
  std::vector<uint32_t> counters;  // of the error's positions, while a Screen follows them
};

class Mutator {
 public:
  // The stream gives the keys: fresh, filtered or given. Unless given, they move too. It and the
  // generator outlive this.
  Mutator(const Stream& stream, Backend backend, std::optional<uint32_t> marked_block,
          Generator& generator);

  // These are uniform among their choices. The level that they lead to must have members.
  void draw(Specimen& specimen, uint32_t weight, uint32_t inside);
  void step_down(Specimen& specimen);
  void step_up(Specimen& specimen);
  // A move is as likely as its reverse. Returns false if it led nowhere, and spoilt the specimen.
  bool move(Specimen& specimen);
  // The columns that the last step, or move of an error, added to the syndrome.
  Positions columns() const { return added_; }

  struct Nearest {
    uint32_t overlap;  // the largest with any near-codeword
    uint32_t ties;     // if the marked word has it, how many words do; and else 0
  };
  Nearest nearest_words(const Specimen& specimen);

 private:
  uint32_t word_position(const Specimen& specimen, uint32_t i) const;
  uint32_t new_inside(const Specimen& specimen);
  uint32_t new_outside(const Specimen& specimen);
  bool move_error(Specimen& specimen);
  bool move_key(Specimen& specimen);
  void replace(Specimen& specimen, uint32_t i, uint32_t position);
  void add_columns(Specimen& specimen, Positions positions);
  void compute_syndrome(Specimen& specimen);

  const Stream& stream_;
  const uint32_t r_, d_, n_;
  const std::optional<uint32_t> marked_;
  Generator& generator_;
  Sampler sampler_;
  Problem problem_;
  Trial trial_;  // holds the key `loaded_`
  std::vector<uint32_t> loaded_, added_;
  Bitmap doubled_;
  std::vector<uint32_t> meetings_;  // for each near-codeword; all zero between calls
};

}  // namespace gf2ring::mdpc
