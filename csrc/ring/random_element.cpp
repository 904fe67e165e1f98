#include "ring/random_element.h"

#include <algorithm>
#include <numeric>

#include "base/bytes.h"
#include "base/ct.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/keccak/keccak.h"
#include "kernels/sampler/sampler.h"
#include "ring/algebra/divisors.h"

namespace gf2ring {
namespace {

constexpr size_t kDrawnWords = 1 << 16;  // between two looks for Ctrl-C
static_assert(kDrawnWords <= sampler::kMaxWords);

uint32_t candidate(Word draw, size_t i, size_t r) {
  const Word range = r - i;
  return static_cast<uint32_t>(
      i + (((draw >> 32) * range + ((draw & 0xffffffff) * range >> 32)) >> 32));
}

// The sampler's steps for i from `end` - 1 down to `begin`.
void sample_vartime(Word* out, size_t r, const Word* draws, size_t begin, size_t end) {
  for (size_t i = end; i-- > begin;) {
    size_t position = candidate(*draws++, i, r);
    if (out[position / kWordBits] >> position % kWordBits & 1) position = i;
    out[position / kWordBits] |= Word{1} << position % kWordBits;
  }
}

// Visiting every word at each step is quickest where there are few.
constexpr size_t kFewWords = 4;
void sample_few_words(Word* out, size_t r, const Word* draws, size_t weight) {
  for (size_t i = weight; i-- > 0;) {
    const Word position = candidate(*draws++, i, r), bit = Word{1} << position % kWordBits;
    Word taken = 0;
    for (size_t j = 0; j < words_for(r); ++j) {
      const Word here = bit & ct::equal_mask<Word>(position / kWordBits, j);
      taken |= out[j] & here;
      out[j] |= here;
    }
    out[i / kWordBits] |= ct::nonzero_mask(taken) & Word{1} << i % kWordBits;
  }
}

// Draws elements from their SHAKE256 streams, several side by side.
class Drawer {
 public:
  Drawer(const Ring& ring, const RandomRequest& request)
      : ring_(ring), request_(request), length_(request.weight.value_or(ring.words())) {
    for (uint8_t* head : heads_) {
      std::copy_n("gf2ring.random", 14, head);
      store_le<uint64_t>(head + 14, ring.r());
      store_le<uint64_t>(head + 22, request.weight ? *request.weight + 1 : 0);
      head[30] = request.unit;
    }
  }

  // One attempt at each of the elements with these indices, into consecutive places.
  void draw(Word* out, const size_t* indices, size_t count, size_t attempt) {
    const size_t n = ring_.words(), lanes = length_ > kDrawnWords ? 1 : kLanes;
    Scratch scratch;
    Word* const draws =
        request_.weight ? scratch.words(lanes * smaller(length_, kDrawnWords)) : nullptr;
    for (size_t done = 0; done < count; done += lanes, out += lanes * n) {
      const size_t some = smaller(lanes, count - done);
      for (size_t j = 0; j < some; ++j) {
        store_le<uint64_t>(heads_[j] + 31, indices[done + j]);
        store_le<uint64_t>(heads_[j] + 39, attempt);
        jobs_[j] = {keccak::kShake256,
                    {{heads_[j], kHeadBytes}, request_.seed},
                    as_bytes(draws ? draws + j * length_ : out + j * n),
                    length_ * sizeof(Word)};
      }
      if (length_ > kDrawnWords) {
        draw_in_pieces(out, draws);
      } else {
        keccak::run(keccak_kernels_for(ring_.backend()), jobs_, some);
        for (size_t j = 0; draws && j < some; ++j)
          sample_fixed_weight(ring_, out + j * n, draws + j * length_, length_);
      }
      for (size_t j = 0; !draws && j < some; ++j) finish_dense(out + j * n);
    }
  }

 private:
  static constexpr size_t kLanes = keccak::kMaxWidth, kHeadBytes = 47;

  // Runs the first job in pieces, as its stream is too long to store or to draw without a poll.
  void draw_in_pieces(Word* out, Word* draws) const {
    static_assert(kDrawnWords >= kMaxSecretWeight);
    const keccak::Kernels& kernels = keccak_kernels_for(ring_.backend());
    keccak::Sponge sponge(keccak::kShake256, kernels.permute);
    for (const Bytes input : jobs_[0].input) sponge.absorb(input.data, input.size);
    std::fill_n(out, ring_.words(), 0);
    for (size_t done = 0; done < length_; done += kDrawnWords) {
      const size_t some = smaller(kDrawnWords, length_ - done), left = length_ - done;
      sponge.run({keccak::kShake256, {}, as_bytes(draws ? draws : out + done), some * sizeof(Word)},
                 kernels.stream);
      if (draws) sample_vartime(out, ring_.r(), draws, left - some, left);
      poll_interrupt();
    }
  }

  void finish_dense(Word* a) const {
    a[ring_.words() - 1] &= top_word_mask(ring_.r());
    if (request_.unit) {
      a[0] ^= ~ct::popcount(std::accumulate(a, a + ring_.words(), Word{0}, std::bit_xor())) & 1;
    }
  }

  const Ring& ring_;
  const RandomRequest& request_;
  size_t length_;                      // of each stream, in words
  uint8_t heads_[kLanes][kHeadBytes];  // what a stream absorbs before the seed
  keccak::Job jobs_[kLanes];
};

}  // namespace

void sample_fixed_weight(const Ring& ring, Word* out, const Word* draws, size_t weight) {
  std::fill_n(out, ring.words(), 0);
  if (weight > kMaxSecretWeight) return sample_vartime(out, ring.r(), draws, 0, weight);
  if (ring.words() <= kFewWords) return sample_few_words(out, ring.r(), draws, weight);
  const WipeScratch wipe;
  Scratch scratch;
  auto* positions = static_cast<uint32_t*>(scratch.bytes(weight * sizeof(uint32_t)));
  for (size_t i = weight; i-- > 0;) positions[i] = candidate(*draws++, i, ring.r());
  const sampler::Kernels& kernels = sampler_kernels_for(ring.backend());
  kernels.make_distinct(positions, weight);
  for (size_t done = 0; done < ring.words(); done += kDrawnWords) {
    if (done > 0) poll_interrupt();
    kernels.add_support(out + done, smaller(kDrawnWords, ring.words() - done), positions, weight,
                        static_cast<uint32_t>(done * kWordBits));
  }
}

bool draw_elements(const Ring& ring, Word* out, size_t first, size_t count,
                   const RandomRequest& request) {
  const size_t n = ring.words();
  const WipeScratch wipe;
  Scratch scratch;
  Drawer drawer(ring, request);
  size_t* const pending = scratch.array<size_t>(count);
  std::iota(pending, pending + count, first);
  if (!request.unit) {
    drawer.draw(out, pending, count, 0);
    return true;
  }

  Word *const drawn = scratch.words(count * n), *const masks = scratch.words(count);
  for (size_t attempt = 0; count > 0 && attempt < kMaxAttempts; ++attempt) {
    drawer.draw(drawn, pending, count, attempt);
    are_units(ring, masks, drawn, count);
    ct::declassify(masks,
                   count * sizeof(Word));  // a dropped draw says nothing of the one that is kept
    size_t dropped = 0;
    for (size_t i = 0; i < count; ++i) {
      if (masks[i]) std::copy_n(drawn + i * n, n, out + (pending[i] - first) * n);
      if (!masks[i]) pending[dropped++] = pending[i];
    }
    count = dropped;
    if (count > 0) poll_interrupt();
  }
  return count == 0;
}

}  // namespace gf2ring
