// The keys and errors of simulated trials.
//
// Users keep results by seed, so what is drawn here, and in which order, is fixed for good.
// docs/result-files.md defines it, and tests/experiments/trial_model.py follows that text.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "simulation/problem.h"

namespace gf2ring::mdpc {

enum class KeyClass { kFresh, kGiven, kFiltered, kType1, kType2, kType3, kGathering, kCaller };
enum class ErrorClass { kUniform, kNearN, kNear2N, kNearC, kGathering, kPair, kCaller };

// A sampler of the caller's. It fills in the problem's key, or given that its error, and may throw.
using CallerSampler = std::function<void(Generator& generator, Problem& problem)>;

struct Stream {
  std::array<uint64_t, 4> key{};
  uint32_t r = 0, d = 0, t = 0, blocks = 2;
  // A class has up to two numbers, as in its name: "type2:M", "gathering:M:EPS".
  KeyClass keys = KeyClass::kFresh;
  std::array<uint32_t, 2> key_numbers{};
  ErrorClass errors = ErrorClass::kUniform;
  std::array<uint32_t, 2> error_numbers{};
  std::vector<uint32_t> given_key;  // the d positions of each block, for kGiven
  CallerSampler key_sampler, error_sampler;
};

class Sampler {
 public:
  // The stream must outlive the sampler, and its classes must have members.
  explicit Sampler(const Stream& stream);

  void draw(uint64_t index, Problem& problem);
  void draw_key(Generator& generator, Problem& problem);
  // Whether a stream of filtered keys can draw this one.
  bool passes_filter(const std::vector<Support>& h);

 private:
  using Key = std::vector<Support>;

  void draw_filtered(Generator& generator, Key& h);
  void draw_progression(Generator& generator, Support& block);
  void draw_repeated_distance(Generator& generator, Support& block);
  void draw_gathering(Generator& generator, uint32_t weight, std::array<uint32_t, 2> numbers,
                      Support& out);
  std::pair<uint32_t, uint32_t> draw_two_blocks(Generator& generator) const;
  void draw_pairs(Generator& generator, Support& error);
  void draw_error(Generator& generator, Problem& problem);
  void draw_word(Generator& generator, const Key& h);
  void draw_near(Generator& generator, uint32_t size, uint32_t shared, uint32_t bound,
                 Support& out);
  std::vector<uint32_t> draw_composition(Generator& generator, uint32_t total, uint32_t parts);
  bool repeats_a_distance(const Support& block);
  bool has_overlapping_blocks(const Key& h);
  bool overlaps_a_rotation(const Support& first, const Support& second);

  const Stream& stream_;
  std::vector<uint32_t> word_;  // the positions that draw_near stays close to
  Support picks_;
  std::vector<uint16_t> counts_;
};

}  // namespace gf2ring::mdpc
