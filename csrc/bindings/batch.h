// Arrays of ring elements, as the kernels see them.
#pragma once

#include <algorithm>

#include "bindings/tabulate.h"
#include "ring/algebra/batch.h"

namespace gf2ring::bindings {

// A view of a uint64 array whose last axis is an element. The other axes may have any strides, so
// that broadcasting copies nothing. Usable without the GIL while the array lives.
class Batch {
 public:
  Batch(const py::array& array, const Ring& ring) : Batch(checked(array, ring)) {}

  // An array that is known to be right, such as the words of a Poly.
  explicit Batch(const py::detail::PyArray_Proxy& array)
      : data_(array.data),
        shape_(array.dimensions),
        strides_(array.strides),
        axes_(array.nd - 1),
        contiguous_(array.flags & py::array::c_style) {
    for (py::ssize_t axis = 0; axis < axes_; ++axis) size_ *= shape_[axis];
  }

  size_t size() const { return size_; }
  Extents extents() const { return {shape_, shape_ + axes_}; }
  bool has_shape(Extents shape) const {
    return std::equal(shape_, shape_ + axes_, shape.begin(), shape.end());
  }
  Shape shape() const { return {shape_, shape_ + axes_}; }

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

  // Whether `count` elements can be read in place as consecutive ones.
  bool are_consecutive(size_t count) const { return count == 1 || (contiguous_ && axes_ > 0); }
  bool is_single() const { return axes_ == 0; }

  // Copies the elements from `first` on.
  void copy(Word* out, size_t first, size_t count) const {
    const size_t words = shape_[axes_];
    for (size_t done = 0, some; done < count; done += some) {
      some = axes_ ? smaller(count - done, shape_[axes_ - 1] - (first + done) % shape_[axes_ - 1])
                   : count;
      batch::gather(words, out + done * words, reinterpret_cast<const char*>((*this)[first + done]),
                    axes_ ? strides_[axes_ - 1] : 0, some);
    }
  }

  // The one of two batches that has their common shape. The other may be a single element.
  static const Batch& wider(const Batch& a, const Batch& b) {
    if (a.axes_ > 0 && b.axes_ > 0 && !a.has_shape(b.extents())) {
      throw py::value_error("the batches are not broadcast to one shape");
    }
    return a.axes_ > 0 ? a : b;
  }

  // Raises unless the array holds elements of the ring.
  static const py::detail::PyArray_Proxy& checked(const py::array& array, const Ring& ring) {
    const auto& raw = *py::detail::array_proxy(array.ptr());
    if ((raw.descr != dtype_of<Word>() && !py::isinstance<py::array_t<Word>>(array)) ||
        raw.nd == 0 || static_cast<size_t>(raw.dimensions[raw.nd - 1]) != ring.words() ||
        (ring.words() > 1 && raw.strides[raw.nd - 1] != sizeof(Word) && array.size() > 0)) {
      throw py::value_error("expected uint64 words, with an element along the last axis");
    }
    return raw;
  }

 private:
  const char* data_;
  const py::ssize_t *shape_, *strides_;
  py::ssize_t axes_;
  bool contiguous_;
  size_t size_ = 1;
};

// Hands out a batch in runs of consecutive elements, which it copies if they lie otherwise.
class Runs {
 public:
  Runs(const Batch& batch, const Ring& ring, size_t longest) : batch_(batch) {
    if (batch.are_consecutive(longest)) return;
    buffer_ = scratch_.emplace().words(longest * ring.words());
    if (batch.is_single()) batch.copy(buffer_, 0, longest);
  }

  const Word* operator()(size_t first, size_t count) const {
    if (!buffer_) return batch_[first];
    if (!batch_.is_single()) batch_.copy(buffer_, first, count);
    return buffer_;
  }

  // A run of this many elements stays in the first-level cache, and fills the lanes of short ones.
  static size_t length(const Ring& ring) {
    return ring.words() > 64 ? 1 : 512 >> bit_length(ring.words() - 1);
  }

 private:
  const Batch& batch_;
  std::optional<Scratch> scratch_;
  Word* buffer_ = nullptr;
};

// As tabulate, with map(rows, elements, count) for each run of a batch.
template <class T, class Map>
Array<T> map_runs(const Ring& ring, const Batch& a, size_t width, double item_ns, size_t threads,
                  Map map) {
  const size_t length = Runs::length(ring);
  return tabulate_ranges<T>(
      a.extents(), width, item_ns, threads, length, [&](T* out, size_t begin, size_t end) {
        const size_t step = a.are_consecutive(2) ? end - begin : smaller(length, end - begin);
        const Runs runs(a, ring, step);
        for (size_t i = begin; i < end; i += step, out += step * larger(width, 1)) {
          const size_t count = smaller(step, end - i);
          map(out, runs(i, count), count);
        }
      });
}

// The same for two batches, with map(rows, left, right, count).
template <class T, class Map>
Array<T> map_runs(const Ring& ring, const Batch& a, const Batch& b, size_t width, double item_ns,
                  size_t threads, Map map) {
  const size_t length = Runs::length(ring);
  return tabulate_ranges<T>(Batch::wider(a, b).extents(), width, item_ns, threads, length,
                            [&](T* out, size_t begin, size_t end) {
                              const size_t step = smaller(length, end - begin);
                              const Runs left(a, ring, step), right(b, ring, step);
                              for (size_t i = begin; i < end;
                                   i += step, out += step * larger(width, 1)) {
                                const size_t count = smaller(step, end - i);
                                map(out, left(i, count), right(i, count), count);
                              }
                            });
}

}  // namespace gf2ring::bindings
