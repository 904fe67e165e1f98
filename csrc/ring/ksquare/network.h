// Any public permutation of bits, as a Benes network with precomputed masks.
#pragma once

#include <vector>

#include "kernels/permutation/permutation.h"

namespace gf2ring {

class Network {
 public:
  // Bit i will move to bit destination[i]. Routing takes O(n log n) steps.
  Network(Backend backend, std::vector<uint32_t> destination);

  // On strings whose bits past the permutation's end are zero. Constant time.
  void apply(Word* out, const Word* a) const;

  size_t bytes() const;
  static double cost(Backend backend, size_t bits);

 private:
  struct alignas(64) Line {
    Word words[kMaxVecWords];
  };

  const PermutationKernels* kernels_;
  size_t words_, vectors_;
  std::vector<Line> masks_;
};

}  // namespace gf2ring
