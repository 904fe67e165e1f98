// The table of decoders. The constant-time decoder, the simulator and Python all read it.
//
// A decoder is a schedule of steps. A new schedule of known steps needs a row here and nothing
// else. A new kind of step also needs its case in simulator_vartime.cpp, and may have a
// constant-time one in decoder.h. Freestanding.
#pragma once

#include <stdint.h>

#include <initializer_list>

namespace gf2ring::mdpc {

enum class Step : uint8_t {
  kPlain,       // flip what reaches the threshold
  kMark,        // the same; record those as black, and those at most gray_margin short as gray
  kBlack,       // flip the black positions that reach masked_threshold
  kGray,        // flip the gray positions that reach masked_threshold
  kBackflip,    // as kPlain; then, unless the syndrome is zero, undo the flips whose time is up
  kSinking,     // as kPlain, with a second threshold that sinks to a majority: step_threshold()
  kPicky,       // flip the estimate's zeros that reach the threshold, and its ones with a majority
  kLargest,     // flip the position of the largest counter
  kFix,         // flip the fix_flips positions of the largest counters
  kDrawn,       // flip one position that reaches the threshold, drawn in proportion to its counter
  kSumProduct,  // an iteration of belief propagation
  kMinSum,      // the same, with each check's least reliable position standing for the others
};

struct StepTraits {
  const char* name;  // in traces
  bool asks_rule;
  bool constant_time;  // whether the constant-time decoder has it
};

static constexpr StepTraits traits(Step kind) {
  switch (kind) {  // with no default, so that the compiler asks about a new kind
    case Step::kPlain:
    case Step::kSinking:
      return {"plain", true, true};
    case Step::kMark:
      return {"mark", true, true};
    case Step::kBlack:
      return {"black", false, true};
    case Step::kGray:
      return {"gray", false, true};
    case Step::kBackflip:
      return {"backflip", true, true};
    case Step::kPicky:
      return {"picky", true, true};
    case Step::kLargest:
      return {"max", false, true};
    case Step::kFix:
      return {"fix", false, true};
    case Step::kDrawn:
      return {"drawn", true, false};
    case Step::kSumProduct:
    case Step::kMinSum:
      return {"beliefs", false, false};
  }
  return {"unknown", false, false};
}

// An opening that is run once, and then a cycle for each further iteration.
struct Schedule {
  constexpr Schedule() : Schedule({}, 0, {Step::kPlain}) {}
  constexpr Schedule(std::initializer_list<Step> cycle) : Schedule({}, 0, cycle) {}
  constexpr Schedule(std::initializer_list<Step> opening, uint8_t counts_as,
                     std::initializer_list<Step> cycle)
      : opening_steps(static_cast<uint8_t>(opening.size())),
        opening_iterations(counts_as),
        cycle_steps(static_cast<uint8_t>(cycle.size())) {
    Step* next = kinds;
    for (Step kind : opening) *next++ = kind;
    for (Step kind : cycle) *next++ = kind;
  }

  constexpr uint32_t steps(uint32_t iterations) const {
    return opening_steps + (iterations - opening_iterations) * cycle_steps;
  }

  constexpr Step operator[](uint32_t step) const {
    return kinds[step < opening_steps ? step
                                      : opening_steps + (step - opening_steps) % cycle_steps];
  }

  constexpr bool has(Step kind) const {
    for (int i = 0; i < opening_steps + cycle_steps; ++i) {
      if (kinds[i] == kind) return true;
    }
    return false;
  }

  Step kinds[5] = {};
  uint8_t opening_steps, opening_iterations, cycle_steps;
};

inline constexpr Schedule kBgf{{Step::kMark, Step::kBlack, Step::kGray}, 1, {Step::kPlain}};

// `defaults` is a JSON object with a member for `iterations` and for each option of the decoder.
// A member is a value; or null, if the user must give one; or {"level1": value, ...}, if it goes
// with the threshold's level; or {"sum": [c0, c1, c2, c3]}, for floor(c0 + c1 d + c2 t + c3 d t).
struct Row {
  const char* name;
  Schedule schedule;
  const char* defaults;
};

// clang-format off
inline constexpr Row kDecoders[] = {
    {"bgf", kBgf,
     R"({"iterations": 5, "gray_margin": 3, "masked_threshold": {"sum": [1.5, 0.5, 0, 0]}})"},
    {"bg", {Step::kMark, Step::kBlack, Step::kGray},
     R"({"iterations": null, "gray_margin": 3, "masked_threshold": {"sum": [1.5, 0.5, 0, 0]}})"},
    {"classic", {Step::kPlain},
     R"({"iterations": null})"},
    {"backflip", {Step::kBackflip},
     R"({"iterations": null,
         "lifetime": {"level1": [1.1, 0.45], "level3": [1.41, 0.36], "level5": [1.0, 0.45]}})"},
    {"bike_flip", {Step::kSinking},
     R"({"iterations": 7, "delta": {"level1": 3, "level3": 5, "level5": 6}, "choose": "larger"})"},
    {"bf_max", {Step::kLargest},
     R"({"iterations": {"sum": [0, 0, 1.5, 0]}, "ties": "lowest", "draw_seed": 0})"},
    {"step_by_step", {Step::kDrawn},
     R"({"iterations": {"sum": [0, 0, 0, 1]}, "draw_seed": 0})"},
    {"pickyfix", {{Step::kFix, Step::kPicky}, 0, {Step::kPicky}},
     R"({"iterations": null, "fix_flips": {"level1": 55, "level3": 65, "level5": 100},
         "ties": "lowest", "draw_seed": 0})"},
    {"sum_product", {Step::kSumProduct},
     R"({"iterations": null, "alpha": 0.4, "decision": "belief"})"},
    {"min_sum", {Step::kMinSum},
     R"({"iterations": null, "alpha": 0.4, "decision": "belief"})"},
};
// clang-format on

}  // namespace gf2ring::mdpc
