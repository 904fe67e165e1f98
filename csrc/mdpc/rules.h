// What a bit-flipping decoder does at each step, apart from how it counts: the settings, the
// schedule of steps and the thresholds. The constant-time decoder and the simulator both follow it.
//
// Freestanding. Nothing here branches on a syndrome weight, or divides one.
#pragma once

#include "base/ct.h"

namespace gf2ring::bike {

enum class Algorithm { kBgf, kBg, kClassic, kBackflip, kBikeFlip };

// Where the threshold for a syndrome weight comes from.
enum class Rule {
  kLine,    // a level's affine rule: line_value()
  kModel,   // ModelThreshold, in bike_model.h
  kCaller,  // a function that the caller brings
};

enum class Step {
  kPlain,     // flip what reaches the threshold
  kMark,      // the same; record those as black, and those at most gray_margin short as gray
  kBlack,     // flip the black positions that reach masked_threshold
  kGray,      // flip the gray positions that reach masked_threshold
  kBackflip,  // as kPlain; then, unless the syndrome is zero, undo the flips whose time is up
};

// f(S) = (intercept + slope * S) / 2^kLineBits, with f(r) < 2^15.
inline constexpr int kLineBits = 48;
struct Line {
  uint64_t intercept;
  uint64_t slope;
};

inline constexpr int kMaxLifetime = 5;

// A rule's values lie within this of zero. That is far beyond any counter.
inline constexpr int32_t kMaxThreshold = 1 << 28;

struct Settings {
  uint32_t r, d, t;
  Algorithm algorithm;
  uint32_t steps;
  Rule rule;
  Line line;
  int32_t gray_margin;
  int32_t masked_threshold;
  int32_t delta;
  // A new flip lives k + 2 steps or more if counter >= threshold + lifetime_margins[k]. Ascending.
  int32_t lifetime_margins[kMaxLifetime - 1];
};

static constexpr Step step_kind(Algorithm algorithm, uint32_t step) {
  constexpr Step kBlackGray[] = {Step::kMark, Step::kBlack, Step::kGray};
  switch (algorithm) {
    case Algorithm::kBgf:
      return step < 3 ? kBlackGray[step] : Step::kPlain;
    case Algorithm::kBg:
      return kBlackGray[step % 3];
    case Algorithm::kBackflip:
      return Step::kBackflip;
    default:
      return Step::kPlain;
  }
}

// Masked steps use masked_threshold, and do not consult the rule.
static constexpr bool is_masked(Step kind) { return kind == Step::kBlack || kind == Step::kGray; }

// The number of steps after which Backflip undoes a new flip. Needs counter >= threshold.
static constexpr int lifetime(const Settings& settings, int32_t counter, int32_t threshold) {
  int steps = 1;
  for (int32_t margin : settings.lifetime_margins) steps += counter - threshold >= margin;
  return steps;
}

// What a rule says of a syndrome weight, in halves and rounded up. Only BIKE-Flip's line has
// fractions, and halves are enough to round its thirds exactly.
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

// BIKE-Flip takes the line as it is. The others round it down, and raise it to a majority.
static inline RuleValue line_value(const Settings& settings, uint32_t weight) {
  const uint64_t f = settings.line.intercept + settings.line.slope * weight;
  if (settings.algorithm == Algorithm::kBikeFlip) {
    constexpr uint64_t kHalf = uint64_t{1} << (kLineBits - 1);
    return {static_cast<int32_t>((f + kHalf - 1) >> (kLineBits - 1))};
  }
  return whole_value(secret_max(static_cast<int32_t>(f >> kLineBits), majority(settings.d)));
}

// The threshold of a step that is not masked, from the rule's value at this step and at step 0.
// BIKE-Flip adds a floor, whatever the rule: it sinks from the first value to a majority in thirds.
static inline int32_t step_threshold(const Settings& settings, uint32_t step, RuleValue now,
                                     RuleValue first) {
  const int32_t threshold = (now.halves + 1) >> 1;
  if (settings.algorithm != Algorithm::kBikeFlip) return threshold;

  const int32_t start = (first.halves + 1) >> 1;
  const int32_t end = majority(settings.d);
  const int32_t floors[] = {start, ceil_third(first.halves + end), ceil_third(start + 2 * end),
                            end};
  return secret_max(threshold, floors[step < 3 ? step : 3] + settings.delta);
}

// The published constants of a security level.
struct Level {
  int number;
  uint32_t r, d, t;
  Line line;
  Line bike_flip_line;
};

namespace detail {

// The least fixed-point number that is not below numerator / 10^8. The excess stays under the
// spacing of a line's values for every weight up to 2^22, so rounding down gives the exact result.
consteval uint64_t from_decimal(uint64_t numerator) {
  constexpr uint64_t kFifths = 390625;  // 10^8 / 2^8
  const uint64_t whole = numerator / kFifths, rest = numerator % kFifths;
  return (whole << (kLineBits - 8)) + ((rest << (kLineBits - 8)) + kFifths - 1) / kFifths;
}

consteval uint64_t from_real(double x) {
  return static_cast<uint64_t>(x * static_cast<double>(uint64_t{1} << kLineBits) + 0.5);
}

}  // namespace detail

inline constexpr Level kLevels[] = {
    {1,
     12323,
     71,
     134,
     {detail::from_decimal(1353000000), detail::from_decimal(697220)},
     {detail::from_real(11.101432337243956), detail::from_real(0.006254868353074983)}},
    {3,
     24659,
     103,
     199,
     {detail::from_decimal(1525880000), detail::from_decimal(526500)},
     {detail::from_real(13.282669604666431), detail::from_real(0.004533882596007288)}},
    {5,
     40973,
     137,
     264,
     {detail::from_decimal(1787850000), detail::from_decimal(402312)},
     {detail::from_real(15.430866686308178), detail::from_real(0.0036083738659016262)}},
};

// Null unless the number is 1, 3 or 5.
static constexpr const Level* find_level(int number) {
  for (const Level& level : kLevels) {
    if (level.number == number) return &level;
  }
  return nullptr;
}

// The decoder of the KEM, version 5.1.
static constexpr Settings kem_settings(const Level& level) {
  return {.r = level.r,
          .d = level.d,
          .t = level.t,
          .algorithm = Algorithm::kBgf,
          .steps = 7,
          .rule = Rule::kLine,
          .line = level.line,
          .gray_margin = 3,
          .masked_threshold = majority(level.d) + 1,
          .delta = 0,
          .lifetime_margins = {}};
}

}  // namespace gf2ring::bike
