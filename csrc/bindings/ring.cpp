// gf2ring._core.ring: arithmetic on batches. Python has checked what users passed.
#include <algorithm>
#include <atomic>

#include "base/ct.h"
#include "base/parallel.h"
#include "base/scratch.h"
#include "bindings/batch.h"
#include "bindings/element.h"
#include "bindings/tabulate.h"
#include "kernels/counters/counters.h"
#include "kernels/linear/linear.h"
#include "ring/algebra/correlation.h"
#include "ring/inverse/divsteps.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/modular.h"
#include "ring/product/product_planner.h"
#include "ring/product/sparse.h"
#include "ring/random_element.h"
#include "ring/support.h"

namespace gf2ring::bindings {
namespace {

constexpr size_t kProductGroup = 128;    // products that share the work on a common operand
constexpr size_t kInversionGroup = 256;  // elements that share one inversion, if there are threads

double rough_inverse_cost(const Ring& ring) { return 20 * ring.mul_cost(); }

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
  // Work on a shared operand is done once if it is the second.
  const bool swap = a.size() < b.size() || (a.size() > 1 && a[0] == a[1]);
  const Batch &first = swap ? b : a, &second = swap ? a : b;
  Shape shape = Batch::wider(a, b).shape();
  shape.push_back(static_cast<py::ssize_t>(ring.words()));
  Array<Word> out(std::move(shape));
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
  // The weight is not known yet, so the estimate is for a rotation by each of r / 64 terms.
  const double ns = ring.words() * linear_cost(ring);
  return tabulate<Word>(Batch::wider(a, b).shape(), ring.words(), ns, threads,
                        [&](Word* out, size_t i) {
                          mul_sparse(ring.backend(), ring.r(), out, a[i], b[i]);
                          poll_interrupt();
                        });
}

Array<int64_t> correlation(const Ring& ring, const py::array& left, const py::array& right,
                           size_t threads) {
  const Batch a(left, ring), b(right, ring);
  return tabulate<int64_t>(Batch::wider(a, b).shape(), ring.r(), correlate_cost(ring), threads,
                           [&](int64_t* out, size_t i) { correlate(ring, out, a[i], b[i]); });
}

// Reduces the last batch axis with reduce(out, element(j), count).
template <class Reduce>
Array<Word> reduce_rows(const Ring& ring, const py::array& words, double ns_each, size_t threads,
                        Reduce reduce) {
  const Batch a(words, ring);
  Shape shape = a.shape();
  if (shape.empty()) throw py::value_error("expected a batch");
  const size_t count = shape.back();
  shape.pop_back();
  return tabulate<Word>(shape, ring.words(), count * ns_each, threads, [&](Word* out, size_t i) {
    reduce(out, [&](size_t j) { return a[i * count + j]; }, count);
  });
}

Array<Word> prod(const Ring& ring, const py::array& words, size_t threads) {
  return reduce_rows(ring, words, ring.mul_cost(), threads, [&](Word* out, auto row, size_t count) {
    std::fill_n(out, ring.words(), 0);
    out[0] = 1;
    for (size_t j = 0; j < count; ++j) {
      ring.mul(out, out, row(j));
      if (j % 16 == 15) poll_interrupt();
    }
  });
}

Array<Word> gcd(const Ring& ring, const Array<Word>& words, size_t threads) {
  return reduce_rows(ring, words, 4 * rough_inverse_cost(ring), threads,
                     [&](Word* out, auto row, size_t count) {
                       gcd_with_modulus(ring, out, count ? row(0) : nullptr, count);
                     });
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
  Array<Word> out(Shape(words.shape(), words.shape() + words.ndim()));
  Word* data = out.mutable_data();
  {
    const size_t group = std::clamp(ceil_div(a.size(), threads), size_t{16}, kInversionGroup);
    const NativeWork work(rough_inverse_cost(ring) + 3 * a.size() * ring.mul_cost());
    parallel_for(a.size(), group, 3 * ring.mul_cost(), threads, [&](size_t begin, size_t end) {
      const Word units = ring.invert_many(data + begin * ring.words(), a[begin], end - begin);
      if (!revealed(units)) all_units = false;
    });
  }
  return all_units ? py::object(out) : py::none();
}

Array<bool> is_unit(const Ring& ring, const py::array& words, size_t threads) {
  const Batch a(words, ring);
  const double ns = ring.order() == ring.r() - 1 ? linear_cost(ring) : 4 * rough_inverse_cost(ring);
  return tabulate<bool>(a.shape(), kScalar, ns, threads,
                        [&](bool* out, size_t i) { *out = revealed(ring.is_unit(a[i])); });
}

template <class Measure>
Array<int64_t> measure(const Ring& ring, const py::array& words, Measure of) {
  const Batch a(words, ring);
  return tabulate<int64_t>(a.shape(), kScalar, linear_cost(ring), 1,
                           [&](int64_t* out, size_t i) { *out = of(a[i], ring.words()); });
}

// The positions of elements that all have this weight.
Array<int64_t> support(const Ring& ring, const py::array& words, size_t weight) {
  const Batch a(words, ring);
  return tabulate<int64_t>(
      a.shape(), weight, linear_cost(ring) + weight, 1,
      [&](int64_t* out, size_t i) { list_support_vartime(out, weight, a[i], ring.words()); });
}

// Makes an element of each row, along the last axis, with make(out, row, length).
template <class T, class Make>
Array<Word> from_rows(const Ring& ring, const Array<T>& rows, double item_ns, Make make) {
  if (rows.ndim() == 0) throw py::value_error("expected rows");
  const size_t length = rows.shape(rows.ndim() - 1);
  const T* data = rows.data();
  return tabulate<Word>(Shape(rows.shape(), rows.shape() + rows.ndim() - 1), ring.words(),
                        linear_cost(ring) + item_ns, 1,
                        [&](Word* out, size_t i) { make(out, data + i * length, length); });
}

// None if a position is repeated or out of range.
py::object from_support(const Ring& ring, const Array<int64_t>& positions) {
  bool valid = true;
  const auto out = from_rows(ring, positions, 200, [&](Word* a, const int64_t* row, size_t count) {
    valid &= set_support_vartime(a, ring.r(), row, count);
  });
  return valid ? py::object(out) : py::none();
}

Array<Word> sample(const Ring& ring, const Array<Word>& draws) {
  if (draws.ndim() == 0 || static_cast<size_t>(draws.shape(draws.ndim() - 1)) > ring.r()) {
    throw py::value_error("expected rows of at most r draws");
  }
  const double ns = draws.shape(draws.ndim() - 1) * linear_cost(ring);
  return from_rows(ring, draws, ns, [&](Word* a, const Word* row, size_t weight) {
    sample_fixed_weight(ring, a, row, weight);
  });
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
  define_element(m);
  define_tables(m);
  py::class_<Ring>(m, "Ring")
      .def(py::init(&make_ring))
      .def_property_readonly("order", &Ring::order)
      .def("mul", mul)
      .def("mul_sparse", sparse_product)
      .def("square",
           [](const Ring& ring, Words a, size_t k, size_t threads) {
             return map(ring, a, k * linear_cost(ring), threads, [&](Word* y, const Word* x) {
               linear_kernels_for(ring.backend()).square(y, x, ring.r(), k);
             });
           })
      .def("ksquare",
           [](const Ring& ring, Words a, size_t k, size_t threads) {
             const bool named = ring.ksquare_method() != 0;
             const double ns = (named ? larger(k, 64) : 4) * linear_cost(ring);
             return map(ring, a, ns, threads, [&](Word* y, auto x) { ring.ksquare(y, x, k); });
           })
      .def("shift",
           [](const Ring& ring, Words a, size_t k, size_t threads) {
             return map(ring, a, linear_cost(ring), threads,
                        [&](Word* y, auto x) { ring.shift(y, x, k % ring.r()); });
           })
      .def("conjugate",
           [](const Ring& ring, Words a, size_t threads) {
             return map(ring, a, linear_cost(ring), threads,
                        [&](Word* y, auto x) { ring.conjugate(y, x); });
           })
      .def("invert", invert)
      .def("is_unit", is_unit)
      .def("gcd", gcd)
      .def("prod", prod)
      .def("correlate", correlation)
      .def("weight",
           [](const Ring& ring, Words a) {
             return measure(ring, a, counter_kernels_for(ring.backend()).weight);
           })
      .def("degree", [](const Ring& ring, Words a) { return measure(ring, a, degree); })
      .def("support", support)
      .def("from_support", from_support)
      .def("sample", sample)
      .def("mul_cost", &Ring::mul_cost)
      .def("fastest_inverse", [](const Ring& ring) { return ring.fastest_inverse().name; })
      .def("uses_squarings", runs_as_squarings);
});

}  // namespace
}  // namespace gf2ring::bindings
