#include "ring/sparse.h"

#include <algorithm>

#include "base/ct.h"
#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "kernels/linear/linear.h"
#include "kernels/rotation/rotation.h"
#include "kernels/rotation/walk.h"

namespace gf2ring {

void mul_sparse(Backend backend, size_t r, Word* out, const Word* a, const Word* b) {
  const WipeScratch wipe;
  Scratch scratch;
  const size_t n = words_for(r);
  const CounterKernels& counters = counter_kernels_for(backend);
  Word* const operand = scratch.zeroed_words(n);
  Word* const product = scratch.zeroed_words(n);

  std::copy_n(b, n, operand);
  // The caller is promised no more: the weight is the number of rotations.
  const size_t weight = ct::declassified(linear_kernels_for(backend).weight(operand, n));
  auto* const positions = static_cast<uint32_t*>(scratch.bytes(weight * sizeof(uint32_t)));
  counters.support(positions, weight, operand, n);

  std::copy_n(a, n, operand);
  const walk::Kernels& walker = walk_kernels_for(backend);
  if (walk::pays(walker, r, weight)) {
    const walk::Shape shape = walk::shape_of(walker, r, weight);
    walk::Move* const down = walk::new_route(scratch, shape);
    walk::Move* const up = walk::new_route(scratch, shape);
    walker.route(shape, down, up, positions);
    walker.interleave(operand, padded_words(r));
    walker.add(shape, product, operand, up);
    walker.deinterleave(product, padded_words(r));
  } else {
    rotation_kernels_for(backend).multiply(product, operand, r, positions, weight);
  }
  std::copy_n(product, n, out);
}

}  // namespace gf2ring
