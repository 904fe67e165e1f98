#include "ring/algebra/batch.h"

#include <algorithm>
#include <cstring>

#include "base/ct.h"
#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "kernels/linear/linear.h"
#include "kernels/short_ring/short_ring.h"
#include "kernels/strings/strings.h"
#include "ring/algebra/correlation.h"
#include "ring/algebra/division_vartime.h"
#include "ring/ksquare/substitution.h"
#include "ring/modular.h"

namespace gf2ring::batch {
namespace {

const ShortRingKernels& short_kernels(const Ring& ring) {
  return short_ring_kernels_for(ring.backend());
}

// Calls apply(at) with the offset of each element, in words.
template <class Apply>
void one_by_one(const Ring& ring, size_t count, Apply apply) {
  for (size_t i = 0; i < count; ++i) apply(i * ring.words());
}

// Moving single bits is quicker than a permutation of each element, given this many elements.
bool share_permutations(const Ring& ring, size_t count) {
  return count >= 16 && share_vectors(ring, count);
}

// A copy of a constant length needs no call.
template <size_t kWords>
void gather_words(Word* out, const char* first, ptrdiff_t stride, size_t count,
                  size_t words = kWords) {
  for (size_t i = 0; i < count; ++i, first += stride, out += words) {
    std::memcpy(out, first, kWords * sizeof(Word));
    std::memcpy(out + words - kWords, first + (words - kWords) * sizeof(Word),
                kWords * sizeof(Word));
  }
}

}  // namespace

bool share_vectors(const Ring& ring, size_t count) {
  return ring.words() <= 2 || (count >= 4 && ring.words() <= short_kernels(ring).max_words);
}

bool share_products(const Ring& ring, size_t count) {
  return ring.mul_method() == 0 && ring.backend() != Backend::m4_ref && share_vectors(ring, count);
}

void mul(const Ring& ring, Word* out, const Word* a, const Word* b, size_t count) {
  if (share_products(ring, count)) return short_kernels(ring).mul(out, a, b, count, ring.r());
  one_by_one(ring, count, [&](size_t at) { ring.mul(out + at, a + at, b + at); });
}

void square(const Ring& ring, Word* out, const Word* a, size_t count, size_t k) {
  if (share_vectors(ring, count)) return short_kernels(ring).square(out, a, count, ring.r(), k);
  const auto square_one = linear_kernels_for(ring.backend()).square;
  one_by_one(ring, count, [&](size_t at) { square_one(out + at, a + at, ring.r(), k); });
}

void shift(const Ring& ring, Word* out, const Word* a, size_t count, size_t k) {
  if (share_vectors(ring, count)) return short_kernels(ring).shift(out, a, count, ring.r(), k);
  one_by_one(ring, count, [&](size_t at) { ring.shift(out + at, a + at, k); });
}

void conjugate(const Ring& ring, Word* out, const Word* a, size_t count) {
  if (share_vectors(ring, count)) return short_kernels(ring).conjugate(out, a, count, ring.r());
  one_by_one(ring, count, [&](size_t at) { ring.conjugate(out + at, a + at); });
}

void ksquare(const Ring& ring, Word* out, const Word* a, size_t count, size_t k) {
  if (ring.ksquare_method() != 0 || !share_permutations(ring, count)) {
    return one_by_one(ring, count, [&](size_t at) { ring.ksquare(out + at, a + at, k); });
  }
  if (k <= 8) return square(ring, out, a, count, k);
  substitute(ring, out, a, count, power_mod(2, k, ring.r()));
}

void substitute(const Ring& ring, Word* out, const Word* a, size_t count, size_t k) {
  if (share_permutations(ring, count)) {
    return short_kernels(ring).substitute(out, a, count, ring.r(), k);
  }
  const Substitution substitution(ring, k);
  one_by_one(ring, count, [&](size_t at) { substitution(out + at, a + at); });
}

// Montgomery's trick as a tree, so that each level is a batch: 1/a = b/(ab) and 1/b = a/(ab). With
// an odd count, the middle element has no partner.
Word invert(const Ring& ring, Word* out, const Word* a, size_t count) {
  const size_t n = ring.words(), pairs = count / 2, rest = count - pairs;
  if (pairs < 2 || !share_products(ring, pairs)) return ring.invert_many(out, a, count);
  const Word* const b = a + rest * n;
  Scratch scratch;
  Word* const products = scratch.words(rest * n);
  mul(ring, products, a, b, pairs);
  std::copy(a + pairs * n, b, products + pairs * n);
  const Word all_units = invert(ring, out, products, rest);
  mul(ring, out + rest * n, out, a, pairs);
  mul(ring, out, out, b, pairs);
  return all_units;
}

void weight(const Ring& ring, int64_t* out, const Word* a, size_t count) {
  if (share_vectors(ring, count)) {
    return short_kernels(ring).weight(reinterpret_cast<Word*>(out), a, count, ring.r());
  }
  const auto weight_of = counter_kernels_for(ring.backend()).weight;
  one_by_one(ring, count, [&](size_t at) { *out++ = weight_of(a + at, ring.words()); });
}

void degree(const Ring& ring, int64_t* out, const Word* a, size_t count) {
  if (share_vectors(ring, count)) {
    return short_kernels(ring).degree(reinterpret_cast<Word*>(out), a, count, ring.r());
  }
  const auto degree_of = string_kernels_for(ring.backend()).degree;
  one_by_one(ring, count, [&](size_t at) { *out++ = degree_of(a + at, ring.words()); });
}

void equal(const Ring& ring, bool* out, const Word* a, const Word* b, size_t count) {
  const size_t n = ring.words();
  if (count == 1) {
    Word difference = 0;
    for (size_t i = 0; i < n; ++i) difference |= a[i] ^ b[i];
    *out = ct::zero_mask(difference) & 1;
    return;
  }
  Scratch scratch;
  Word* const differences = scratch.words(count * n);
  int64_t* const weights = scratch.array<int64_t>(count);
  string_kernels_for(ring.backend()).add(differences, a, b, count * n);
  weight(ring, weights, differences, count);
  for (size_t i = 0; i < count; ++i) out[i] = (static_cast<uint32_t>(weights[i]) - 1) >> 31;
}

bool share_correlations(const Ring& ring, size_t count) {
  return count >= 4 && share_vectors(ring, count);
}

void correlate(const Ring& ring, int64_t* out, const Word* a, const Word* b, size_t count) {
  const size_t r = ring.r();
  if (r > UINT8_MAX || !share_correlations(ring, count)) {
    return one_by_one(ring, count, [&](size_t at) {
      gf2ring::correlate(ring, out, a + at, b + at);
      out += r;
    });
  }
  Scratch scratch;
  uint8_t* const sums = scratch.array<uint8_t>(count * r);
  short_kernels(ring).correlate(sums, a, b, count, r);
  std::copy_n(sums, count * r, out);
}

void divide_vartime(const Ring& ring, Word* quotients, Word* remainders, const Word* a,
                    const Word* b, size_t count) {
  if (count >= 4 && share_vectors(ring, count)) {
    return short_kernels(ring).divide(quotients, remainders, a, b, count, ring.r());
  }
  one_by_one(ring, count, [&](size_t at) {
    gf2ring::divide_vartime(ring, quotients + at, remainders + at, a + at, b + at);
  });
}

void divide_modulus_vartime(const Ring& ring, Word* out, const Word* divisors, size_t count) {
  if (count >= 4 && ring.words() <= 2) {
    return short_kernels(ring).divide(out, nullptr, nullptr, divisors, count, ring.r());
  }
  one_by_one(ring, count,
             [&](size_t at) { gf2ring::divide_modulus_vartime(ring, out + at, divisors + at); });
}

void gather(size_t words, Word* out, const char* first, ptrdiff_t stride, size_t count) {
  if (words == 1) return gather_words<1>(out, first, stride, count);
  if (words == 2) return gather_words<2>(out, first, stride, count);
  if (words <= 4) return gather_words<2>(out, first, stride, count, words);
  if (words <= 8) return gather_words<4>(out, first, stride, count, words);
  for (size_t i = 0; i < count; ++i, first += stride) {
    std::memcpy(out + i * words, first, words * sizeof(Word));
  }
}

}  // namespace gf2ring::batch
