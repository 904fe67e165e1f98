// With r = 2h, x^r - 1 is (x^h - 1)^2. If a b - 1 is a multiple of x^h - 1, then its square
// a (a b^2) - 1 is one of x^r - 1. So a b^2 is the inverse, and a is a unit in both rings or
// neither.
#include "ring/inverse/lifting.h"

#include <algorithm>
#include <cmath>

#include "base/ct.h"
#include "base/scratch.h"
#include "ring/algebra/divisors.h"
#include "ring/inverse/inverse_methods.h"

namespace gf2ring {

Word invert_lifting(const Ring& ring, Word* out, const Word* a) {
  if (ring.r() % 2) return ring.invert(out, a);
  const size_t h = ring.r() / 2;
  Scratch scratch;
  Word* const b = scratch.zeroed_words(ring.words());
  fold_to_divisor(ring.backend(), b, h, a, ring.r());
  const Word is_unit = h == 1 ? ct::bit_mask(b[0]) : smaller_ring(ring.backend(), h)->invert(b, b);
  ring.square(b, b);
  ring.mul(out, a, b);
  return is_unit;
}

double lifting_cost(Backend backend, size_t r) {
  if (r % 2) return HUGE_VAL;  // it is no method of its own there
  double below = r == 2 ? 0 : HUGE_VAL;
  for (const InverseMethod& method : inverse_methods()) {
    if (r > 2 && method.cost && !method.objection(r / 2)) {
      below = std::min(below, method.cost(backend, r / 2));
    }
  }
  return below + 150 + product_cost(backend, words_for(r)) + words_for(r);
}

}  // namespace gf2ring
