// The keys and errors of simulated trials.
//
// Users keep results by seed, so what is drawn here, and in which order, is fixed for good.
// docs/trials.md defines it, and tests/experiments/trial_model.py follows that text.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/counters/flipping_vartime.h"

namespace gf2ring::sim {

class Generator;

// Words that start on a cache line, zero at first.
class Bitmap {
 public:
  explicit Bitmap(size_t words) : lines_(ceil_div(words, kMaxVecWords)) {}
  Word* data() { return reinterpret_cast<Word*>(lines_.data()); }
  const Word* data() const { return reinterpret_cast<const Word*>(lines_.data()); }

 private:
  struct alignas(kMaxVecWords * sizeof(Word)) Line {
    Word words[kMaxVecWords];
  };
  std::vector<Line> lines_;
};

// A set of positions below 2r, as a list and as a bitmap. Once it is filled, its owner may use the
// bitmap's doubled_words(r) words as it likes.
class Support {
 public:
  explicit Support(uint32_t r) : bits_(doubled_words(r)) {}

  const std::vector<uint32_t>& positions() const { return positions_; }
  const Word* words() const { return bits_.data(); }
  Word* words() { return bits_.data(); }

  // Makes the set empty, and ready for positions below `bound`.
  void clear(uint32_t bound);
  void insert(uint32_t position);  // which must be new
  void insert_bits(const Word* element, uint32_t r, uint32_t first_position);
  // Replaces the set with a uniform one of `size` positions below `bound`.
  void draw(Generator& generator, uint32_t size, uint32_t bound);

 private:
  Bitmap bits_;
  std::vector<uint32_t> positions_;
};

// One decoding problem. Error position j >= r is coefficient j - r of e1.
struct Problem {
  explicit Problem(uint32_t r) : h{Support(r), Support(r)}, error(r) {}
  std::array<Support, 2> h;
  Support error;
};

enum class KeyClass { kFresh, kGiven, kFiltered, kType1, kType2, kType3 };
enum class ErrorClass { kUniform, kNearN, kNear2N, kNearC };

struct Stream {
  std::array<uint64_t, 4> key;
  uint32_t r, d, t;
  KeyClass keys;
  uint32_t multiplicity;            // of a weak class, or the least that the filter discards
  std::vector<uint32_t> given_key;  // the 2d positions of h0 and h1, for kGiven
  ErrorClass errors;
  uint32_t overlap;
};

class Sampler {
 public:
  // The stream must outlive the sampler, and its classes must have members.
  explicit Sampler(const Stream& stream);

  void draw(uint64_t index, Problem& problem);

 private:
  void draw_key(Generator& generator, std::array<Support, 2>& h);
  void draw_filtered(Generator& generator, std::array<Support, 2>& h);
  void draw_progression(Generator& generator, Support& block);
  void draw_repeated_distance(Generator& generator, Support& block);
  void draw_error(Generator& generator, Problem& problem);
  void draw_word(Generator& generator, const std::array<Support, 2>& h);
  void draw_near(Generator& generator, uint32_t size, uint32_t shared, uint32_t bound,
                 Support& out);
  std::vector<uint32_t> draw_composition(Generator& generator, uint32_t total, uint32_t parts);
  bool repeats_a_distance(const Support& block);
  bool overlaps_a_rotation(const std::array<Support, 2>& h);

  const Stream& stream_;
  std::vector<uint32_t> word_;  // the positions that draw_near stays close to
  Support picks_;
  std::vector<uint16_t> counts_;
};

}  // namespace gf2ring::sim
