// Decoding batches of syndromes, with any settings.
#pragma once

#include "mdpc/model.h"
#include "ring/ring.h"

namespace gf2ring::mdpc {

// Rows of words, `stride` words apart. A stride of 0 repeats one row.
struct Elements {
  const Word* words;
  size_t stride;

  const Word* operator[](size_t i) const { return words + i * stride; }
};

// The threshold of a step that began with a zero syndrome is 0.
struct StepRecord {
  int32_t threshold;
  int32_t flips;
  int32_t syndrome_weight;  // after the step
};

// An element takes ring.words() words. A key or an estimate is settings.blocks elements.
struct Batch {
  size_t count;
  Elements keys;  // each block of weight d
  Elements syndromes;
  Word* estimates;
  bool* successes;
  StepRecord* trace = nullptr;  // settings.steps for each syndrome
  Word* history = nullptr;      // likewise: the estimate after each step
};

// Whether decode_batch() can run these settings in constant time, given a rule that does.
bool has_constant_time_steps(const Settings& settings);

// Needs has_constant_time_steps(). It is constant-time with Rule::kLine or kNone. With the other
// rules, time depends on the syndromes' weights.
void decode_batch(const Ring& ring, const Settings& settings, const CallerRule& rule,
                  const Batch& batch);

}  // namespace gf2ring::mdpc
