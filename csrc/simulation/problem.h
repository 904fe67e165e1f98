// A key and an error, as the simulator holds them.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "kernels/counters/flipping_vartime.h"
#include "simulation/generator.h"

namespace gf2ring::mdpc {

using Positions = std::span<const uint32_t>;

// Words that start on a cache line, zero at first.
class Bitmap {
 public:
  explicit Bitmap(size_t words) : lines_(ceil_div(words, kMaxVecWords)) {}
  Word* data() { return reinterpret_cast<Word*>(lines_.data()); }
  const Word* data() const { return reinterpret_cast<const Word*>(lines_.data()); }

 private:
  struct alignas(kMaxVecWords * sizeof(Word)) Line {
    Word words[kMaxVecWords];
  };
  std::vector<Line> lines_;
};

// Calls visit(position) for each one in the words that hold `bits` bits, in rising order.
template <class Visit>
void for_each_one(const Word* words, uint32_t bits, Visit visit) {
  for (size_t i = 0; i < words_for(bits); ++i) {
    for (Word word = words[i]; word != 0; word &= word - 1) {
      visit(static_cast<uint32_t>(i * kWordBits + std::countr_zero(word)));
    }
  }
}

// A set of positions, as a list and as a bitmap. Once it is filled, its owner may use the bitmap's
// words as it likes.
class Support {
 public:
  explicit Support(size_t words) : bits_(words) {}

  const std::vector<uint32_t>& positions() const { return positions_; }
  const Word* words() const { return bits_.data(); }
  Word* words() { return bits_.data(); }

  // Makes the set empty, and ready for positions below `bound`.
  void clear(uint32_t bound);
  void insert(uint32_t position);  // which must be new
  void assign(Positions positions, uint32_t bound);
  void insert_bits(const Word* element, uint32_t r, uint32_t first_position);
  // Replaces the set with a uniform one of `size` positions below `bound`.
  void draw(Generator& generator, uint32_t size, uint32_t bound);

 private:
  Bitmap bits_;
  std::vector<uint32_t> positions_;
};

// Error position b r + j is coefficient j of block b.
struct Problem {
  Problem(uint32_t r, uint32_t blocks)
      : r(r), h(blocks, Support(doubled_words(r))), error(words_for(size_t{blocks} * r)) {}

  void set_key(Positions positions);  // block by block, with as many in each
  // From an element of words_for(r) words for each block.
  void set_key(const Word* blocks);
  void set_error(const Word* blocks);

  uint32_t r;
  std::vector<Support> h;
  Support error;
};

}  // namespace gf2ring::mdpc
