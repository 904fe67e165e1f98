// gf2ring._core.ring: arithmetic on batches. Python has checked what users passed.
#include <algorithm>
#include <atomic>

#include "base/ct.h"
#include "base/parallel.h"
#include "base/scratch.h"
#include "bindings/batch.h"
#include "bindings/element.h"
#include "bindings/elementwise.h"
#include "kernels/short_ring/short_ring.h"
#include "ring/algebra/correlation.h"
#include "ring/algebra/divisors.h"
#include "ring/algebra/sparse_matrix_vartime.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/modular.h"
#include "ring/product/product_planner.h"
#include "ring/product/sparse.h"
#include "ring/random_element.h"

namespace gf2ring::bindings {
namespace {

constexpr size_t kProductGroup = 128;    // products that share the work on a common operand
constexpr size_t kInversionGroup = 256;  // elements that share one inversion, if there are threads

double short_product_cost(const Ring& ring) { return 0.5 * ring.words() * ring.words(); }
size_t divisor_grain(const Ring& ring) { return ring.words() > kMaxVecWords ? 1 : 32; }

// Callers are told whether an element is a unit.
bool revealed(Word unit_mask) { return ct::declassified(unit_mask) != 0; }

template <class Apply>
Array<Word> map(const Ring& ring, const py::array& words, double item_ns, size_t threads,
                Apply apply) {
  const Batch a(words, ring);
  return tabulate<Word>(a.shape(), ring.words(), item_ns, threads,
                        [&](Word* out, size_t i) { apply(out, a[i]); });
}

Array<Word> mul(const Ring& ring, const py::array& left, const py::array& right, size_t threads) {
  const Batch a(left, ring), b(right, ring);
  if (batch::share_products(ring, Batch::wider(a, b).size())) {
    return map_runs<Word>(ring, a, b, ring.words(), short_product_cost(ring), threads,
                          [&](Word* z, const Word* x, const Word* y, size_t count) {
                            batch::mul(ring, z, x, y, count);
                          });
  }
  // Work on a shared operand is done once if it is the second.
  const bool swap = a.size() < b.size() || (a.size() > 1 && a[0] == a[1]);
  const Batch &first = swap ? b : a, &second = swap ? a : b;
  Array<Word> out = new_array<Word>(Batch::wider(a, b).extents(), ring.words());
  Word* const data = out.mutable_data();
  const size_t count = out.size() / ring.words();
  // Threads share out the batch, or else each of its few products.
  const size_t outer = count < threads ? 1 : threads, share = ceil_div(count, outer);
  const size_t group = std::clamp(
      share > kMaxVecWords ? share / kMaxVecWords * kMaxVecWords : share, size_t{1}, kProductGroup);
  const NativeWork work(count * ring.mul_cost());
  parallel_for(count, group, ring.mul_cost(), outer, [&](size_t begin, size_t end) {
    ring.mul_many(
        data + begin * ring.words(), end - begin, [&](size_t i) { return first[begin + i]; },
        [&](size_t i) { return second[begin + i]; }, threads / outer);
  });
  return out;
}

Array<Word> sparse_product(const Ring& ring, const py::array& left, const py::array& right,
                           size_t threads) {
  const Batch a(left, ring), b(right, ring);
  const size_t count = Batch::wider(a, b).size();
  if (count > 1 && batch::share_products(ring, count)) return mul(ring, left, right, threads);
  // The weight is not known yet, so the estimate is for a rotation by each of r / 64 terms.
  const double ns = 100 + ring.words() * linear_cost(ring);
  return tabulate<Word>(Batch::wider(a, b).shape(), ring.words(), ns, threads,
                        [&](Word* out, size_t i) {
                          mul_sparse(ring.backend(), ring.r(), out, a[i], b[i]);
                          poll_interrupt();
                        });
}

Array<int64_t> correlation(const Ring& ring, const py::array& left, const py::array& right,
                           size_t threads) {
  const Batch a(left, ring), b(right, ring);
  return map_runs<int64_t>(ring, a, b, ring.r(), correlate_cost(ring), threads,
                           [&](int64_t* out, const Word* x, const Word* y, size_t count) {
                             batch::correlate(ring, out, x, y, count);
                           });
}

// The extents without the last `dropped` of them.
Extents leading(const py::array& array, py::ssize_t dropped) {
  if (array.ndim() < dropped) throw py::value_error("too few axes");
  return {array.shape(), array.shape() + array.ndim() - dropped};
}

size_t length_from_end(const py::array& array, py::ssize_t axis) {
  return array.shape(array.ndim() - axis);
}

// The last batch axis holds the operands.
Array<Word> gcd(const Ring& ring, const Array<Word>& words, size_t threads) {
  Batch::checked(words, ring);
  const Extents shape = leading(words, 2);
  const size_t operands = length_from_end(words, 2);
  const Word* const rows = words.data();
  return tabulate_ranges<Word>(shape, ring.words(), operands * divisor_cost(ring), threads,
                               divisor_grain(ring), [&](Word* out, size_t begin, size_t end) {
                                 gcds(ring, out, rows + begin * operands * ring.words(), operands,
                                      end - begin);
                               });
}

// The products of two stacks of matrices, or None unless the elements are short. A stack of one
// serves for every product.
py::object short_matmul(const Ring& ring, const Array<Word>& a, const Array<Word>& b,
                        size_t threads) {
  if (!batch::share_products(ring, kMaxVecWords)) return py::none();
  Batch::checked(a, ring);
  Batch::checked(b, ring);
  if (a.ndim() != 4 || b.ndim() != 4 || a.shape(2) != b.shape(1) ||
      (b.shape(0) != 1 && b.shape(0) != a.shape(0))) {
    throw py::value_error("the shapes disagree");
  }
  const size_t n = ring.words(), rows = a.shape(1), inner = a.shape(2), columns = b.shape(2);
  if (columns == 0) return py::none();
  const size_t matrix_rows =
      b.shape(0) == 1 ? a.shape(0) * rows : rows;  // the rows of a for each matrix of b
  const Word *const left = a.data(), *const right = b.data();
  return tabulate_ranges<Word>(
      leading(a, 2), columns * n, inner * columns * short_product_cost(ring), threads, 32,
      [&](Word* out, size_t begin, size_t end) {
        for (size_t some; begin < end; begin += some, out += some * columns * n) {
          some = smaller(end - begin, matrix_rows - begin % matrix_rows);
          short_ring_kernels_for(ring.backend())
              .matmul(out, left + begin * inner * n,
                      right + begin / matrix_rows * inner * columns * n, some, inner, columns,
                      ring.r());
        }
      });
}

// Each vector along the last batch axis of a, times the matrix b of this many terms in all.
Array<Word> matmul_vartime(const Ring& ring, const Array<Word>& a, const Array<Word>& b,
                           size_t terms, size_t threads) {
  Batch::checked(a, ring);
  Batch::checked(b, ring);
  const Extents shape = leading(a, 2);
  if (b.ndim() != 3 || length_from_end(a, 2) != length_from_end(b, 3) || b.shape(1) == 0) {
    throw py::value_error("the shapes disagree");
  }
  const size_t n = ring.words(), inner = b.shape(0), columns = b.shape(1);
  const Word *const vectors = a.data(), *const blocks = b.data();
  const SparseMatrixVartime matrix = [&] {
    const NativeWork work(inner * columns * n);
    return SparseMatrixVartime(ring, blocks, inner, columns);
  }();
  return tabulate<Word>(
      Shape(shape.begin(), shape.end()), columns * n, (terms + inner + columns) * (1 + 0.1 * n),
      threads, [&](Word* out, size_t i) { matrix.multiply(out, vectors + i * inner * n); });
}

// None if an element is no unit. `method` indexes inverse_methods(); -1 is "auto".
py::object invert(const Ring& ring, const Array<Word>& words, int method, size_t threads) {
  const Batch a(words, ring);
  std::atomic<bool> all_units = true;
  if (method >= 0) {
    const InverseMethod& named = inverse_methods()[method];
    if (named.objection(ring.r())) throw py::value_error("the method does not apply");
    // A quadratic method is far slower than the estimate, which is then only safer.
    const auto out = map(ring, words, rough_inverse_cost(ring), threads, [&](Word* y, auto x) {
      if (!revealed(named.invert(ring, y, x))) all_units = false;
    });
    return all_units ? py::object(out) : py::none();
  }
  const bool is_short = batch::share_products(ring, a.size());
  const size_t longest = is_short ? 16 * Runs::length(ring) : kInversionGroup;
  const size_t group = std::clamp(ceil_div(a.size(), threads), size_t{16}, longest);
  const double ns = 3 * (is_short ? short_product_cost(ring) : ring.mul_cost()) +
                    rough_inverse_cost(ring) / larger(smaller(a.size(), group), 1);
  const auto out = tabulate_ranges<Word>(
      a.extents(), ring.words(), ns, threads, group, [&](Word* y, size_t begin, size_t end) {
        if (!revealed(batch::invert(ring, y, a[begin], end - begin))) all_units = false;
      });
  return all_units ? py::object(out) : py::none();
}

Array<bool> is_unit(const Ring& ring, const py::array& words, size_t threads) {
  const Batch a(words, ring);
  return tabulate_ranges<bool>(a.extents(), kScalar, divisor_cost(ring), threads,
                               divisor_grain(ring), [&](bool* out, size_t begin, size_t end) {
                                 const Runs runs(a, ring, end - begin);
                                 Scratch scratch;
                                 Word* const masks = scratch.words(end - begin);
                                 are_units(ring, masks, runs(begin, end - begin), end - begin);
                                 for (size_t i = 0; i < end - begin; ++i) out[i] = masks[i] & 1;
                               });
}

// A weight of -1 stands for any. None if an element that must be a unit was not found.
py::object random_elements(const Ring& ring, const py::tuple& lengths, int64_t weight, bool unit,
                           const py::bytes& seed, size_t threads) {
  if (weight > static_cast<int64_t>(ring.r())) throw py::value_error("the weight is above r");
  Shape shape;
  for (const py::handle length : lengths) shape.push_back(length.cast<py::ssize_t>());
  const std::string_view text = seed;
  RandomRequest request{{}, unit, {reinterpret_cast<const uint8_t*>(text.data()), text.size()}};
  if (weight >= 0) request.weight = weight;
  const double ns = 100 + (weight < 0 ? 10.0 * ring.words() : weight * (10 + 0.1 * ring.words())) +
                    (unit ? 1000 + divisor_cost(ring) : 0);
  std::atomic<bool> found = true;
  const auto out =
      tabulate_ranges<Word>(shape, ring.words(), ns, threads, larger(divisor_grain(ring), 8),
                            [&](Word* y, size_t begin, size_t end) {
                              if (found && !draw_elements(ring, y, begin, end - begin, request))
                                found = false;
                            });
  return found ? py::object(out) : py::none();
}

template <class Methods>
py::dict objections(const Methods& methods, size_t r) {
  py::dict out;
  for (const auto& method : methods) out[method.name] = method.objection(r);
  return out;
}

void define_tables(py::module_& m) {
  py::dict splits;
  for (const auto& method : ProductPlanner::methods()) splits[method.name] = method.splits;
  m.attr("product_method_splits") = splits;
  m.attr("product_method_base") = kMethodBase;
  m.attr("max_named_levels") = kMaxNamedLevels;
  py::dict constant_time;
  for (const InverseMethod& method : inverse_methods()) {
    constant_time[method.name] = method.constant_time;
  }
  m.attr("inverse_is_constant_time") = constant_time;
  m.def("ksquare_objections", [](size_t r) { return objections(ksquare_methods(), r); });
  m.def("inverse_objections", [](size_t r) { return objections(inverse_methods(), r); });
}

Ring make_ring(size_t r, std::string_view backend, size_t mul, size_t ksquare) {
  if (r < 2 || r > kMaxR || !ProductPlanner::are_valid(mul) ||
      ksquare >= ksquare_methods().size() || ksquare_methods()[ksquare].objection(r)) {
    throw py::value_error("no such ring");
  }
  return Ring(r, usable_backend(backend), mul, ksquare);
}

const Submodule ring_module("ring", [](py::module_& m) {
  m.def("order_of_two", [](size_t r) {
    if (r < 1 || r > kMaxR) throw py::value_error("no such ring");
    return order_of_two(r);
  });
  using Words = const py::array&;
  define_tables(m);
  py::class_<Ring>(m, "Ring")
      .def(py::init(&make_ring))
      .def_property_readonly("order", &Ring::order)
      .def("mul", mul)
      .def("mul_sparse", sparse_product)
      .def("add",
           [](const Ring& ring, Words a, Words b) {
             return elementwise::combine<&StringKernels::add>(ring, {a, ring}, {b, ring});
           })
      .def("both",
           [](const Ring& ring, Words a, Words b) {
             return elementwise::combine<&StringKernels::both>(ring, {a, ring}, {b, ring});
           })
      .def("equal", [](const Ring& ring, Words a,
                       Words b) { return elementwise::equal(ring, {a, ring}, {b, ring}); })
      .def("copy",
           [](const Ring& ring, Words words) {
             const Batch a(words, ring);
             return tabulate_ranges<Word>(
                 a.extents(), ring.words(), linear_cost(ring), 1, 1,
                 [&](Word* out, size_t begin, size_t end) { a.copy(out, begin, end - begin); });
           })
      .def("square",
           [](const Ring& ring, Words a, size_t k, size_t threads) {
             return elementwise::square(ring, {a, ring}, k, threads);
           })
      .def("ksquare",
           [](const Ring& ring, Words a, size_t k, size_t threads) {
             const bool named = ring.ksquare_method() != 0;
             const double ns = (named ? larger(k, 64) : 4) * (20 + linear_cost(ring));
             return map_runs<Word>(ring, {a, ring}, ring.words(), ns, threads,
                                   [&](Word* y, const Word* x, size_t count) {
                                     batch::ksquare(ring, y, x, count, k);
                                   });
           })
      .def("shift",
           [](const Ring& ring, Words a, size_t k, size_t threads) {
             return elementwise::move_terms<batch::shift>(ring, {a, ring}, k % ring.r(), threads);
           })
      .def("conjugate",
           [](const Ring& ring, Words a, size_t threads) {
             return elementwise::conjugate(ring, {a, ring}, threads);
           })
      .def("invert", invert)
      .def("is_unit", is_unit)
      .def("gcd", gcd)
      .def("short_matmul", short_matmul)
      .def("matmul_vartime", matmul_vartime)
      .def("correlate", correlation)
      .def("weight", [](const Ring& ring,
                        Words a) { return elementwise::measure<batch::weight>(ring, {a, ring}); })
      .def("degree", [](const Ring& ring,
                        Words a) { return elementwise::measure<batch::degree>(ring, {a, ring}); })
      .def("random", random_elements)
      .def("mul_cost", &Ring::mul_cost)
      .def("fastest_inverse", [](const Ring& ring) { return ring.fastest_inverse().name; })
      .def("uses_squarings", runs_as_squarings);
  define_element(m);
});

}  // namespace
}  // namespace gf2ring::bindings
