// a(x^k), for any public k.
#pragma once

#include <memory>

#include "ring/ring.h"

namespace gf2ring {

// Coefficient i is added to coefficient i k mod r. That is a permutation if k is coprime to r.
class Substitution {
 public:
  Substitution(const Ring& ring, size_t k);  // k < r

  // out = a(x^k), into a separate buffer. Secret: a and out.
  void operator()(Word* out, const Word* a) const;

 private:
  struct Plan;

  Backend backend_;
  size_t r_, k_;
  size_t period_;                     // of i k mod r
  std::shared_ptr<const Plan> plan_;  // null if the period is short
};

}  // namespace gf2ring
