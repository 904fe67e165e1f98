// For native objects that change, and that Python threads might share.
#pragma once

#include <mutex>

#include "bindings/gil.h"

namespace gf2ring::bindings {

// A T whose calls must not overlap. A GIL does not see to that, since long calls release it.
template <class T>
struct Locked : T {
  using T::T;

  // Waits for this thread's turn, which lasts as long as the result.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> turn() const {
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) {
      const ReleasedGil released;  // the thread whose turn it is may need the GIL to end it
      lock.lock();
    }
    return lock;
  }

 private:
  mutable std::recursive_mutex mutex_;
};

}  // namespace gf2ring::bindings
