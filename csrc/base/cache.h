// The process-wide cache of plans: immutable tables that depend on public parameters alone.
// It is bounded in bytes, and drops the least recently used. Safe from threads and across a fork.
#pragma once

#include <array>
#include <functional>
#include <memory>

#include "base/word.h"

namespace gf2ring {

constexpr size_t kCacheLimitBytes = size_t{192} << 20;

using PlanParameters = std::array<size_t, 4>;

struct CacheEntry {
  std::shared_ptr<const void> plan;
  size_t bytes;
};

std::shared_ptr<const void> find_or_build(const void* kind, const PlanParameters& parameters,
                                          const std::function<CacheEntry()>& build);

// The Plan with these parameters, which build() makes and returns if the cache lacks it.
// A Plan has bytes(), the heap memory that it owns.
template <class Plan, class Build>
std::shared_ptr<const Plan> cached(const PlanParameters& parameters, Build build) {
  static char kind;
  return std::static_pointer_cast<const Plan>(find_or_build(&kind, parameters, [&build] {
    const auto plan = std::make_shared<const Plan>(build());
    return CacheEntry{plan, sizeof(Plan) + plan->bytes()};
  }));
}

size_t cache_bytes();
void clear_cache();

}  // namespace gf2ring
