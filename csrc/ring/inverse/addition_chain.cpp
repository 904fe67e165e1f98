// Continued-fraction chains (Bergeron, Berstel and Brlek). For n = q k + rest, a chain that passes
// through `rest` to k, then a chain for q scaled by k, then one step that adds `rest`, reach n.
// Several k are tried at the top, and the dichotomic k (n's upper half) below.
#include "ring/inverse/addition_chain.h"

#include <bit>

namespace gf2ring {
namespace {

// Each calls add(addend) for the steps of its chain, with all values scaled by `unit`.
template <class Add>
void chain_through(uint32_t n, uint32_t k, uint32_t unit, Add& add);

template <class Add>
void chain_to(uint32_t n, uint32_t unit, Add& add) {
  if (std::has_single_bit(n) || n == 3) {
    for (uint32_t value = 1; 2 * value <= n; value *= 2) add(value * unit);
    if (n == 3) add(unit);
  } else {
    chain_through(n, n >> (std::bit_width(n) / 2), unit, add);
  }
}

template <class Add>
void chain_through(uint32_t n, uint32_t k, uint32_t unit, Add& add) {
  const uint32_t rest = n % k;
  if (rest > 1) {
    chain_through(k, rest, unit, add);
  } else {
    chain_to(k, unit, add);
  }
  chain_to(n / k, k * unit, add);
  if (rest) add(rest * unit);
}

template <class Add>
void binary_chain(uint32_t n, Add& add) {
  for (int bit = static_cast<int>(std::bit_width(n)) - 2; bit >= 0; --bit) {
    add(n >> (bit + 1));
    if (n >> bit & 1) add(1);
  }
}

struct Strategy {
  uint32_t k;  // 0 for the binary chain
  size_t length;
};

Strategy best_strategy(uint32_t n) {
  Strategy best{0, static_cast<size_t>(std::bit_width(n) + std::popcount(n) - 2)};
  if (std::popcount(n) <= 3) return best;  // known to be shortest
  const auto consider = [&](uint32_t k) {
    size_t length = 0;
    auto count = [&](uint32_t) { ++length; };
    chain_through(n, k, 1, count);
    if (length < best.length) best = {k, length};
  };
  for (uint32_t k = n / 2; k > 1; k /= 2) consider(k);
  for (uint32_t k = 3; k < 64 && k < n; k += 2) consider(k);
  return best;
}

}  // namespace

std::vector<uint32_t> addition_chain(uint32_t n) {
  std::vector<uint32_t> addends;
  auto add = [&](uint32_t addend) { addends.push_back(addend); };
  if (const uint32_t k = best_strategy(n).k) {
    chain_through(n, k, 1, add);
  } else {
    binary_chain(n, add);
  }
  return addends;
}

size_t addition_chain_length(uint32_t n) { return best_strategy(n).length; }

}  // namespace gf2ring
