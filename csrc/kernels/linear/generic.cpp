#include "kernels/linear/linear.h"

#include "base/interrupt.h"
#include "kernels/common/bit_moves.h"
#include "kernels/common/periodic.h"

namespace gf2ring::GF2RING_ISA {
namespace {

void fold(Word* out, const Word* product, size_t r) {
  fill_element(out, r, [=](size_t i) { return load(product + i) ^ load_bits(product + i, r); });
}

// With a = low + x^h high and h = ceil(r / 2), the square is low(x^2) + x^(2h - r) high(x^2).
void square(Word* out, const Word* a, size_t r, size_t k) {
  const size_t words = words_for(r), pairs = ceil_div(words, 2 * kVecWords), h = ceil_div(r, 2);
  const size_t length = 2 * pairs + 2;
  Scratch scratch;
  Vec* from = vectors(scratch, length);
  Vec* to = vectors(scratch, length);
  copy_padded(from, length, a, words);
  to[length - 2] = to[length - 1] = zero();
  for (size_t done = 1; done <= k; ++done) {
    for (size_t i = 0; i < pairs; ++i) {
      const Wide upper = wide_square(load_bits(as_words(from + i), h));
      const Wide sum =
          wide_square(from[i]) ^ Wide { shl(upper.even, r & 1), shl(upper.odd, r & 1) };
      Vec first = low(sum), second = high(sum);
      zip(first, second);
      to[2 * i] = first;
      to[2 * i + 1] = second;
    }
    Word* result = as_words(to);
    result[words - 1] &= top_word_mask(r);
    store(result + words, zero());
    store(result + words + kVecWords, zero());
    to = from;
    from = reinterpret_cast<Vec*>(result);
    if (done % 256 == 0) poll_interrupt();
  }
  fill_words(out, words, [=](size_t i) { return from[i / kVecWords]; });
}

void shift(Word* out, const Word* a, size_t r, size_t k) {
  Scratch scratch;
  const Word* twice = repeated(scratch, a, r, 2 * r);
  fill_element(out, r, [=](size_t i) { return load_bits(twice + i, r - k); });
}

// Bit j of the result is bit r - j of the repeated element.
void conjugate(Word* out, const Word* a, size_t r) {
  Scratch scratch;
  const Word* window = repeated(scratch, a, r, r + 1) - kVecWords;
  fill_element(out, r,
               [=](size_t i) { return reverse_bits(load_bits(window, r + 1 - i * kWordBits)); });
}

}  // namespace

const LinearKernels linear_kernels = {
    fold,
    square,
    shift,
    conjugate,
    (kVecWords == 1 ? 40 * kOpCost : kWideMulCost + 6 * kOpCost) / kVecWords,
};

}  // namespace gf2ring::GF2RING_ISA
