// Population counts take quadratic time, so large r go through a number-theoretic transform. It is
// exact: no count reaches the prime, whose roots of unity of order 2^23 cover the largest r.
#include "ring/correlation.h"

#include <algorithm>
#include <bit>

#include "base/ct.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/linear/linear.h"
#include "ring/modular.h"

namespace gf2ring {
namespace {

constexpr uint32_t kPrime = 119 << 23 | 1, kGenerator = 3;

// From [0, 2p) to [0, p).
uint32_t reduce(uint32_t x) { return x - kPrime + (kPrime & ct::sign_mask(x - kPrime)); }

// a b / 2^32. Here -1/p = p - 2 modulo 2^32.
uint32_t multiply(uint32_t a, uint32_t b) {
  const uint64_t product = uint64_t{a} * b;
  const uint32_t multiple = static_cast<uint32_t>(product) * (kPrime - 2);
  return reduce(static_cast<uint32_t>((product + uint64_t{multiple} * kPrime) >> 32));
}

// A public value times 2^32.
uint32_t scaled(uint64_t x) { return static_cast<uint32_t>((x << 32) % kPrime); }

// The powers of a root of unity of order n, in bit-reversed order of the exponents below n / 2.
void fill_roots(uint32_t* roots, size_t n, size_t generator) {
  roots[0] = scaled(1);
  for (size_t have = 1; have < n / 2; have *= 2) {
    const uint32_t root = scaled(power_mod(generator, (kPrime - 1) / (4 * have), kPrime));
    for (size_t i = 0; i < have; ++i) roots[have + i] = multiply(roots[i], root);
  }
}

template <class Butterfly>
void stage(uint32_t* f, size_t n, size_t half, const uint32_t* roots, Butterfly butterfly) {
  for (uint32_t* block = f; block != f + n; block += 2 * half, ++roots) {
    for (size_t i = 0; i < half; ++i) butterfly(block[i], block[half + i], *roots);
  }
  poll_interrupt();
}

void transform(uint32_t* f, size_t n, const uint32_t* roots) {
  for (size_t half = n / 2; half; half /= 2) {
    stage(f, n, half, roots, [](uint32_t& x, uint32_t& y, uint32_t root) {
      const uint32_t turned = multiply(y, root);
      y = reduce(x + kPrime - turned);
      x = reduce(x + turned);
    });
  }
}

// n times the inverse, given the inverse roots.
void transform_back(uint32_t* f, size_t n, const uint32_t* roots) {
  for (size_t half = 1; half < n; half *= 2) {
    stage(f, n, half, roots, [](uint32_t& x, uint32_t& y, uint32_t root) {
      const uint32_t difference = x + kPrime - y;
      x = reduce(x + y);
      y = multiply(difference, root);
    });
  }
}

void correlate_by_transform(int64_t* out, const Word* a, const Word* b, size_t r) {
  const size_t n = std::bit_ceil(2 * r);
  Scratch scratch;
  auto* f = reinterpret_cast<uint32_t*>(scratch.zeroed_words(n));
  auto* roots = reinterpret_cast<uint32_t*>(scratch.words(n / 4));
  uint32_t* g = f + n;
  for (size_t i = 0; i < r; ++i) {
    f[r - i] = a[i / kWordBits] >> i % kWordBits & 1;
    g[i] = b[i / kWordBits] >> i % kWordBits & 1;
  }
  fill_roots(roots, n, kGenerator);
  transform(f, n, roots);
  transform(g, n, roots);
  const uint32_t scale = scaled(scaled(inverse_mod(n, kPrime)));
  for (size_t i = 0; i < n; ++i) f[i] = multiply(multiply(f[i], g[i]), scale);
  fill_roots(roots, n, inverse_mod(kGenerator, kPrime));
  transform_back(f, n, roots);
  for (size_t j = 0; j < r; ++j) out[j] = int64_t{f[j]} + f[j + r];
}

double counting_cost(const Ring& ring) {
  return ring.r() * (2 + ring.words() * linear_kernels_for(ring.backend()).correlate_cost);
}

double transform_cost(const Ring& ring) {
  const size_t n = std::bit_ceil(2 * ring.r());
  return 5e3 + 5.0 * n * bit_length(n);
}

}  // namespace

void correlate(const Ring& ring, int64_t* out, const Word* a, const Word* b) {
  if (transform_cost(ring) < counting_cost(ring)) {
    correlate_by_transform(out, a, b, ring.r());
  } else {
    linear_kernels_for(ring.backend()).correlate(out, a, b, ring.r());
  }
}

double correlate_cost(const Ring& ring) {
  return std::min(counting_cost(ring), transform_cost(ring));
}

}  // namespace gf2ring
