// gf2ring._core.ring_algebra: division, substitution, and positions that differ from element to
// element. Python has checked what users passed.
#include <algorithm>

#include "bindings/batch.h"
#include "bindings/tabulate.h"
#include "ring/algebra/division_vartime.h"
#include "ring/ksquare/substitution.h"
#include "ring/support.h"

namespace gf2ring::bindings {
namespace {

// `counts` has the shape of the result, and `words` that shape or one element.
Array<Word> shift_each(const Ring& ring, const py::array& words, const Array<int64_t>& counts,
                       size_t threads) {
  const Batch a(words, ring);
  const Shape shape(counts.shape(), counts.shape() + counts.ndim());
  if (words.ndim() > 1 && a.shape() != shape) throw py::value_error("the shapes disagree");
  const int64_t* k = counts.data();
  return tabulate<Word>(shape, ring.words(), linear_cost(ring), threads, [&](Word* out, size_t i) {
    ring.shift(out, a[i], static_cast<uint64_t>(k[i]) % ring.r());
  });
}

Array<Word> substitute(const Ring& ring, const py::array& words, size_t k, size_t threads) {
  const Batch a(words, ring);
  const Substitution substitution(ring, k % ring.r());
  return tabulate<Word>(a.shape(), ring.words(), substitution.cost(), threads,
                        [&](Word* out, size_t i) { substitution(out, a[i]); });
}

double division_cost(const Ring& ring) { return 500 + 4 * ring.mul_cost(); }

// Each row holds the words of a quotient, and then those of its remainder.
Array<Word> divide(const Ring& ring, const py::array& left, const py::array& right,
                   size_t threads) {
  const Batch a(left, ring), b(right, ring);
  const size_t n = ring.words();
  return tabulate<Word>(Batch::wider(a, b).shape(), 2 * n, division_cost(ring), threads,
                        [&](Word* out, size_t i) {
                          if (degree(b[i], n) < 0) throw py::value_error("a divisor is zero");
                          divide_vartime(ring, out, out + n, a[i], b[i]);
                        });
}

Array<Word> divide_modulus(const Ring& ring, const py::array& words, size_t threads) {
  const Batch g(words, ring);
  return tabulate<Word>(g.shape(), ring.words(), division_cost(ring), threads,
                        [&](Word* out, size_t i) { divide_modulus_vartime(ring, out, g[i]); });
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

Array<int64_t> read_supports(const Ring& ring, const py::array& words,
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
py::object write_supports(const Ring& ring, const Array<int64_t>& positions,
                          const Array<int64_t>& bounds) {
  const size_t count = check_bounds(bounds);
  const int64_t *at = bounds.data(), *in = positions.data();
  if (at[count] != positions.size()) throw py::value_error("the shapes disagree");
  size_t first_bad = count;
  const auto out =
      tabulate<Word>({static_cast<py::ssize_t>(count)}, ring.words(), linear_cost(ring) + 200, 1,
                     [&](Word* a, size_t i) {
                       if (set_support_vartime(a, ring.r(), in + at[i], at[i + 1] - at[i])) return;
                       first_bad = smaller(first_bad, i);
                     });
  return first_bad == count ? py::object(out) : py::int_(first_bad);
}

const Submodule ring_algebra_module("ring_algebra", [](py::module_& m) {
  m.def("shift_each", shift_each);
  m.def("substitute", substitute);
  m.def("divide", divide);
  m.def("divide_modulus", divide_modulus);
  m.def("read_supports", read_supports);
  m.def("write_supports", write_supports);
});

}  // namespace
}  // namespace gf2ring::bindings
