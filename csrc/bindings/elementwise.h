// The quickest operations on batches, which both Ring and Element offer to Python.
#pragma once

#include "bindings/batch.h"
#include "kernels/strings/strings.h"

namespace gf2ring::bindings::elementwise {

inline Array<Word> square(const Ring& ring, const Batch& a, size_t k, size_t threads) {
  return map_runs<Word>(
      ring, a, ring.words(), k * linear_cost(ring), threads,
      [&](Word* y, const Word* x, size_t count) { batch::square(ring, y, x, count, k); });
}

// `operation` is batch::shift or batch::substitute, for k < r.
template <auto operation>
Array<Word> move_terms(const Ring& ring, const Batch& a, size_t k, size_t threads) {
  return map_runs<Word>(
      ring, a, ring.words(), 2 * linear_cost(ring), threads,
      [&](Word* y, const Word* x, size_t count) { operation(ring, y, x, count, k); });
}

inline Array<Word> conjugate(const Ring& ring, const Batch& a, size_t threads) {
  return map_runs<Word>(
      ring, a, ring.words(), linear_cost(ring), threads,
      [&](Word* y, const Word* x, size_t count) { batch::conjugate(ring, y, x, count); });
}

// `of` is batch::weight or batch::degree.
template <auto of>
Array<int64_t> measure(const Ring& ring, const Batch& a) {
  return map_runs<int64_t>(ring, a, kScalar, linear_cost(ring), 1,
                           [&](int64_t* y, const Word* x, size_t count) { of(ring, y, x, count); });
}

// `kernel` is StringKernels::add or StringKernels::both.
template <auto kernel>
Array<Word> combine(const Ring& ring, const Batch& a, const Batch& b) {
  const auto run = string_kernels_for(ring.backend()).*kernel;
  return map_runs<Word>(ring, a, b, ring.words(), linear_cost(ring), 1,
                        [&](Word* z, const Word* x, const Word* y, size_t count) {
                          run(z, x, y, count * ring.words());
                        });
}

inline Array<bool> equal(const Ring& ring, const Batch& a, const Batch& b) {
  return map_runs<bool>(ring, a, b, kScalar, linear_cost(ring), 1,
                        [&](bool* z, const Word* x, const Word* y, size_t count) {
                          batch::equal(ring, z, x, y, count);
                        });
}

}  // namespace gf2ring::bindings::elementwise
