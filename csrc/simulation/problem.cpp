#include "simulation/problem.h"

#include <algorithm>

namespace gf2ring::mdpc {

void Support::clear(uint32_t bound) {
  std::fill_n(words(), words_for(bound), 0);
  positions_.clear();
}

void Support::insert(uint32_t position) {
  words()[position / kWordBits] |= Word{1} << position % kWordBits;
  positions_.push_back(position);
}

void Support::insert_bits(const Word* element, uint32_t r, uint32_t first_position) {
  for_each_one(element, r, [&](uint32_t position) { insert(first_position + position); });
}

// Floyd's algorithm.
void Support::draw(Generator& generator, uint32_t size, uint32_t bound) {
  Word* const bits = words();
  std::fill_n(bits, words_for(bound), 0);
  positions_.resize(size);
  Generator local = generator;  // no store can alias a local, so it stays in registers
  uint32_t last = bound - size;
  for (uint32_t& entry : positions_) {
    uint32_t position = local.below(last + 1);
    if (bits[position / kWordBits] >> position % kWordBits & 1) position = last;
    bits[position / kWordBits] |= Word{1} << position % kWordBits;
    entry = position;
    ++last;
  }
  generator = local;
}

void Support::assign(Positions positions, uint32_t bound) {
  clear(bound);
  for (uint32_t position : positions) insert(position);
}

void Problem::set_key(Positions positions) {
  const size_t d = positions.size() / h.size();
  for (size_t block = 0; block < h.size(); ++block) {
    h[block].assign(positions.subspan(block * d, d), r);
  }
}

void Problem::set_key(const Word* blocks) {
  for (size_t block = 0; block < h.size(); ++block) {
    h[block].clear(r);
    h[block].insert_bits(blocks + block * words_for(r), r, 0);
  }
}

void Problem::set_error(const Word* blocks) {
  const auto count = static_cast<uint32_t>(h.size());
  error.clear(count * r);
  for (uint32_t block = 0; block < count; ++block) {
    error.insert_bits(blocks + block * words_for(r), r, block * r);
  }
}

}  // namespace gf2ring::mdpc
