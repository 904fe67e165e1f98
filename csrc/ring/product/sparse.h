// The product with a sparse element, by constant-time rotations (CCK, section 8.2).
#pragma once

#include "base/backend.h"
#include "base/scratch.h"

namespace gf2ring {

// out = a b, for elements of words_for(r) words. out may be a or b.
// Secret: a, b and out, except for the weight of b, to which the time is proportional.
void mul_sparse(Backend backend, size_t r, Word* out, const Word* a, const Word* b);

// Counter j is the sum of a[(j + p) mod r] over `count` distinct secret positions p. Returns their
// bit planes, as RotationKernels::count does. `a` is padded and aligned as it says.
const Word* count_in_planes(Scratch& scratch, Backend backend, size_t r, const Word* a,
                            const uint32_t* positions, size_t count);

// Calls run(T{}) with the counters' unsigned type of 1, 2 or 4 bytes.
template <class Run>
auto with_width(size_t width, Run run) {
  return width == 1 ? run(uint8_t{}) : width == 2 ? run(uint16_t{}) : run(uint32_t{});
}

// The fewest bytes of such a type that hold a value.
constexpr size_t width_for(size_t value) { return value >> 8 == 0 ? 1 : value >> 16 == 0 ? 2 : 4; }

// Turns planes into r counters of `width` bytes.
void planes_to_integers(Backend backend, size_t r, void* out, size_t width, const Word* planes,
                        size_t plane_count);

// The counters of a against the support of b, as such integers. Reveals the weight of b alone.
void count_sparse(Backend backend, size_t r, void* out, size_t width, const Word* a, const Word* b);

}  // namespace gf2ring
