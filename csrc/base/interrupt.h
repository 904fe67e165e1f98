// Stopping long computations. Safe in backend code.
#pragma once

#include <stddef.h>

namespace gf2ring {

// Runs this thread's InterruptCheck, if it has one, and so may throw. It costs about 30 ns: call it
// every 10 microseconds to 100 milliseconds of work, at points that depend on no secret.
void poll_interrupt();

// The same, at every 64th turn of a loop.
static inline void poll_now_and_then(size_t turn) {
  if (turn % 64 == 63) poll_interrupt();
}

// While it lives, poll_interrupt() on this thread calls check(context), at most every 50 ms.
// The check throws to abandon the computation.
class InterruptCheck {
 public:
  InterruptCheck(void (*check)(void*), void* context);
  ~InterruptCheck();
  InterruptCheck(const InterruptCheck&) = delete;
  InterruptCheck& operator=(const InterruptCheck&) = delete;

 private:
  friend void poll_interrupt();

  void (*check_)(void*);
  void* context_;
  InterruptCheck* outer_;
  double due_ = 0;
};

}  // namespace gf2ring
