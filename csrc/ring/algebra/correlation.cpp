// Population counts take quadratic time, so larger r go through a number-theoretic transform: on
// 16-bit numbers as far as those reach, and then on 32-bit ones.
#include "ring/algebra/correlation.h"

#include <algorithm>

#include "base/ct.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/counters/correlation.h"
#include "kernels/counters/counters.h"
#include "ring/support.h"

namespace gf2ring {
namespace {

void correlate_by_long_convolution(const Ring& ring, int64_t* out, const Word* a, const Word* b) {
  Scratch scratch;
  Word* const mirrored = scratch.words(ring.words());
  ring.conjugate(mirrored, a);
  long_correlation_kernels_for(ring.backend()).convolve(out, mirrored, b, ring.r());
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
  const size_t r = ring.r();
  const CorrelationMethod counting{r * (2 + ring.words() * kernels.word_cost),
                                   correlate_by_counting};
  const CorrelationMethod transforming =
      r <= kMaxConvolutionR
          ? CorrelationMethod{500 + ring.mul_cost() + convolution_terms(r) * kernels.term_cost,
                              correlate_by_convolution}
          : CorrelationMethod{long_correlation_kernels_for(ring.backend()).cost(r),
                              correlate_by_long_convolution};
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
