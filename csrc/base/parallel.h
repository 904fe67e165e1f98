// Batches on several cores.
#pragma once

#include <functional>

#include "base/word.h"

namespace gf2ring {

// Calls work(begin, end) on ranges that partition [0, count), on up to `threads` threads, the
// caller's among them, and polls for interrupts between ranges. Each range starts at a multiple of
// `grain` and holds at least that many items, the last range excepted.
//
// item_ns is a rough time for one item: small jobs stay on one thread. The threads last for this
// call alone, so a fork is safe. The first exception stops the rest, and is thrown again here.
void parallel_for(size_t count, size_t grain, double item_ns, size_t threads,
                  const std::function<void(size_t, size_t)>& work);

}  // namespace gf2ring
