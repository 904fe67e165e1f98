// The table of ways to invert.
#pragma once

#include <span>

#include "ring/ring.h"

namespace gf2ring {

struct InverseMethod {
  const char* name;
  bool constant_time;
  // Null if the method applies at this r, and otherwise the reason, as in "needs an odd r".
  const char* (*objection)(size_t r);
  // The contract of Ring::invert.
  Word (*invert)(const Ring& ring, Word* out, const Word* a);
  // The predicted time, quick to compute. Null for a method that "auto" never takes.
  double (*cost)(Backend backend, size_t r);
};

// The table, in inverse_methods.cpp. It has no row for "auto".
std::span<const InverseMethod> inverse_methods();

// The constant-time method with the least predicted time.
const InverseMethod& fastest_inverse_method(Backend backend, size_t r);

}  // namespace gf2ring
