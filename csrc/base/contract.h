// Preconditions, asserted in checked builds: those that define GF2RING_CHECKED. Freestanding, and
// safe in backend code.
//
// A broken contract is a fault in gf2ring, never bad input, which the bindings refuse before any
// kernel sees it. Other builds compile the conditions and do not evaluate them.
#pragma once

#include "base/word.h"

namespace gf2ring {

// Prints the condition and its place, and aborts.
[[noreturn]] void contract_broken(const char* condition, const char* file, int line);

// Whether two arrays have no byte in common.
template <class A, class B>
static inline bool disjoint(const A* a, size_t a_count, const B* b, size_t b_count) {
  const auto at = [](const void* p) { return reinterpret_cast<uintptr_t>(p); };
  return !a_count || !b_count || at(a + a_count) <= at(b) || at(b + b_count) <= at(a);
}

static inline bool is_aligned(const void* p, size_t bytes) {
  return reinterpret_cast<uintptr_t>(p) % bytes == 0;
}

// Whether a string of `bits` > 0 bits has zeros in the rest of its last word, as an element must.
static inline bool has_zero_padding(const Word* a, size_t bits) {
  return (a[words_for(bits) - 1] & ~top_word_mask(bits)) == 0;
}

template <class T>
static inline bool all_below(const T* values, size_t count, size_t bound) {
  for (size_t i = 0; i < count; ++i) {
    if (values[i] >= bound) return false;
  }
  return true;
}

}  // namespace gf2ring

#define GF2RING_NOT_CHECKED(...) static_cast<void>(sizeof(!(__VA_ARGS__)))

// For a condition on public values: sizes, addresses and parameters.
#ifdef GF2RING_CHECKED
#define GF2RING_REQUIRE(...)            \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : ::gf2ring::contract_broken(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define GF2RING_REQUIRE(...) GF2RING_NOT_CHECKED(__VA_ARGS__)
#endif

// For a condition that reads secrets. It branches on them, so a checked build is not constant-time,
// and the builds of the taint tests leave it out.
#ifdef GF2RING_TAINT
#define GF2RING_REQUIRE_OF_SECRET(...) GF2RING_NOT_CHECKED(__VA_ARGS__)
#else
#define GF2RING_REQUIRE_OF_SECRET(...) GF2RING_REQUIRE(__VA_ARGS__)
#endif
