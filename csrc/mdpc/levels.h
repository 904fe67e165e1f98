// BIKE's security levels, and their threshold rules. Freestanding.
#pragma once

#include "mdpc/rules.h"

namespace gf2ring::mdpc {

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

// BIKE-Flip takes its line as it is. The others round theirs down, and raise it to a majority.
static constexpr Line level_line(const Level& level, const Schedule& schedule, uint32_t d) {
  if (!schedule.has(Step::kSinking)) return {level.line.intercept, level.line.slope, majority(d)};
  return {level.bike_flip_line.intercept, level.bike_flip_line.slope, -kMaxThreshold, true};
}

// The decoder of the KEM, version 5.1.
static constexpr Settings kem_settings(const Level& level) {
  return {.r = level.r,
          .d = level.d,
          .t = level.t,
          .schedule = kBgf,
          .steps = kBgf.steps(5),
          .rule = Rule::kLine,
          .lines = {level_line(level, kBgf, level.d)},
          .gray_margin = 3,
          .masked_threshold = majority(level.d) + 1};
}

}  // namespace gf2ring::mdpc
