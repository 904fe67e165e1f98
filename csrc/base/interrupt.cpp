#include "base/interrupt.h"

#include <chrono>

namespace gf2ring {
namespace {

constexpr double kPeriodSeconds = 0.05;
thread_local InterruptCheck* innermost = nullptr;

}  // namespace

InterruptCheck::InterruptCheck(void (*check)(void*), void* context)
    : check_(check), context_(context), outer_(innermost) {
  innermost = this;
}

InterruptCheck::~InterruptCheck() { innermost = outer_; }

void poll_interrupt() {
  InterruptCheck* check = innermost;
  if (!check) return;
  const double now =
      std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (now < check->due_) return;
  const bool first_poll = check->due_ == 0;
  check->due_ = now + kPeriodSeconds;
  if (!first_poll) check->check_(check->context_);
}

}  // namespace gf2ring
