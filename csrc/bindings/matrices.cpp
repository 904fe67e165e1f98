// gf2ring._core.matrices: linear algebra over the ring. Python has checked what users passed.
#include <algorithm>

#include "bindings/batch.h"
#include "bindings/tabulate.h"
#include "ring/matrix/echelon_vartime.h"

namespace gf2ring::bindings {
namespace {

// A view of words of the shape (count, rows, columns, words).
struct Matrices {
  Matrices(const Array<Word>& array, const Ring& ring) : data(array.data()), words(ring.words()) {
    if (array.ndim() != 4 || static_cast<size_t>(array.shape(3)) != words) {
      throw py::value_error("expected a list of matrices");
    }
    count = array.shape(0), rows = array.shape(1), columns = array.shape(2);
    const double pivots = smaller(rows, columns), product = words > 1 ? ring.mul_cost() : 1;
    ns = 100 + pivots * (rows * columns + 60) * product;
  }

  RingMatrix operator[](size_t i) const {
    return {data + i * rows * columns * words, rows, columns};
  }
  Shape shape() const { return {static_cast<py::ssize_t>(count)}; }

  const Word* data;
  size_t words, count, rows, columns;
  double ns;  // a rough time for one elimination
};

Array<int64_t> matrix_ranks(const Ring& ring, const Array<Word>& words, size_t threads) {
  const Matrices a(words, ring);
  return tabulate<int64_t>(a.shape(), kScalar, a.ns, threads,
                           [&](int64_t* out, size_t i) { *out = rank_vartime(ring, a[i]); });
}

Array<Word> determinants(const Ring& ring, const Array<Word>& words, size_t threads) {
  const Matrices a(words, ring);
  if (a.rows != a.columns) throw py::value_error("expected square matrices");
  return tabulate<Word>(a.shape(), a.words, a.ns, threads,
                        [&](Word* out, size_t i) { determinant_vartime(ring, out, a[i]); });
}

// The solutions, and whether each system has one.
py::tuple solutions(const Ring& ring, const Array<Word>& words, size_t unknowns, size_t threads) {
  const Matrices a(words, ring);
  if (unknowns > a.columns) throw py::value_error("the shapes disagree");
  Array<Word> x(std::vector<size_t>{a.count, unknowns, a.columns - unknowns, a.words});
  Word* const data = x.mutable_data();
  const size_t stride = unknowns * (a.columns - unknowns) * a.words;
  const auto solved = tabulate<bool>(a.shape(), kScalar, a.ns, threads, [&](bool* out, size_t i) {
    *out = solve_vartime(ring, data + i * stride, a[i], unknowns);
  });
  return py::make_tuple(x, solved);
}

// Rows of zeros bring all the null spaces to one shape.
Array<Word> null_spaces(const Ring& ring, const Array<Word>& words, size_t threads) {
  const Matrices a(words, ring);
  std::vector<std::vector<Word>> found(a.count);
  const double ns = a.ns + a.columns * a.columns * linear_cost(ring);
  const auto sizes =
      tabulate<int64_t>(a.shape(), kScalar, ns, threads, [&](int64_t* out, size_t i) {
        found[i] = null_space_vartime(ring, a[i]);
        *out = found[i].size();
      });
  const size_t most = a.count ? *std::max_element(sizes.data(), sizes.data() + a.count) : 0;
  const size_t rows = most ? most / (a.columns * a.words) : 0;
  Array<Word> out(std::vector<size_t>{a.count, rows, a.columns, a.words});
  Word* to = out.mutable_data();
  for (const auto& vectors : found) {
    to = std::fill_n(std::copy(vectors.begin(), vectors.end(), to), most - vectors.size(), 0);
  }
  return out;
}

// The tuple (g, u, v).
py::tuple extended_gcds(const Ring& ring, const py::array& left, const py::array& right,
                        size_t threads) {
  const Batch a(left, ring), b(right, ring);
  const Extents shape = Batch::wider(a, b).extents();
  const size_t n = ring.words(), length = Runs::length(ring);
  Array<Word> u = new_array<Word>(shape, n), v = new_array<Word>(shape, n);
  Word *const us = u.mutable_data(), *const vs = v.mutable_data();
  const double ns = n <= 2 ? 1.0 * ring.r() * n : 2000 + 200 * ring.mul_cost();
  const auto g = tabulate_ranges<Word>(
      shape, n, ns, threads, n <= 2 ? kMaxVecWords : 1, [&](Word* out, size_t begin, size_t end) {
        const size_t step = smaller(length, end - begin);
        const Runs xs(a, ring, step), ys(b, ring, step);
        for (size_t i = begin; i < end; i += step, out += step * n) {
          const size_t count = smaller(step, end - i);
          xgcd_vartime(ring, out, us + i * n, vs + i * n, xs(i, count), ys(i, count), count);
        }
      });
  return py::make_tuple(g, u, v);
}

const Submodule matrices_module("matrices", [](py::module_& m) {
  m.def("ranks_vartime", matrix_ranks);
  m.def("determinants_vartime", determinants);
  m.def("solve_vartime", solutions);
  m.def("null_spaces_vartime", null_spaces);
  m.def("xgcd_vartime", extended_gcds);
});

}  // namespace
}  // namespace gf2ring::bindings
