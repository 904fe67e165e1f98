#include "schemes/key_blocks.h"

#include <string_view>

#include "base/scratch.h"
#include "kernels/keccak/keccak.h"
#include "ring/random_element.h"

namespace gf2ring {

void draw_blocks(const Ring& ring, Word* out, size_t count, std::optional<size_t> weight,
                 Bytes seed) {
  // A stream's input is the label, r, weight + 1, a zero byte, the index, a zero word and the seed.
  constexpr std::string_view kLabel = "gf2ring.random";
  constexpr size_t kFieldBytes = 33;
  const size_t n = ring.words(), draws = weight.value_or(n);
  Scratch scratch;
  Word* const drawn = weight ? scratch.words(count * draws) : out;
  uint8_t fields[kMaxKeyBlocks][kFieldBytes] = {};
  keccak::Job jobs[kMaxKeyBlocks];
  for (size_t i = 0; i < count; ++i) {
    store_le<uint64_t>(fields[i], ring.r());
    store_le<uint64_t>(fields[i] + 8, weight ? *weight + 1 : 0);
    store_le<uint64_t>(fields[i] + 17, i);
    jobs[i] = {keccak::kShake256,
               {{reinterpret_cast<const uint8_t*>(kLabel.data()), kLabel.size()},
                {fields[i], kFieldBytes},
                seed},
               reinterpret_cast<uint8_t*>(drawn + i * draws),
               draws * sizeof(Word)};
  }
  keccak::run(keccak_kernels_for(ring.backend()), jobs, count);
  for (size_t i = 0; i < count; ++i, out += n) {
    if (weight) {
      sample_fixed_weight(ring, out, drawn + i * draws, draws);
    } else {
      out[n - 1] &= ~Word{0} >> (n * kWordBits - ring.r());
    }
  }
}

void divide_blocks(const Ring& ring, Word* out, const Word* blocks, size_t count, size_t divisor) {
  const size_t n = ring.words();
  Scratch scratch;
  Word* const inverse = scratch.words(n);
  ring.invert(inverse, blocks + divisor * n);
  for (size_t i = 0; i < count; ++i) {
    if (i != divisor) ring.mul(out + (i - (i > divisor)) * n, blocks + i * n, inverse);
  }
}

}  // namespace gf2ring
