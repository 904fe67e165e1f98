#include "ring/random_element.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/sampler/sampler.h"

namespace gf2ring {
namespace {

constexpr size_t kPieceWords = 1 << 16;  // between two looks for Ctrl-C
static_assert(kPieceWords <= sampler::kMaxWords);

uint32_t candidate(Word draw, size_t i, size_t r) {
  const Word range = r - i;
  return static_cast<uint32_t>(
      i + (((draw >> 32) * range + ((draw & 0xffffffff) * range >> 32)) >> 32));
}

void sample_vartime(Word* out, size_t r, const Word* draws, size_t weight) {
  for (size_t i = weight; i-- > 0;) {
    size_t position = candidate(*draws++, i, r);
    if (out[position / kWordBits] >> position % kWordBits & 1) position = i;
    out[position / kWordBits] |= Word{1} << position % kWordBits;
  }
}

}  // namespace

void sample_fixed_weight(const Ring& ring, Word* out, const Word* draws, size_t weight) {
  std::fill_n(out, ring.words(), 0);
  if (weight > kMaxSecretWeight) return sample_vartime(out, ring.r(), draws, weight);
  const WipeScratch wipe;
  Scratch scratch;
  auto* positions = static_cast<uint32_t*>(scratch.bytes(weight * sizeof(uint32_t)));
  for (size_t i = weight; i-- > 0;) positions[i] = candidate(*draws++, i, ring.r());
  const sampler::Kernels& kernels = sampler_kernels_for(ring.backend());
  kernels.make_distinct(positions, weight);
  for (size_t done = 0; done < ring.words(); done += kPieceWords) {
    if (done > 0) poll_interrupt();
    kernels.add_support(out + done, smaller(kPieceWords, ring.words() - done), positions, weight,
                        static_cast<uint32_t>(done * kWordBits));
  }
}

}  // namespace gf2ring
