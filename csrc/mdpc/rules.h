// What a decoder does at each step, apart from how it counts: the settings and the thresholds.
// The constant-time decoder and the simulator both follow it.
//
// Freestanding. Nothing here branches on a syndrome weight, or divides one.
#pragma once

#include <array>

#include "base/ct.h"
#include "mdpc/table.h"

namespace gf2ring::mdpc {

inline constexpr uint32_t kMaxBlocks = 16;
inline constexpr int kMaxLifetime = 5;
inline constexpr uint32_t kMaxLines = 16;

// A rule's values lie within this of zero. That is far beyond any counter.
inline constexpr int32_t kMaxThreshold = 1 << 28;

// Where the threshold for a syndrome weight comes from.
enum class Rule : uint8_t {
  kNone,    // no step asks
  kLine,    // line_value()
  kModel,   // ModelThreshold, in model.h
  kCaller,  // a function that the caller brings
};

// f(S) = (intercept + slope * S) / 2^kLineBits, in two's complement, with |f| < 2^14 up to S = r.
// The rule is f rounded, and raised to `minimum`.
inline constexpr int kLineBits = 48;
struct Line {
  uint64_t intercept = 0;
  uint64_t slope = 0;
  int32_t minimum = -kMaxThreshold;
  bool rounds_up = false;
};

// The options are described in docs/decoders.md.
struct Settings {
  uint32_t r = 0, d = 0, t = 0, blocks = 2;
  Schedule schedule{};
  uint32_t steps = 0;
  Rule rule = Rule::kNone;
  std::array<Line, kMaxLines> lines{};  // one for each step; the last in use serves the later steps
  uint32_t line_count = 1;
  int32_t gray_margin = 0;
  int32_t masked_threshold = 0;
  int32_t delta = 0;
  // A new flip lives k + 2 steps or more if counter >= threshold + lifetime_margins[k]. Ascending.
  int32_t lifetime_margins[kMaxLifetime - 1] = {};
  uint32_t fix_flips = 0;  // at most positions()
  bool chooses_smaller = false;
  bool random_ties = false;
  bool near_codewords = false;  // needs an odd r
  bool model_floor = true;
  bool model_knows_errors = false;
  bool weighted_decision = false;
  double alpha = 0;
  uint64_t draw_key[4] = {};

  constexpr uint32_t positions() const { return blocks * r; }
};

// The number of steps after which Backflip undoes a new flip. Needs counter >= threshold.
static constexpr int lifetime(const Settings& settings, int32_t counter, int32_t threshold) {
  int steps = 1;
  for (int32_t margin : settings.lifetime_margins) steps += counter - threshold >= margin;
  return steps;
}

// What a rule says of a syndrome weight, in halves and rounded up. Only a line that rounds up has
// fractions, and halves are enough to round the thirds of a sinking step exactly.
struct RuleValue {
  int32_t halves;
};

static constexpr RuleValue whole_value(int32_t threshold) { return {2 * threshold}; }

// The larger of two secrets that differ by less than 2^31.
static inline int32_t secret_max(int32_t a, int32_t b) {
  const uint32_t difference = static_cast<uint32_t>(a - b);
  return a - static_cast<int32_t>(difference & ct::sign_mask(difference));
}

// ceil(x / 3), for |x| <= 2^30.
static constexpr int32_t ceil_third(int32_t x) {
  constexpr uint32_t kOffset = 1u << 29;
  const uint32_t positive = static_cast<uint32_t>(x) + 3 * kOffset + 2;
  return static_cast<int32_t>((positive * uint64_t{0xAAAAAAAB} >> 33) - kOffset);
}

static constexpr int32_t majority(uint32_t d) { return static_cast<int32_t>((d + 1) / 2); }

static inline RuleValue line_value(const Settings& settings, uint32_t step, uint32_t weight) {
  const Line& line = settings.lines[step < settings.line_count ? step : settings.line_count - 1];
  constexpr int64_t kHalf = int64_t{1} << (kLineBits - 1);
  const auto f = static_cast<int64_t>(line.intercept + line.slope * weight);
  const int64_t halves = line.rounds_up ? (f + kHalf - 1) >> (kLineBits - 1) : 2 * (f >> kLineBits);
  return {secret_max(static_cast<int32_t>(halves), 2 * line.minimum)};
}

// The threshold of a step that asks the rule, from the rule's value at this step and at step 0.
// A sinking step has a second threshold, which goes from the first value to a majority in thirds.
static inline int32_t step_threshold(const Settings& settings, uint32_t step, RuleValue now,
                                     RuleValue first) {
  const int32_t threshold = (now.halves + 1) >> 1;
  if (settings.schedule[step] != Step::kSinking) return threshold;

  const int32_t start = (first.halves + 1) >> 1;
  const int32_t end = majority(settings.d);
  const int32_t thirds[] = {start, ceil_third(first.halves + end), ceil_third(start + 2 * end),
                            end};
  const int32_t sinking = thirds[step < 3 ? step : 3] + settings.delta;
  const int32_t higher = secret_max(threshold, sinking);
  return settings.chooses_smaller ? threshold + sinking - higher : higher;
}

// The number of positions that a step of kind kLargest or kFix flips.
static constexpr uint32_t ranked_flips(const Settings& settings, Step kind) {
  return kind == Step::kFix ? settings.fix_flips : 1;
}

}  // namespace gf2ring::mdpc
