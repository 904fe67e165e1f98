#include "base/tasks.h"

#include "base/parallel.h"

namespace gf2ring {

void run_tasks(size_t count, double task_ns, size_t threads, void (*task)(const void*, size_t),
               const void* context) {
  parallel_for(count, 1, task_ns, threads, [=](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) task(context, i);
  });
}

}  // namespace gf2ring
