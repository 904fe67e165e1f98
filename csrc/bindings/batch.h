// Arrays of ring elements, as the kernels see them.
#pragma once

#include <vector>

#include "bindings/common.h"
#include "ring/ring.h"

namespace gf2ring::bindings {

// A view of a uint64 array whose last axis is an element. The other axes may have any strides, so
// that broadcasting copies nothing. Usable without the GIL while the array lives.
class Batch {
 public:
  Batch(const py::array& array, const Ring& ring)
      : data_(static_cast<const char*>(array.data())),
        shape_(array.shape()),
        strides_(array.strides()),
        axes_(array.ndim() - 1) {
    if (!py::isinstance<py::array_t<Word>>(array) || axes_ < 0 ||
        static_cast<size_t>(shape_[axes_]) != ring.words() ||
        (ring.words() > 1 && array.size() > 0 && strides_[axes_] != sizeof(Word))) {
      throw py::value_error("expected uint64 words, with an element along the last axis");
    }
    for (py::ssize_t axis = 0; axis < axes_; ++axis) size_ *= shape_[axis];
  }

  size_t size() const { return size_; }
  std::vector<py::ssize_t> shape() const { return {shape_, shape_ + axes_}; }

  // In C order. A single element stands at every index.
  const Word* operator[](size_t index) const {
    const char* at = data_;
    for (py::ssize_t axis = axes_ - 1; axis > 0; --axis) {
      at += static_cast<py::ssize_t>(index % shape_[axis]) * strides_[axis];
      index /= shape_[axis];
    }
    if (axes_ > 0) at += static_cast<py::ssize_t>(index) * strides_[0];
    return reinterpret_cast<const Word*>(at);
  }

  // The one of two batches that has their common shape. The other may be a single element.
  static const Batch& wider(const Batch& a, const Batch& b) {
    if (a.axes_ > 0 && b.axes_ > 0 && a.shape() != b.shape()) {
      throw py::value_error("the batches are not broadcast to one shape");
    }
    return a.axes_ > 0 ? a : b;
  }

 private:
  const char* data_;
  const py::ssize_t *shape_, *strides_;
  py::ssize_t axes_;
  size_t size_ = 1;
};

}  // namespace gf2ring::bindings
