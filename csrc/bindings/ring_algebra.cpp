// gf2ring._core.ring_algebra: division, substitution, and arguments that differ from element to
// element. Python has checked what users passed.
#include <algorithm>
#include <atomic>

#include "bindings/elementwise.h"
#include "kernels/strings/strings.h"
#include "ring/support.h"

namespace gf2ring::bindings {
namespace {

// Calls apply(rows, elements, arguments, count) on runs. The integers have the shape of the result,
// and the words that shape or one element. Each must lie from 0 to `most`.
template <class T, class Apply>
Array<T> map_each(const Ring& ring, const py::array& words, const Array<int64_t>& integers,
                  size_t most, size_t width, double item_ns, size_t threads, Apply apply) {
  const Batch a(words, ring);
  const Extents shape(integers.shape(), integers.ndim());
  if (!a.is_single() && !a.has_shape(shape)) throw py::value_error("the shapes disagree");
  const int64_t* const k = integers.data();
  return tabulate_ranges<T>(
      shape, width, item_ns, threads, 1, [&](T* out, size_t begin, size_t end) {
        const size_t step = smaller(Runs::length(ring), end - begin);
        const Runs runs(a, ring, step);
        for (size_t i = begin; i < end; i += step, out += step * larger(width, 1)) {
          const size_t count = smaller(step, end - i);
          for (size_t j = 0; j < count; ++j) {
            if (static_cast<uint64_t>(k[i + j]) > most)
              throw py::value_error("an argument is out of range");
          }
          apply(out, runs(i, count), k + i, count);
        }
      });
}

// The same with a function of batch.h, which gets neighbours with equal arguments together.
template <auto operation>
Array<Word> apply_each(const Ring& ring, const py::array& words, const Array<int64_t>& integers,
                       size_t threads) {
  const size_t n = ring.words();
  const double ns = 100 + (ring.ksquare_method() ? ring.r() : 4) * linear_cost(ring);
  return map_each<Word>(ring, words, integers, ring.r() - 1, n, ns, threads,
                        [&](Word* out, const Word* a, const int64_t* k, size_t count) {
                          for (size_t i = 0, end = 0; i < count; i = end) {
                            while (end < count && k[end] == k[i]) ++end;
                            operation(ring, out + i * n, a + i * n, end - i, k[i]);
                          }
                        });
}

// In a vector of short elements, the shifts are products by monomials.
Array<Word> shift_each(const Ring& ring, const py::array& words, const Array<int64_t>& counts,
                       size_t threads) {
  const size_t n = ring.words();
  return map_each<Word>(ring, words, counts, ring.r() - 1, n, 2 + linear_cost(ring), threads,
                        [&](Word* out, const Word* a, const int64_t* k, size_t count) {
                          if (batch::share_products(ring, count)) {
                            set_monomials(out, ring.r(), k, count);
                            return batch::mul(ring, out, out, a, count);
                          }
                          for (size_t i = 0; i < count; ++i)
                            ring.shift(out + i * n, a + i * n, k[i]);
                        });
}

Array<Word> flip_each(const Ring& ring, const py::array& words, const Array<int64_t>& positions,
                      size_t threads) {
  const size_t n = ring.words();
  return map_each<Word>(ring, words, positions, ring.r() - 1, n, linear_cost(ring), threads,
                        [&](Word* out, const Word* a, const int64_t* k, size_t count) {
                          std::copy_n(a, count * n, out);
                          for (size_t i = 0; i < count; ++i) {
                            const auto position = static_cast<size_t>(k[i]);
                            out[i * n + position / kWordBits] ^= Word{1} << position % kWordBits;
                          }
                        });
}

Array<uint8_t> coefficient_each(const Ring& ring, const py::array& words,
                                const Array<int64_t>& positions, size_t threads) {
  const size_t n = ring.words();
  return map_each<uint8_t>(ring, words, positions, ring.r() - 1, kScalar, 2, threads,
                           [&](uint8_t* out, const Word* a, const int64_t* k, size_t count) {
                             for (size_t i = 0; i < count; ++i) {
                               const auto position = static_cast<size_t>(k[i]);
                               out[i] = a[i * n + position / kWordBits] >> position % kWordBits & 1;
                             }
                           });
}

Array<Word> substitute(const Ring& ring, const py::array& words, size_t k, size_t threads) {
  return elementwise::move_terms<batch::substitute>(ring, {words, ring}, k % ring.r(), threads);
}

double division_cost(const Ring& ring) {
  return ring.words() <= 2 ? 0.2 * ring.r() : 500 + 4 * ring.mul_cost();
}

// The quotients and the remainders, or None if a divisor is zero.
py::object divide(const Ring& ring, const py::array& left, const py::array& right, size_t threads) {
  const Batch a(left, ring), b(right, ring);
  const size_t n = ring.words();
  Array<Word> remainders = new_array<Word>(Batch::wider(a, b).extents(), n);
  Word* const rests = remainders.mutable_data();
  Array<Word> quotients = new_array<Word>(Batch::wider(a, b).extents(), n);
  Word* const wholes = quotients.mutable_data();
  const size_t count = Batch::wider(a, b).size(), length = Runs::length(ring);
  std::atomic<bool> valid = true;
  {
    const NativeWork work(count * division_cost(ring));
    parallel_for(count, length, division_cost(ring), threads, [&](size_t begin, size_t end) {
      const size_t step = smaller(length, end - begin);
      const Runs dividends(a, ring, step), divisors(b, ring, step);
      Scratch scratch;
      int64_t* const weights = scratch.array<int64_t>(step);
      for (size_t i = begin; i < end && valid; i += step) {
        const size_t some = smaller(step, end - i);
        const Word* const y = divisors(i, some);
        batch::weight(ring, weights, y, some);
        if (std::count(weights, weights + some, 0)) valid = false;
        if (valid)
          batch::divide_vartime(ring, wholes + i * n, rests + i * n, dividends(i, some), y, some);
      }
    });
  }
  return valid ? py::object(py::make_tuple(quotients, remainders)) : py::none();
}

Array<Word> divide_modulus(const Ring& ring, const py::array& words, size_t threads) {
  return map_runs<Word>(ring, {words, ring}, ring.words(), division_cost(ring), threads,
                        [&](Word* out, const Word* g, size_t count) {
                          batch::divide_modulus_vartime(ring, out, g, count);
                        });
}

// Sums along the middle axis of three.
Array<Word> sum_rows(const Ring& ring, const Array<Word>& words) {
  if (words.ndim() != 3 || words.shape(2) == 0) throw py::value_error("expected three axes");
  const size_t rows = words.shape(1), width = words.shape(2);
  const Word* const a = words.data();
  const auto kernel = string_kernels_for(ring.backend()).sum_rows;
  return tabulate<Word>(
      {words.shape(0)}, width, 2 + 0.2 * rows * width, 1,
      [&](Word* out, size_t i) { kernel(out, a + i * rows * width, rows, width); });
}

const Submodule ring_algebra_module("ring_algebra", [](py::module_& m) {
  m.def("shift_each", shift_each);
  m.def("flip_each", flip_each);
  m.def("coefficient_each", coefficient_each);
  m.def("ksquare_each", apply_each<batch::ksquare>);
  m.def("substitute_each", apply_each<batch::substitute>);
  m.def("substitute", substitute);
  m.def("sum_rows", sum_rows);
  m.def("divide", divide);
  m.def("divide_modulus", divide_modulus);
});

}  // namespace
}  // namespace gf2ring::bindings
