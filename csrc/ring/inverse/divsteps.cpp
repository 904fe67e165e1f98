#include "ring/inverse/divsteps.h"

#include <algorithm>

#include "base/scratch.h"
#include "kernels/divsteps/divsteps.h"
#include "ring/ring.h"

namespace gf2ring {

Word invert_bernstein_yang(const Ring& ring, Word* out, const Word* a) {
  Scratch scratch;
  const Word* modulus = scratch.zeroed_words(ring.words());
  return divstep_kernels_for(ring.backend()).bezout(nullptr, out, modulus, a, ring.r());
}

double bernstein_yang_cost(Backend backend, size_t r) {
  return divstep_kernels_for(backend).cost(r);
}

Word coprime_to_modulus(const Ring& ring, const Word* a) {
  return invert_bernstein_yang(ring, nullptr, a);
}

void gcd_with_modulus(const Ring& ring, Word* out, const Word* elements, size_t count) {
  const size_t words = ring.words();
  Scratch scratch;
  Word* gcd = scratch.zeroed_words(words);
  Word* u = scratch.zeroed_words(words);
  Word* v = scratch.words(words);
  for (size_t i = 0; i < count; ++i) {
    const Word* element = elements + i * words;
    divstep_kernels_for(ring.backend()).bezout(i ? u : nullptr, v, gcd, element, ring.r());
    if (i) ring.mul(u, u, gcd);
    ring.mul(v, v, element);
    for (size_t j = 0; j < words; ++j) gcd[j] = u[j] ^ v[j];
  }
  std::copy_n(gcd, words, out);
}

}  // namespace gf2ring
