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
  const auto exponent = static_cast<uint32_t>(ring.order() - 1);
  ChainStep steps[64];
  size_t count = 0;
  uint32_t power = 0, result = 0;  // the registers of u(k) and of u(gathered)
  for (uint32_t k = 1; k <= exponent; k *= 2) {
    if (k > 1) {
      const uint32_t next = result == 1 ? 2 : 1;
      steps[count++] = {next, power, power, k / 2};
      power = next;
    }
    if (!(exponent & k)) continue;
    const uint32_t gathered = exponent & (k - 1), next = result ? result : 2;
    if (gathered) {
      steps[count++] = chain == Chain::kDgk ? ChainStep{next, result, power, gathered}
                                            : ChainStep{next, power, result, k};
    }
    result = gathered ? next : power;
  }
  return invert_by_steps(ring, out, a, {steps, count});
}

}  // namespace

Word invert_by_steps(const Ring& ring, Word* out, const Word* a, std::span<const ChainStep> steps) {
  size_t last = 0;
  for (const ChainStep& step : steps)
    last = std::max<size_t>({last, step.total, step.low, step.high});
  const size_t stride = round_up(ring.words(), kMaxVecWords);
  Scratch scratch;
  Word *const registers = scratch.words((last + 1) * stride), *const moved = scratch.words(stride);
  std::copy_n(a, ring.words(), registers);
  Word* result = registers;
  for (const ChainStep& step : steps) {
    ring.ksquare(moved, registers + step.high * stride, step.k);
    result = registers + step.total * stride;
    ring.mul(result, registers + step.low * stride, moved);
    poll_interrupt();
  }
  ring.square(result, result);
  const Word unit = ring.is_inverse(a, result);
  std::copy_n(result, ring.words(), out);
  return unit;
}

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
