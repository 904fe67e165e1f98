// With m the order of 2 modulo r, a unit has a^(2^m) = a, so 1/a = (a^(2^(m-1) - 1))^2.
// Writing u(k) for a^(2^k - 1), u(j + k) = u(j) u(k)^(2^j). The chain doubles k in u(k), and
// gathers the powers of two that make up m - 1, from the lowest.
#include "ring/fermat.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "ring/ksquare.h"
#include "ring/modular.h"

namespace gf2ring {

const char* fermat_objection(size_t r) {
  return r % 2 ? nullptr : "needs an odd r, since x^r - 1 has repeated factors otherwise";
}

Word invert_fermat(const Ring& ring, Word* out, const Word* a) {
  const size_t n = ring.words(), exponent = ring.order() - 1;
  Scratch scratch;
  Word *power = scratch.words(n), *result = scratch.words(n), *moved = scratch.words(n);
  const auto extend = [&](Word* u, size_t j) {
    ring.ksquare(moved, power, j);
    ring.mul(u, u, moved);
    poll_interrupt();
  };
  std::copy_n(a, n, power);
  for (size_t k = 1; k <= exponent; k *= 2) {
    if (k > 1) extend(power, k / 2);
    if (!(exponent & k)) continue;
    if (const size_t gathered = exponent & (k - 1)) {
      extend(result, gathered);
    } else {
      std::copy_n(power, n, result);
    }
  }
  ring.square(result, result);
  const Word unit = ring.is_inverse(a, result);
  std::copy_n(result, n, out);
  return unit;
}

double fermat_cost(Backend backend, size_t r) {
  const size_t exponent = order_of_two(r) - 1;
  const double product = product_cost(backend, words_for(r)) + 50;
  double cost = ksquare_cost(backend, r, 1) + (exponent == r - 2 ? 0 : product);
  for (size_t k = 2; k <= exponent; k *= 2) {
    cost += product + ksquare_cost(backend, r, k / 2);
    const size_t gathered = exponent & (k - 1);
    if (exponent & k && gathered) cost += product + ksquare_cost(backend, r, gathered);
  }
  return cost;
}

}  // namespace gf2ring
