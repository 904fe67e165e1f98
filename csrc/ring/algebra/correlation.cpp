// Population counts take quadratic time, so larger r go through a number-theoretic transform: the
// backend's on 16 bits as far as that reaches, and then the one here. It is exact: no count reaches
// its prime, whose roots of unity of order 2^23 cover the largest r.
#include "ring/algebra/correlation.h"

#include <algorithm>
#include <bit>

#include "base/ct.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/counters/correlation.h"
#include "kernels/counters/counters.h"
#include "ring/modular.h"
#include "ring/support.h"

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

void correlate_by_transform(const Ring& ring, int64_t* out, const Word* a, const Word* b) {
  const size_t r = ring.r(), n = std::bit_ceil(2 * r);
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

void correlate_by_counting(const Ring& ring, int64_t* out, const Word* a, const Word* b) {
  correlation_kernels_for(ring.backend()).correlate(out, a, b, ring.r());
}

void correlate_by_convolution(const Ring& ring, int64_t* out, const Word* a, const Word* b) {
  const size_t words = ring.words();
  Scratch scratch;
  Word* const mirrored = scratch.zeroed_words(words);
  Word* const padded = scratch.zeroed_words(words);
  Word* const product = scratch.zeroed_words(words);
  ring.conjugate(mirrored, a);
  std::copy_n(b, words, padded);
  ring.mul(product, mirrored, padded);
  const auto weight = counter_kernels_for(ring.backend()).weight;
  const Word excess = weight(a, words) + weight(b, words) - ring.r();
  const auto least = static_cast<uint32_t>(excess & ~ct::sign_mask(excess));
  correlation_kernels_for(ring.backend()).convolve(out, mirrored, padded, product, ring.r(), least);
}

struct CorrelationMethod {
  double cost;
  void (*run)(const Ring& ring, int64_t* out, const Word* a, const Word* b);
};

CorrelationMethod fastest_correlation(const Ring& ring) {
  const CorrelationKernels& kernels = correlation_kernels_for(ring.backend());
  const size_t r = ring.r(), n = std::bit_ceil(2 * r);
  const CorrelationMethod counting{r * (2 + ring.words() * kernels.word_cost),
                                   correlate_by_counting};
  const CorrelationMethod transforming =
      r <= kMaxConvolutionR
          ? CorrelationMethod{500 + ring.mul_cost() + convolution_terms(r) * kernels.term_cost,
                              correlate_by_convolution}
          : CorrelationMethod{5e3 + 5.0 * n * bit_length(n), correlate_by_transform};
  return transforming.cost < counting.cost ? transforming : counting;
}

}  // namespace

void correlate(const Ring& ring, int64_t* out, const Word* a, const Word* b) {
  fastest_correlation(ring).run(ring, out, a, b);
}

double correlate_cost(const Ring& ring) { return fastest_correlation(ring).cost; }

// A sparse element has few pairs to count. A dense one is correlated with itself.
void distance_spectrum_vartime(const Ring& ring, int64_t* out, const Word* a) {
  const size_t r = ring.r(), weight = counter_kernels_for(ring.backend()).weight(a, ring.words());
  Scratch scratch;
  if (0.5 * weight * weight > correlate_cost(ring)) {
    int64_t* const ordered_pairs = scratch.array<int64_t>(r);
    correlate(ring, ordered_pairs, a, a);
    std::copy_n(ordered_pairs, r / 2 + 1, out);
    out[0] = 0;
    if (r % 2 == 0) out[r / 2] /= 2;
    return;
  }
  int64_t* const ones = scratch.array<int64_t>(weight);
  list_support_vartime(ones, weight, a, ring.words());
  std::fill_n(out, r / 2 + 1, 0);
  const auto half = static_cast<int64_t>(r / 2);
  for (size_t i = 0, far = 0; i < weight; ++i) {
    const int64_t here = ones[i], around = here + static_cast<int64_t>(r);
    while (far < weight && ones[far] - here <= half) ++far;
    for (size_t j = i + 1; j < far; ++j) ++out[ones[j] - here];
    for (size_t j = far; j < weight; ++j) ++out[around - ones[j]];
    poll_now_and_then(i);
  }
}

}  // namespace gf2ring
