#include "mdpc/ranking.h"

#include <algorithm>

#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "kernels/rotation/rotation.h"
#include "ring/product/sparse.h"

namespace gf2ring::mdpc {
namespace {

// Clears all but the lowest `count` ones of a string.
void keep_lowest(Word* x, size_t words, Word count) {
  for (size_t i = 0; i < words; ++i) {
    Word prefix = 0;  // the longest run of low bits, short of all, with at most `count` ones
    for (unsigned half = 32; half > 0; half /= 2) {
      const Word longer = prefix << half | ((Word{1} << half) - 1);
      prefix = ct::select(ct::less_mask(count, ct::popcount(x[i] & longer)), prefix, longer);
    }
    x[i] &= prefix | ~ct::less_mask(count, ct::popcount(x[i]));
    count -= ct::popcount(x[i]);
  }
}

// An element of r ones under a mask.
void fill_ones(Word* x, size_t r, Word mask) {
  std::fill_n(x, padded_words(r), 0);
  std::fill_n(x, words_for(r), mask);
  x[words_for(r) - 1] &= top_word_mask(r);
}

}  // namespace

// Finds the last chosen counter from its top bit down. `tied` are those that agree with it so far.
int32_t choose_largest(const Ring& ring, const Settings& settings, Word* flips, uint32_t count,
                       const uint32_t* supports, const Word* syndrome, uint32_t weight) {
  const size_t words = padded_words(ring.r()), all = settings.blocks * words;
  const size_t bits = bit_length(settings.d);
  Scratch scratch;
  Word *const tied = scratch.words(all), *const higher = scratch.words(all);
  const Word* planes[kMaxBlocks];
  for (size_t block = 0; block < settings.blocks; ++block) {
    planes[block] = count_in_planes(scratch, ring.backend(), ring.r(), syndrome,
                                    supports + block * settings.d, settings.d);
    fill_ones(tied + block * words, ring.r(), ct::nonzero_mask<Word>(weight));
  }
  std::fill_n(flips, all, 0);
  Word wanted = count, least = 0;
  for (size_t bit = bits; bit-- > 0;) {
    for (size_t block = 0; block < settings.blocks; ++block) {
      const Word* const plane = planes[block] + bit * words;
      for (size_t i = 0, at = block * words; i < words; ++i)
        higher[at + i] = tied[at + i] & plane[i];
    }
    const Word found = counter_kernels_for(ring.backend()).weight(higher, all);
    const Word too_few = ct::less_mask(found, wanted);
    for (size_t i = 0; i < all; ++i) {
      flips[i] |= higher[i] & too_few;
      tied[i] = higher[i] ^ (tied[i] & too_few);
    }
    wanted -= found & too_few;
    least |= ~too_few & Word{1} << bit;
  }
  keep_lowest(tied, all, wanted);
  for (size_t i = 0; i < all; ++i) flips[i] |= tied[i];
  return static_cast<int32_t>(least);
}

// The syndrome of x^v h_b is x^v h_b^2, so counter v against h_b^2 is d.
void choose_near_codeword(const Ring& ring, const Settings& settings, Word* flips, const Word* h,
                          const uint32_t* supports, const Word* syndrome, uint32_t weight) {
  const uint32_t r = settings.r, d = settings.d;
  const size_t words = padded_words(r);
  for (size_t block = 0; block < settings.blocks; ++block) {
    Scratch scratch;
    auto* const doubled = static_cast<uint32_t*>(scratch.bytes(d * sizeof(uint32_t)));
    for (size_t i = 0; i < d; ++i) {
      const uint32_t p = 2 * supports[block * d + i];
      doubled[i] = p - (r & ~ct::less_mask(p, r));
    }
    Word *const allowed = scratch.words(words), *const shifts = flips + block * words;
    fill_ones(allowed, r, ct::equal_mask<Word>(weight, d));
    const Word* const planes = count_in_planes(scratch, ring.backend(), r, syndrome, doubled, d);
    counter_kernels_for(ring.backend()).at_least(shifts, planes, bit_length(d), words, d);
    for (size_t i = 0; i < words; ++i) shifts[i] &= allowed[i];
  }
  keep_lowest(flips, settings.blocks * words, 1);
  for (size_t block = 0; block < settings.blocks; ++block) {
    ring.mul(flips + block * words, flips + block * words, h + block * ring.words());
  }
}

}  // namespace gf2ring::mdpc
