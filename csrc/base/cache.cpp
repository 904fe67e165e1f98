#include "base/cache.h"

#include <list>
#include <map>
#include <mutex>
#include <utility>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace gf2ring {
namespace {

constexpr size_t kBookkeepingBytes = 256;  // for each entry

using Key = std::pair<uintptr_t, PlanParameters>;

struct Cache {
  std::mutex mutex;
  std::list<std::pair<Key, CacheEntry>> entries;  // the most recently used first
  std::map<Key, decltype(entries)::iterator> index;
  size_t bytes = 0;

  void shrink_to(size_t limit) {
    while (bytes > limit) {
      bytes -= entries.back().second.bytes;
      index.erase(entries.back().first);
      entries.pop_back();
    }
  }
};

// Never destroyed: other threads may still be computing when the process exits.
Cache& cache() {
  static Cache* const instance = [] {
#ifndef _WIN32
    const auto unlock = [] { cache().mutex.unlock(); };
    pthread_atfork([] { cache().mutex.lock(); }, unlock, unlock);
#endif
    return new Cache;
  }();
  return *instance;
}

}  // namespace

std::shared_ptr<const void> find_or_build(const void* kind, const PlanParameters& parameters,
                                          const std::function<CacheEntry()>& build) {
  Cache& c = cache();
  const Key key{reinterpret_cast<uintptr_t>(kind), parameters};
  {
    const std::lock_guard lock(c.mutex);
    if (const auto found = c.index.find(key); found != c.index.end()) {
      c.entries.splice(c.entries.begin(), c.entries, found->second);
      return found->second->second.plan;
    }
  }
  // Built without the lock, so that builds can nest. Two threads may both build; one copy is kept.
  CacheEntry entry = build();
  entry.bytes += kBookkeepingBytes;
  const std::lock_guard lock(c.mutex);
  if (entry.bytes <= kCacheLimitBytes && !c.index.contains(key)) {
    c.shrink_to(kCacheLimitBytes - entry.bytes);
    c.entries.emplace_front(key, entry);
    c.bytes += entry.bytes;
    c.index.emplace(key, c.entries.begin());
  }
  return entry.plan;
}

size_t cache_bytes() {
  const std::lock_guard lock(cache().mutex);
  return cache().bytes;
}

void clear_cache() {
  const std::lock_guard lock(cache().mutex);
  cache().shrink_to(0);
}

}  // namespace gf2ring
