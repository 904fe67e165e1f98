// a(x^k), for any public k.
#pragma once

#include <optional>

#include "ring/ksquare/tiles.h"
#include "ring/ring.h"

namespace gf2ring {

// Coefficient i is added to coefficient i k mod r. That is a permutation if k is coprime to r.
class Substitution {
 public:
  Substitution(const Ring& ring, size_t k);  // k < r

  // out = a(x^k), into a separate buffer. Secret: a and out.
  void operator()(Word* out, const Word* a) const;

  double cost() const;

 private:
  size_t r_, k_;
  std::optional<Tiles> permutation_;
};

}  // namespace gf2ring
