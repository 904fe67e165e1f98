// With m the order of 2 modulo r, a unit has a^(2^m) = a, so 1/a = (a^(2^(m-1) - 1))^2.
// Writing u(k) for a^(2^k - 1), u(j + k) = u(j) u(k)^(2^j). The chain doubles k in u(k), and
// gathers the powers of two that make up m - 1, from the lowest. With g gathered so far, u(g + k)
// is u(g) u(k)^(2^g) for DGK, and u(k) u(g)^(2^k) for BP, who so k-square by powers of two alone.
#include "ring/inverse/fermat.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "ring/ksquare/ksquare.h"
#include "ring/modular.h"

namespace gf2ring {
namespace {

enum class Chain { kDgk, kBp };

Word invert_by_chain(const Ring& ring, Word* out, const Word* a, Chain chain) {
  const size_t n = ring.words(), exponent = ring.order() - 1;
  Scratch scratch;
  Word *power = scratch.words(n), *result = scratch.words(n), *moved = scratch.words(n);
  // sum = u(j + k), from low = u(j) and high = u(k).
  const auto join = [&](Word* sum, const Word* low, size_t j, const Word* high) {
    ring.ksquare(moved, high, j);
    ring.mul(sum, low, moved);
    poll_interrupt();
  };
  std::copy_n(a, n, power);
  for (size_t k = 1; k <= exponent; k *= 2) {
    if (k > 1) join(power, power, k / 2, power);
    if (!(exponent & k)) continue;
    const size_t gathered = exponent & (k - 1);
    if (gathered == 0) {
      std::copy_n(power, n, result);
    } else if (chain == Chain::kDgk) {
      join(result, result, gathered, power);
    } else {
      join(result, power, k, result);
    }
  }
  ring.square(result, result);
  const Word unit = ring.is_inverse(a, result);
  std::copy_n(result, n, out);
  return unit;
}

}  // namespace

const char* fermat_objection(size_t r) {
  return r % 2 ? nullptr : "needs an odd r, since x^r - 1 has repeated factors otherwise";
}

Word invert_fermat(const Ring& ring, Word* out, const Word* a) {
  return invert_by_chain(ring, out, a, Chain::kDgk);
}

Word invert_fermat_bp(const Ring& ring, Word* out, const Word* a) {
  return invert_by_chain(ring, out, a, Chain::kBp);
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
