#include "schemes/key_blocks.h"

#include <string_view>

#include "base/scratch.h"
#include "kernels/keccak/keccak.h"
#include "ring/random_element.h"

namespace gf2ring {

void draw_blocks(const Ring& ring, std::span<const BlockDraw> draws) {
  // A stream's input is the label, r, weight + 1, a zero byte, the index, a zero word and the seed.
  constexpr std::string_view kLabel = "gf2ring.random";
  constexpr size_t kFieldBytes = 33;
  const size_t n = ring.words();
  Scratch scratch;
  uint8_t fields[kMaxKeyBlocks][kFieldBytes] = {};
  keccak::Job jobs[kMaxKeyBlocks];
  size_t total = 0;
  for (const BlockDraw& draw : draws) {
    for (size_t i = 0; i < draw.count; ++i, ++total) {
      store_le<uint64_t>(fields[total], ring.r());
      store_le<uint64_t>(fields[total] + 8, draw.weight ? draw.weight + 1 : 0);
      store_le<uint64_t>(fields[total] + 17, i);
      Word* const stream = draw.weight ? scratch.words(draw.weight) : draw.out + i * n;
      jobs[total] = {keccak::kShake256,
                     {{reinterpret_cast<const uint8_t*>(kLabel.data()), kLabel.size()},
                      {fields[total], kFieldBytes},
                      draw.seed},
                     reinterpret_cast<uint8_t*>(stream),
                     (draw.weight ? draw.weight : n) * sizeof(Word)};
    }
  }
  keccak::run(keccak_kernels_for(ring.backend()), jobs, total);

  const keccak::Job* job = jobs;
  for (const BlockDraw& draw : draws) {
    for (Word* out = draw.out; out < draw.out + draw.count * n; out += n, ++job) {
      if (draw.weight) {
        sample_fixed_weight(ring, out, reinterpret_cast<const Word*>(job->out), draw.weight);
      } else {
        out[n - 1] &= ~Word{0} >> (n * kWordBits - ring.r());
      }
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
