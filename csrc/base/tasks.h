// parallel_for, in a form that is safe in backend code.
#pragma once

#include "base/word.h"

namespace gf2ring {

void run_tasks(size_t count, double task_ns, size_t threads, void (*task)(const void*, size_t),
               const void* context);

// Calls task(i) for each i < count, with the threads, polls and exceptions of parallel_for.
template <class Task>
static void for_each_task(size_t count, double task_ns, size_t threads, const Task& task) {
  const auto call = [](const void* context, size_t i) { (*static_cast<const Task*>(context))(i); };
  run_tasks(count, task_ns, threads, call, &task);
}

}  // namespace gf2ring
