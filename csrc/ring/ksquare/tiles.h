// The permutation i -> i * step mod r, by transposing tiles: no table, and linear time.
#pragma once

#include <vector>

#include "kernels/permutation/permutation.h"

namespace gf2ring {

class Tiles {
 public:
  // step is coprime to r.
  Tiles(Backend backend, size_t r, size_t step);

  void apply(Word* out, const Word* a) const;  // constant time

  double cost() const { return cost_; }
  static double typical_cost(Backend backend, size_t r);

 private:
  const PermutationKernels* kernels_;
  size_t r_;
  std::vector<Tiling> passes_;
  double cost_;
};

}  // namespace gf2ring
