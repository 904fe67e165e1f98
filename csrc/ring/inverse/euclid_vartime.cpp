#include "ring/inverse/euclid_vartime.h"

#include "base/ct.h"
#include "base/interrupt.h"
#include "base/os_random.h"
#include "base/scratch.h"
#include "kernels/euclid/euclid_vartime.h"
#include "ring/ring.h"

namespace gf2ring {
namespace {

Word mask_of(bool unit) { return Word{0} - unit; }

// A uniform unit, by rejection. Only the verdicts on the draws are revealed.
void draw_unit(const Ring& ring, Word* out) {
  do {
    poll_interrupt();
    os_random(out, ring.words() * sizeof(Word));
    out[ring.words() - 1] &= top_word_mask(ring.r());
    // Every unit has odd weight, which saves half of the draws.
    Word parity = 0;
    for (size_t i = 0; i < ring.words(); ++i) parity ^= out[i];
    out[0] ^= ~ct::popcount(parity) & 1;
  } while (!ct::declassified(ring.is_unit(out)));
}

}  // namespace

Word invert_euclid_vartime(const Ring& ring, Word* out, const Word* a) {
  return mask_of(euclid_kernels_for(ring.backend()).euclid_vartime(out, a, ring.r()));
}

Word invert_brunner_vartime(const Ring& ring, Word* out, const Word* a) {
  return mask_of(euclid_kernels_for(ring.backend()).brunner_vartime(out, a, ring.r()));
}

Word invert_kobayashi_vartime(const Ring& ring, Word* out, const Word* a) {
  return mask_of(euclid_kernels_for(ring.backend()).kobayashi_vartime(out, a, ring.r()));
}

Word invert_blinded_vartime(const Ring& ring, Word* out, const Word* a) {
  const WipeScratch wipe;
  Scratch scratch;
  Word *blind = scratch.words(ring.words()), *product = scratch.words(ring.words());
  draw_unit(ring, blind);
  ring.mul(product, a, blind);
  // For a unit a, the product is a uniform unit whatever a is.
  ct::declassify(product, ring.words() * sizeof(Word));
  const Word unit = invert_kobayashi_vartime(ring, product, product);
  ring.mul(out, product, blind);
  return unit;
}

}  // namespace gf2ring
