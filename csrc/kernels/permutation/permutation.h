// Kernels that permute the bits of a string by a public rule. All are constant-time, and out may
// be the same buffer as the input.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// How to move bit i to bit i * step mod r by transposing tiles. Input bit t + w * back lands at
// t * step + w, so a matrix whose row w is the input window at w * back has the output window at
// t * step as its column t.
struct Tiling {
  uint32_t step, back;  // step * back = 1 mod r
  uint32_t columns;     // the windows at t * step, for t < columns, cover the output
  uint32_t strips;      // if each is this many strips of rows long
};
constexpr size_t kStripRows = 56;  // what is left of a word when it is aligned to bytes

// A *switch* exchanges bits between two whole vectors. A network of them on n vectors has one on
// each pair, then a network on the even vectors and one on the odd ones, and then one on each pair
// again.
static constexpr size_t count_switches(size_t n) {
  if (n <= 4) return n < 2 ? 0 : n == 2 ? 1 : 3 * (n - 2);
  return n / 2 * 2 + count_switches((n + 1) / 2) + count_switches(n / 2);
}

// A Benes network on an even number of vectors. Outer stage k exchanges bits between the two
// vectors of each pair, and then moves bit i of the second to bit i ^ 2^k. The switches follow, and
// then the outer stages backwards. One vector of masks belongs to each outer stage of each pair and
// to each switch, in the order in which they are used: pair by pair for the outer stages.
struct NetworkView {
  size_t vectors;
  const Word* masks;  // aligned to a vector
};

struct PermutationKernels {
  size_t vec_bits;
  double op_cost;
  void (*by_tiles)(Word* out, const Word* a, size_t r, const Tiling& tiling);
  void (*by_network)(Word* out, const Word* a, size_t words, const NetworkView& network);
  // Output bit j is input bit source[j]. The table is padded with valid entries to whole words.
  void (*by_table)(Word* out, const Word* a, size_t r, const uint32_t* source);
  // Output bit j is input bit j * back mod r.
  void (*by_computed_indices)(Word* out, const Word* a, size_t r, uint32_t back);
};
GF2RING_KERNEL_TABLE(PermutationKernels, permutation_kernels)

}  // namespace gf2ring
