#include "ring/modular.h"

#include <utility>

namespace gf2ring {
namespace {

template <class Visit>
void for_prime_factors(uint32_t n, Visit visit) {
  for (uint32_t p = 2; p * p <= n; p += p == 2 ? 1 : 2) {
    if (n % p != 0) continue;
    visit(p);
    while (n % p == 0) n /= p;
  }
  if (n > 1) visit(n);
}

}  // namespace

size_t power_mod(size_t base, size_t exponent, size_t modulus) {
  uint64_t result = 1 % modulus;
  for (uint64_t square = base % modulus; exponent; exponent /= 2) {
    if (exponent & 1) result = result * square % modulus;
    square = square * square % modulus;
  }
  return static_cast<size_t>(result);
}

size_t inverse_mod(size_t value, size_t modulus) {
  const auto m = static_cast<int64_t>(modulus);
  int64_t a = static_cast<int64_t>(value), b = m, u = 1, v = 0;
  while (b != 0) {
    u = std::exchange(v, u - a / b * v);
    a = std::exchange(b, a % b);
  }
  return static_cast<size_t>((u % m + m) % m);
}

size_t order_of_two(size_t r) {
  while (r % 2 == 0) r /= 2;
  auto totient = static_cast<uint32_t>(r);
  for_prime_factors(totient, [&](uint32_t p) { totient -= totient / p; });
  size_t order = totient;
  for_prime_factors(totient, [&](uint32_t p) {
    while (order % p == 0 && power_mod(2, order / p, r) == 1) order /= p;
  });
  return order;
}

}  // namespace gf2ring
