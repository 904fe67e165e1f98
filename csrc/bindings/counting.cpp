// gf2ring._core.counting: what is counted from a sparse element. Python checks the arguments.
#include "base/ct.h"
#include "base/parallel.h"
#include "bindings/elementwise.h"
#include "kernels/short_ring/short_ring.h"
#include "mdpc/key_statistics_vartime.h"
#include "mdpc/rules.h"
#include "ring/algebra/correlation.h"
#include "ring/product/sparse.h"

namespace gf2ring::bindings {
namespace {

// Callers are told that the weights show.
size_t heaviest_of(const Ring& ring, const Batch& elements) {
  const auto weights = elementwise::measure<batch::weight>(ring, elements);
  const int64_t* const first = weights.data();
  ct::declassify(first, elements.size() * sizeof(int64_t));
  return elements.size() ? *std::max_element(first, first + elements.size()) : 0;
}

// A row of `length` integers for each element, which fill(row, index) writes in about item_ns.
template <class Fill>
py::array count_rows(const Batch& batch, const py::dtype& type, size_t length, double item_ns,
                     size_t threads, Fill fill) {
  std::vector<py::ssize_t> shape = batch.shape();
  shape.push_back(static_cast<py::ssize_t>(length));
  py::array rows(type, shape);
  char* const out = static_cast<char*>(rows.mutable_data());
  const size_t row_bytes = length * static_cast<size_t>(type.itemsize());
  {
    const NativeWork work(batch.size() * item_ns);
    parallel_for(batch.size(), 1, item_ns, threads, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) fill(out + i * row_bytes, i);
    });
  }
  return rows;
}

py::array count_checks(const Ring& ring, const py::array& keys, const py::array& syndromes,
                       size_t threads) {
  const Batch h(keys, ring), s(syndromes, ring);
  const size_t heaviest = heaviest_of(ring, h), width = width_for(heaviest);
  if (width == 1 && batch::share_correlations(ring, Batch::wider(h, s).size())) {
    const auto correlate = short_ring_kernels_for(ring.backend()).correlate;
    return map_runs<uint8_t>(ring, h, s, ring.r(), 0.2 * ring.r() * ring.words(), threads,
                             [&](uint8_t* out, const Word* x, const Word* y, size_t count) {
                               correlate(out, x, y, count, ring.r());
                             });
  }
  const py::dtype type = with_width(width, []<class T>(T) { return py::dtype::of<T>(); });
  const double item_ns = 0.5 * (heaviest + 8) * ring.words();
  return count_rows(Batch::wider(h, s), type, ring.r(), item_ns, threads, [&](void* row, size_t i) {
    count_sparse(ring.backend(), ring.r(), row, width, s[i], h[i]);
  });
}

py::array count_distances(const Ring& ring, const py::array& words, size_t threads) {
  const Batch a(words, ring);
  const auto weight = static_cast<double>(heaviest_of(ring, a));
  const double item_ns = std::min(0.5 * weight * weight + 0.1 * ring.r(), correlate_cost(ring));
  return count_rows(a, py::dtype::of<int64_t>(), ring.r() / 2 + 1, item_ns, threads,
                    [&](void* row, size_t i) {
                      distance_spectrum_vartime(ring, static_cast<int64_t*>(row), a[i]);
                    });
}

// Takes keys of shape (count, blocks, words), and gives a row of three integers for each.
Array<int64_t> count_overlaps(const Ring& ring, const Array<Word>& keys, size_t threads) {
  const size_t weight = heaviest_of(ring, Batch(keys, ring));
  if (keys.ndim() != 3 || keys.shape(1) > mdpc::kMaxBlocks) throw py::value_error("no keys");
  if (weight > mdpc::kMaxStatisticsWeight) {
    throw py::value_error("key_statistics takes blocks of weight up to " +
                          std::to_string(mdpc::kMaxStatisticsWeight) + ", but one has weight " +
                          std::to_string(weight));
  }
  const size_t count = keys.shape(0), blocks = keys.shape(1);
  Array<int64_t> rows({count, sizeof(mdpc::KeyStatistics) / sizeof(int64_t)});
  auto* const out = reinterpret_cast<mdpc::KeyStatistics*>(rows.mutable_data());
  const Word* const h = keys.data();
  const double item_ns = 0.25 * blocks * blocks * (weight * weight + ring.words());
  {
    const NativeWork work(count * item_ns);
    parallel_for(count, 1, item_ns, threads, [&](size_t begin, size_t end) {
      const WipeScratch wipe;
      for (size_t i = begin; i < end; ++i) {
        out[i] = mdpc::key_statistics_vartime(ring, h + i * blocks * ring.words(), blocks);
      }
    });
  }
  return rows;
}

const Submodule counting_module("counting", [](py::module_& m) {
  m.def("counters", count_checks);
  m.def("key_statistics_vartime", count_overlaps);
  m.def("distance_spectrum_vartime", count_distances);
});

}  // namespace
}  // namespace gf2ring::bindings
