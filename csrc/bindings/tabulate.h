// Filling an array with a result for each element of a batch.
#pragma once

#include <vector>

#include "base/parallel.h"
#include "bindings/common.h"
#include "ring/ring.h"

namespace gf2ring::bindings {

using Shape = std::vector<py::ssize_t>;

constexpr size_t kScalar = 0;

// An array of this shape with a row of `width` items, or else a scalar, at each index, which
// fill(row, index) computes in about item_ns.
template <class T, class Fill>
Array<T> tabulate(Shape shape, size_t width, double item_ns, size_t threads, Fill fill) {
  if (width != kScalar) shape.push_back(static_cast<py::ssize_t>(width));
  Array<T> out(std::move(shape));
  T* data = out.mutable_data();
  const size_t stride = larger(width, 1), count = out.size() / stride;
  {
    const NativeWork work(count * item_ns);
    parallel_for(count, 1, item_ns, threads, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) fill(data + i * stride, i);
    });
  }
  return out;
}

// The time of one pass over an element, in nanoseconds.
inline double linear_cost(const Ring& ring) { return 20 + 0.5 * ring.words(); }

}  // namespace gf2ring::bindings
