// add_support by byte shuffles. A position is a tile, a vector in that tile, a byte in that vector
// and a bit in that byte. A Group is four positions, and a set of them is a nibble. It supplies
//
//   kTileVectors, kTilesAtOnce
//   set(p, count, first, first_tile, tiles)   takes up to four positions, for these tiles
//   sums_in(tile)                             for each set, the sum of its bits in that tile
//   placed(sums, i)                           what those sums put in vector i of the tile
#pragma once

#include "kernels/sampler/fixed_weight.h"
#include "vec.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Adds the groups' positions in one tile to its first `count` words.
template <class Group>
GF2RING_INLINE void add_to_tile(Word* words, size_t count, size_t tile, const Group* groups,
                                size_t group_count) {
  Vec sum[Group::kTileVectors];
  GF2RING_UNROLL
  for (Vec& vector : sum) vector = zero();
  for (const Group* group = groups; group < groups + group_count; ++group) {
    const Vec sums = group->sums_in(tile);
    GF2RING_UNROLL
    for (size_t i = 0; i < Group::kTileVectors; ++i) sum[i] = sum[i] ^ group->placed(sums, i);
  }
  GF2RING_UNROLL
  for (size_t i = 0; i < Group::kTileVectors; ++i, words += kVecWords, count -= kVecWords) {
    if (count <= kVecWords) return store_partial(words, load_partial(words, count) ^ sum[i], count);
    store(words, load(words) ^ sum[i]);
  }
}

template <class Group>
void add_support(uint64_t* words, size_t word_count, const uint32_t* p, size_t count,
                 uint32_t first) {
  GF2RING_REQUIRE(word_count <= sampler::kMaxWords);
  constexpr size_t kTileWords = Group::kTileVectors * kVecWords, kGroupsAtOnce = 10;
  Group groups[kGroupsAtOnce];
  for (size_t start = 0; start < word_count; start += Group::kTilesAtOnce * kTileWords) {
    const size_t tiles = smaller(ceil_div(word_count - start, kTileWords), Group::kTilesAtOnce);
    for (size_t done = 0; done < count;) {
      size_t group_count = 0;
      for (; group_count < kGroupsAtOnce && done < count; done += 4) {
        groups[group_count++].set(p + done, count - done, first, start / kTileWords, tiles);
      }
      for (size_t tile = 0, at = start; tile < tiles; ++tile, at += kTileWords) {
        add_to_tile(words + at, word_count - at, tile, groups, group_count);
      }
    }
  }
  ct::wipe(groups, sizeof groups);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
