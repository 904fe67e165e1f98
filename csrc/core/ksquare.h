// k-squaring: a^(2^k) = a(x^(2^k)). For odd r it moves bit i to bit i * 2^k mod r.
#pragma once

#include <span>

#include "core/ring.h"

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

// Whether "auto" runs this k as plain squarings, and its predicted time.
bool prefers_squarings(Backend backend, size_t r, size_t k);
double ksquare_cost(Backend backend, size_t r, size_t k);

// Networks are routed up to this many bits. Past it, the masks of an inversion outgrow the L2
// cache, and tiles are as fast without the wait.
constexpr size_t kMaxNetworkBits = 24576;

}  // namespace gf2ring
