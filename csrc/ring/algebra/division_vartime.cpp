// Write top(f, n) for the n highest coefficients of f, as a polynomial of degree n - 1. If the
// quotient of a by b has n coefficients, it is top(top(a, n) I_n, n), where I_n holds the first n
// coefficients of the series 1 / b in 1 / x. In characteristic 2, Newton's step for that series is
//
//   I_n = top(I_k^2 top(b, n), n), for any n <= 2 k.
#include "ring/algebra/division_vartime.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/interrupt.h"

namespace gf2ring {
namespace {

// A polynomial whose last word is not zero. Zero has no words.
using Polynomial = std::vector<Word>;

Polynomial trimmed(const Word* a, size_t words) {
  while (words > 0 && a[words - 1] == 0) --words;
  return Polynomial(a, a + words);
}

// The degree plus one.
size_t length(const Polynomial& a) {
  return a.empty() ? 0 : a.size() * kWordBits - std::countl_zero(a.back());
}

// For a nonzero a. If it has fewer than n coefficients, zeros follow them.
Polynomial top(const Polynomial& a, size_t n) {
  // Bit i of the result is bit i + offset of a, as read with `lead` zero words under it.
  const size_t lead = words_for(n), offset = lead * kWordBits + length(a) - n;
  const auto word = [&](size_t i) { return i >= lead && i - lead < a.size() ? a[i - lead] : 0; };
  const size_t first = offset / kWordBits, bits = offset % kWordBits;
  Polynomial out(words_for(n));
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = word(first + i) >> bits | word(first + i + 1) << 1 << (kWordBits - 1 - bits);
  }
  return out;
}

// For nonzero factors. The longer one is cut into pieces as long as the shorter.
Polynomial times(Backend backend, Polynomial a, Polynomial b) {
  constexpr size_t kShortestPiece = 8;
  if (a.size() < b.size()) a.swap(b);
  const size_t pieces = a.size() / larger(b.size(), smaller(a.size(), kShortestPiece));
  const size_t words = ceil_div(a.size(), pieces);
  a.resize(pieces * words);
  b.resize(words);
  const Product multiply(backend, words);
  Polynomial out((pieces + 1) * words), part(2 * words);
  for (size_t piece = 0; piece < pieces; ++piece) {
    multiply(part.data(), &a[piece * words], b.data());
    for (size_t i = 0; i < part.size(); ++i) out[piece * words + i] ^= part[i];
    poll_now_and_then(piece);
  }
  while (out.back() == 0) out.pop_back();
  return out;
}

// I_n, for n <= 64, by long division.
Polynomial short_reciprocal(const Polynomial& b, size_t n) {
  const Word divisor = top(b, kWordBits)[0];
  Word rest = Word{1} << (kWordBits - 1), series = 0;
  for (size_t i = 0; i < n; ++i) {
    const Word digit = rest >> (kWordBits - 1);
    series = series << 1 | digit;
    rest = (rest ^ digit * divisor) << 1;
  }
  return {series};
}

// I_n.
Polynomial reciprocal(Backend backend, const Polynomial& b, size_t n) {
  if (n <= kWordBits) return short_reciprocal(b, n);
  const Polynomial half = reciprocal(backend, b, ceil_div(n, 2));
  poll_interrupt();
  // Low zeros would not change the top of a product, so a short b is left as it is.
  return top(times(backend, times(backend, half, half), top(b, smaller(n, length(b)))), n);
}

void write(const Ring& ring, Word* out, const Polynomial& a) {
  std::fill(std::copy(a.begin(), a.end(), out), out + ring.words(), 0);
}

}  // namespace

void divide_vartime(const Ring& ring, Word* quotient, Word* remainder, const Word* a,
                    const Word* b) {
  const Backend backend = ring.backend();
  const Polynomial divisor = trimmed(b, ring.words());
  Polynomial rest = trimmed(a, ring.words()), whole;
  if (length(rest) >= length(divisor)) {
    const size_t n = length(rest) - length(divisor) + 1;
    whole = top(times(backend, top(rest, n), reciprocal(backend, divisor, n)), n);
    const Polynomial multiple = times(backend, whole, divisor);
    for (size_t i = 0; i < rest.size(); ++i) rest[i] ^= multiple[i];
  }
  write(ring, quotient, whole);
  write(ring, remainder, rest);
}

void divide_modulus_vartime(const Ring& ring, Word* out, const Word* divisor) {
  const Polynomial g = trimmed(divisor, ring.words());
  if (g.empty()) return write(ring, out, {1});
  if (length(g) == 1) return write(ring, out, {});
  // The term -1 of the dividend reaches only the remainder.
  write(ring, out, reciprocal(ring.backend(), g, ring.r() + 2 - length(g)));
}

}  // namespace gf2ring
