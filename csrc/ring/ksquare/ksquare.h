// k-squaring: a^(2^k) = a(x^(2^k)). For odd r it moves bit i to bit i * 2^k mod r.
#pragma once

#include <span>

#include "ring/ring.h"

namespace gf2ring {

struct KsquareMethod {
  const char* name;
  // Null if the method applies at this r, and otherwise the reason.
  const char* (*objection)(size_t r);
  // The contract of Ring::ksquare, for 0 < k.
  void (*ksquare)(const Ring& ring, Word* out, const Word* a, size_t k);
};

// The table, "auto" first.
std::span<const KsquareMethod> ksquare_methods();

// Up to this k, "auto" runs plain squarings without making a plan.
size_t most_squarings(Backend backend, size_t r);

// Whether "auto" runs this k as plain squarings.
bool runs_as_squarings(const Ring& ring, size_t k);

// The predicted time of "auto".
double ksquare_cost(Backend backend, size_t r, size_t k);

}  // namespace gf2ring
