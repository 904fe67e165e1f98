#include "kernels/product/m4_ref.h"

#include "base/scratch.h"
#include "m4_ref/fafft.h"

namespace gf2ring::m4_ref {
namespace {

Word32* take(Scratch& scratch, size_t words) {
  return static_cast<Word32*>(scratch.bytes(words * sizeof(Word32)));
}

}  // namespace

const size_t kMaxProductWords = Transform::kMaxFactorWords / 2;

void multiply(Word* out, const Word* a, const Word* b, size_t words) {
  const Transform fft(2 * words);
  Scratch scratch;
  Word32* const plain = take(scratch, fft.size());
  const auto spectrum_of = [&](const Word* factor) {
    Word32* const spectrum = take(scratch, fft.size());
    memcpy(plain, factor, words * sizeof(Word));
    fft.forward(spectrum, plain);
    return spectrum;
  };
  Word32* const product = spectrum_of(a);
  fft.multiply(product, spectrum_of(b));
  fft.backward(plain, product);
  memcpy(out, plain, 2 * words * sizeof(Word));
}

}  // namespace gf2ring::m4_ref
