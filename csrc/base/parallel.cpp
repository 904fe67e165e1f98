#include "base/parallel.h"

#include <atomic>
#include <chrono>
#include <future>
#include <system_error>
#include <vector>

#include "base/interrupt.h"

namespace gf2ring {
namespace {

constexpr double kRangeNs = 50e3;
constexpr double kThreadWorthNs = 200e3;  // several times the cost of starting one

struct Abandoned {};

}  // namespace

void parallel_for(size_t count, size_t grain, double item_ns, size_t threads,
                  const std::function<void(size_t, size_t)>& work) {
  const size_t step = round_up(static_cast<size_t>(kRangeNs / (item_ns + 1)) + 1, grain);
  if (count <= step) {
    if (count) work(0, count);
    return;
  }
  threads = smaller(threads, ceil_div(count, step));
  threads = smaller(threads, static_cast<size_t>(count * item_ns / kThreadWorthNs));

  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  const auto take_ranges = [&] {
    for (size_t begin; !failed && (begin = next.fetch_add(step)) < count;) {
      work(begin, smaller(begin + step, count));
      poll_interrupt();
    }
  };
  const auto help = [&] {
    const InterruptCheck check(
        [](void* flag) {
          if (*static_cast<std::atomic<bool>*>(flag)) throw Abandoned();
        },
        &failed);
    try {
      take_ranges();
    } catch (const Abandoned&) {
    } catch (...) {
      failed = true;
      throw;
    }
  };

  std::vector<std::future<void>> helpers;  // each waits for its thread when destroyed
  try {
    try {
      while (helpers.size() + 1 < threads) helpers.push_back(std::async(std::launch::async, help));
    } catch (const std::system_error&) {
      // The system has no more threads to give: those that started do the work.
    }
    take_ranges();
    for (auto& helper : helpers) {
      while (helper.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        poll_interrupt();
      }
      helper.get();
    }
  } catch (...) {
    failed = true;
    throw;
  }
}

}  // namespace gf2ring
