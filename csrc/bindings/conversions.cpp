// gf2ring._core.conversions: between elements and their bytes, bits and positions. Python has
// checked types and shapes. A function that reads data returns None if they are no element.
#include <algorithm>

#include "bindings/batch.h"
#include "ring/encodings.h"
#include "ring/support.h"

namespace gf2ring::bindings {
namespace {

// Makes an element of each row, along the last axis, with valid = make(out, rows, length, count).
template <class T, class Make>
py::object from_rows(const Ring& ring, const Array<T>& rows, Make make) {
  if (rows.ndim() == 0) throw py::value_error("expected rows");
  const size_t length = rows.shape(rows.ndim() - 1);
  const T* const data = rows.data();
  bool valid = true;
  const auto out = tabulate_ranges<Word>(
      Extents(rows.shape(), rows.ndim() - 1), ring.words(),
      linear_cost(ring) + length * sizeof(T) / 8.0, 1, 1, [&](Word* a, size_t begin, size_t end) {
        valid = valid && make(a, data + begin * length, length, end - begin);
      });
  return valid ? py::object(out) : py::none();
}

void require_length(size_t length, size_t wanted) {
  if (length != wanted) throw py::value_error("the rows have another length");
}

py::object read_packed(const Ring& ring, const Array<uint8_t>& rows, bool mirrored) {
  return from_rows(ring, rows, [&](Word* out, const uint8_t* data, size_t length, size_t count) {
    require_length(length, bytes_for(ring.r()));
    return from_packed(ring, out, data, count, mirrored);
  });
}

Array<uint8_t> write_packed(const Ring& ring, const py::array& words, bool mirrored) {
  return map_runs<uint8_t>(ring, {words, ring}, bytes_for(ring.r()), linear_cost(ring), 1,
                           [&](uint8_t* rows, const Word* a, size_t count) {
                             to_packed(ring, rows, a, count, mirrored);
                           });
}

py::object read_bits(const Ring& ring, const Array<uint8_t>& rows) {
  return from_rows(ring, rows, [&](Word* out, const uint8_t* data, size_t length, size_t count) {
    require_length(length, ring.r());
    return from_coefficients(ring, out, data, count);
  });
}

Array<uint8_t> write_bits(const Ring& ring, const py::array& words) {
  return map_runs<uint8_t>(
      ring, {words, ring}, ring.r(), 2.0 * ring.words(), 1,
      [&](uint8_t* rows, const Word* a, size_t count) { to_coefficients(ring, rows, a, count); });
}

py::object read_support(const Ring& ring, const Array<int64_t>& positions) {
  return from_rows(ring, positions,
                   [&](Word* out, const int64_t* data, size_t length, size_t count) {
                     return set_supports_vartime(out, ring.r(), data, length, count);
                   });
}

// The positions of elements that all have this weight.
Array<int64_t> write_support(const Ring& ring, const py::array& words, size_t weight) {
  const size_t n = ring.words();
  return map_runs<int64_t>(ring, {words, ring}, weight, linear_cost(ring) + weight, 1,
                           [&](int64_t* out, const Word* a, size_t count) {
                             for (size_t i = 0; i < count; ++i)
                               list_support_vartime(out + i * weight, weight, a + i * n, n);
                           });
}

// Each shift is -1 for zero, or else below r.
py::object read_shifts(const Ring& ring, const Array<int64_t>& shifts) {
  const int64_t* const k = shifts.data();
  bool valid = true;
  const auto out = tabulate_ranges<Word>(
      Extents(shifts.shape(), shifts.ndim()), ring.words(), linear_cost(ring), 1, 1,
      [&](Word* a, size_t begin, size_t end) {
        valid = valid && std::all_of(k + begin, k + end,
                                     [r = ring.r()](uint64_t shift) { return shift + 1 <= r; });
        if (valid) set_monomials(a, ring.r(), k + begin, end - begin);
      });
  return valid ? py::object(out) : py::none();
}

// Supports of unequal weights lie end to end: that of element i at [bounds[i], bounds[i + 1]).
// Returns the number of elements.
size_t check_bounds(const Array<int64_t>& bounds) {
  const int64_t* at = bounds.data();
  if (bounds.size() == 0 || at[0] != 0 || !std::is_sorted(at, at + bounds.size())) {
    throw py::value_error("the bounds do not rise from zero");
  }
  return bounds.size() - 1;
}

Array<int64_t> write_supports(const Ring& ring, const py::array& words,
                              const Array<int64_t>& bounds) {
  const Batch a(words, ring);
  if (check_bounds(bounds) != a.size()) throw py::value_error("the shapes disagree");
  const int64_t* at = bounds.data();
  Array<int64_t> positions(static_cast<py::ssize_t>(at[a.size()]));
  int64_t* out = positions.mutable_data();
  {
    const NativeWork work(a.size() * linear_cost(ring) + at[a.size()]);
    for (size_t i = 0; i < a.size(); ++i) {
      list_support_vartime(out + at[i], at[i + 1] - at[i], a[i], ring.words());
      poll_now_and_then(i);
    }
  }
  return positions;
}

// The elements, or else the index of the first with a position that is repeated or out of range.
py::object read_supports(const Ring& ring, const Array<int64_t>& positions,
                         const Array<int64_t>& bounds) {
  const size_t count = check_bounds(bounds);
  const int64_t *at = bounds.data(), *in = positions.data();
  if (at[count] != positions.size()) throw py::value_error("the shapes disagree");
  size_t first_bad = count;
  const auto out =
      tabulate<Word>({static_cast<py::ssize_t>(count)}, ring.words(), linear_cost(ring) + 200, 1,
                     [&](Word* a, size_t i) {
                       if (set_supports_vartime(a, ring.r(), in + at[i], at[i + 1] - at[i], 1))
                         return;
                       first_bad = smaller(first_bad, i);
                     });
  return first_bad == count ? py::object(out) : py::int_(first_bad);
}

const Submodule conversions_module("conversions", [](py::module_& m) {
  m.def("from_bytes", read_packed);
  m.def("to_bytes", write_packed);
  m.def("from_bits", read_bits);
  m.def("to_bits", write_bits);
  m.def("from_support", read_support);
  m.def("to_support", write_support);
  m.def("from_supports", read_supports);
  m.def("to_supports", write_supports);
  m.def("from_shifts", read_shifts);
});

}  // namespace
}  // namespace gf2ring::bindings
