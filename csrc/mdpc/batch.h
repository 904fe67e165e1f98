// Decoding batches of syndromes, with any settings.
#pragma once

#include "mdpc/model.h"
#include "ring/ring.h"

namespace gf2ring::bike {

// Elements of ring.words() words, `stride` words apart. A stride of 0 repeats one element.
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

struct Batch {
  size_t count;
  Elements h[2];  // each of weight d
  Elements syndromes;
  Word* estimates[2];
  bool* successes;
  StepRecord* trace;  // settings.steps for each syndrome, or null
};

// Constant-time for Rule::kLine. With the other rules, time depends on the syndromes' weights.
void decode_batch(const Ring& ring, const Settings& settings, const CallerRule& rule,
                  const Batch& batch);

}  // namespace gf2ring::bike
