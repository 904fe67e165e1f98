// Filling an array with a result for each element of a batch.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "bindings/common.h"
#include "ring/ring.h"

namespace gf2ring::bindings {

using Shape = std::vector<py::ssize_t>;
using Extents = std::span<const py::ssize_t>;

constexpr size_t kScalar = 0;

// A borrowed reference, which is never freed. Call it with the GIL held, if there is one.
template <class T>
PyObject* dtype_of() {
  static std::atomic<PyObject*> dtype = nullptr;
  if (!dtype) dtype = py::dtype::of<T>().release().ptr();
  return dtype;
}

// An uninitialised array of this shape with a row of `width` items, or else a scalar, at each
// index. pybind11's constructor takes several times as long.
template <class T>
Array<T> new_array(Extents shape, size_t width) {
  constexpr size_t kMaxAxes = 64;  // numpy's limit
  if (shape.size() >= kMaxAxes) throw py::value_error("too many axes");
  Py_intptr_t lengths[kMaxAxes];
  size_t axes = 0;
  for (const py::ssize_t length : shape) lengths[axes++] = length;
  if (width != kScalar) lengths[axes++] = static_cast<Py_intptr_t>(width);
  const auto& numpy = py::detail::npy_api::get();
  PyObject* array =
      numpy.PyArray_NewFromDescr_(numpy.PyArray_Type_, Py_NewRef(dtype_of<T>()),
                                  static_cast<int>(axes), lengths, nullptr, nullptr, 0, nullptr);
  if (!array) throw py::error_already_set();
  return py::reinterpret_steal<Array<T>>(array);
}

// Such an array, which fill(row of begin, begin, end) computes range by range, in about item_ns an
// index. Ranges start at multiples of `grain`.
template <class T, class Fill>
Array<T> tabulate_ranges(Extents shape, size_t width, double item_ns, size_t threads, size_t grain,
                         Fill fill) {
  Array<T> out = new_array<T>(shape, width);
  T* const data = reinterpret_cast<T*>(py::detail::array_proxy(out.ptr())->data);
  size_t count = 1;
  for (const py::ssize_t length : shape) count *= length;
  {
    const NativeWork work(count * item_ns);
    const auto range = [&](size_t begin, size_t end) {
      fill(data + begin * larger(width, 1), begin, end);
    };
    if (count == 1) {
      range(0, 1);
    } else {
      parallel_for(count, grain, item_ns, threads, std::ref(range));
    }
  }
  return out;
}

// The same, with fill(row, index) for each index.
template <class T, class Fill>
Array<T> tabulate(const Shape& shape, size_t width, double item_ns, size_t threads, Fill fill) {
  return tabulate_ranges<T>(shape, width, item_ns, threads, 1,
                            [&](T* out, size_t begin, size_t end) {
                              for (size_t i = begin; i < end; ++i, out += larger(width, 1))
                                fill(out, i);
                            });
}

// The time of one pass over an element, in nanoseconds.
inline double linear_cost(const Ring& ring) {
  return (ring.words() > kMaxVecWords ? 20 : 0) + 0.5 * ring.words();
}

inline double rough_inverse_cost(const Ring& ring) { return 20 * ring.mul_cost(); }

}  // namespace gf2ring::bindings
