#include "ring/algebra/divisors.h"

#include <algorithm>

#include "base/cache.h"
#include "base/ct.h"
#include "base/scratch.h"
#include "kernels/linear/linear.h"
#include "kernels/short_ring/short_ring.h"
#include "ring/algebra/batch.h"
#include "ring/inverse/divsteps.h"
#include "ring/inverse/inverse_methods.h"

namespace gf2ring {
namespace {

// Then the factors of x^r - 1 are x + 1 and the element of all ones, and a weight says which of
// them divide an element.
bool two_is_primitive(const Ring& ring) { return ring.r() % 2 && ring.order() == ring.r() - 1; }

Word has_even(Word weight) { return ~ct::bit_mask(weight); }
Word has_none_or_all(Word weight, size_t r) {
  return ct::zero_mask(weight) | ct::equal_mask<Word>(weight, r);
}

void weigh(const Ring& ring, Word* weights, const Word* a, size_t count) {
  batch::weight(ring, reinterpret_cast<int64_t*>(weights), a, count);
}

void gcds_by_weight(const Ring& ring, Word* out, const Word* rows, size_t operands, size_t count) {
  const size_t n = ring.words();
  Scratch scratch;
  Word* weights = scratch.words(operands * count);
  weigh(ring, weights, rows, operands * count);
  for (; count > 0; --count, out += n) {
    Word linear = ~Word{0}, cyclotomic = ~Word{0};
    for (size_t j = 0; j < operands; ++j, ++weights) {
      linear &= has_even(*weights);
      cyclotomic &= has_none_or_all(*weights, ring.r());
    }
    std::fill_n(out, n, cyclotomic & ~linear);
    out[n - 1] &= top_word_mask(ring.r());
    out[0] |= ~cyclotomic & (1 | (linear & 2));
  }
}

// With r = 2^v m, x^r - 1 is a power of x^m - 1, and has the same irreducible factors.
void are_units_of_odd_part(const Ring& ring, Word* masks, const Word* a, size_t count) {
  const size_t r = ring.r(), m = r / (r & (0 - r)), words = words_for(m);
  Scratch scratch;
  Word* const folded = scratch.words(count * words);
  for (size_t i = 0; i < count; ++i) {
    fold_to_divisor(ring.backend(), folded + i * words, m, a + i * ring.words(), r);
  }
  if (m == 1) {
    for (size_t i = 0; i < count; ++i) masks[i] = ct::bit_mask(folded[i]);
    return;
  }
  are_units(*smaller_ring(ring.backend(), m), masks, folded, count);
}

}  // namespace

void are_units(const Ring& ring, Word* masks, const Word* a, size_t count) {
  const size_t r = ring.r(), n = ring.words();
  if (two_is_primitive(ring)) {
    weigh(ring, masks, a, count);
    for (size_t i = 0; i < count; ++i)
      masks[i] = ~(has_even(masks[i]) | has_none_or_all(masks[i], r));
  } else if (batch::share_vectors(ring, count)) {
    Scratch scratch;
    Word* const divisors = scratch.words(count * n);
    gcds(ring, divisors, a, 1, count);
    weigh(ring, masks, divisors, count);  // 1 is the only divisor with one term
    for (size_t i = 0; i < count; ++i) masks[i] = ct::equal_mask<Word>(masks[i], 1);
  } else if (r % 2 == 0) {
    are_units_of_odd_part(ring, masks, a, count);
  } else {
    // The fastest inverse decides it. Divsteps do so without building the inverse.
    const bool by_divsteps = ring.fastest_inverse().invert == invert_bernstein_yang;
    Scratch scratch;
    Word* const inverse = scratch.words(n);
    for (size_t i = 0; i < count; ++i, a += n) {
      masks[i] = by_divsteps ? coprime_to_modulus(ring, a) : ring.invert(inverse, a);
    }
  }
}

void gcds(const Ring& ring, Word* out, const Word* rows, size_t operands, size_t count) {
  const size_t n = ring.words();
  if (two_is_primitive(ring)) return gcds_by_weight(ring, out, rows, operands, count);
  if (!batch::share_vectors(ring, count)) {
    for (size_t i = 0; i < count; ++i) {
      gcd_with_modulus(ring, out + i * n, rows + i * operands * n, operands);
    }
    return;
  }
  Scratch scratch;
  Word* const column = scratch.words(count * n);
  std::fill_n(out, count * n, 0);
  for (size_t j = 0; j < operands; ++j) {
    batch::gather(n, column, reinterpret_cast<const char*>(rows + j * n),
                  operands * n * sizeof(Word), count);
    short_ring_kernels_for(ring.backend()).gcd(out, out, column, count, ring.r());
  }
}

double divisor_cost(const Ring& ring) {
  if (two_is_primitive(ring)) return 2 + 0.2 * ring.words();
  return batch::share_vectors(ring, kMaxVecWords) ? 0.2 * ring.r() * ring.words()
                                                  : 80 * ring.mul_cost();
}

std::shared_ptr<const Ring> smaller_ring(Backend backend, size_t m) {
  struct Kept : Ring {
    using Ring::Ring;
    size_t bytes() const { return 0; }
  };
  return cached<Kept>({static_cast<size_t>(backend), m}, [=] { return Kept(m, backend); });
}

// Each round reduces modulo x^h - 1, for the least multiple h of m that is half the length or more.
void fold_to_divisor(Backend backend, Word* out, size_t m, const Word* a, size_t r) {
  Scratch scratch;
  const size_t room = words_for(r + m) + 1 + kFoldSlack;
  Word *from = scratch.words(room), *to = scratch.words(room);
  std::copy_n(a, words_for(r), from);
  for (size_t length = r; length > m; std::swap(from, to)) {
    const size_t half = round_up(ceil_div(length, 2), m);
    std::fill(from + words_for(length), from + 2 * words_for(half) + kFoldSlack, 0);
    linear_kernels_for(backend).fold(to, from, half);
    length = half;
  }
  std::copy_n(from, words_for(m), out);
}

}  // namespace gf2ring
