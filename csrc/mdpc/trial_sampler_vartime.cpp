#include "mdpc/trial_sampler_vartime.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iterator>
#include <numeric>

#include "base/interrupt.h"

namespace gf2ring::sim {

// xoshiro256++, by Blackman and Vigna. Each trial has a state of its own: the stream's key, offset
// by the index and passed through SplitMix64's output function.
class Generator {
 public:
  Generator(const std::array<uint64_t, 4>& key, uint64_t index) {
    for (size_t i = 0; i < 4; ++i) {
      uint64_t z = key[i] + index * 0x9E3779B97F4A7C15;
      z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
      z = (z ^ z >> 27) * 0x94D049BB133111EB;
      s_[i] = z ^ z >> 31;
    }
  }

  // Exactly uniform in [0, bound), by Lemire's method.
  uint32_t below(uint32_t bound) {
    for (;;) {
      const uint64_t product = (next() >> 32) * bound;
      const auto fraction = static_cast<uint32_t>(product);
      if (fraction >= bound || fraction >= (0 - bound) % bound) {
        return static_cast<uint32_t>(product >> 32);
      }
    }
  }

  // Uniform among the residues coprime to r.
  uint32_t unit(uint32_t r) {
    for (;;) {
      if (const uint32_t value = below(r); std::gcd(value, r) == 1) return value;
    }
  }

 private:
  uint64_t next() {
    const uint64_t result = std::rotl(s_[0] + s_[3], 23) + s_[0];
    const uint64_t shifted = s_[1] << 17;
    s_[2] ^= s_[0];
    s_[3] ^= s_[1];
    s_[1] ^= s_[2];
    s_[0] ^= s_[3];
    s_[2] ^= shifted;
    s_[3] = std::rotl(s_[3], 45);
    return result;
  }

  uint64_t s_[4];
};

namespace {

// The positions of x^shift * block, placed from `first` on, in ascending order.
std::vector<uint32_t> rotated(const Support& block, uint32_t shift, uint32_t r, uint32_t first) {
  std::vector<uint32_t> positions = block.positions();
  for (uint32_t& position : positions) position = first + (position + shift) % r;
  std::sort(positions.begin(), positions.end());
  return positions;
}

}  // namespace

void Support::clear(uint32_t bound) {
  std::fill_n(words(), words_for(bound), 0);
  positions_.clear();
}

void Support::insert(uint32_t position) {
  words()[position / kWordBits] |= Word{1} << position % kWordBits;
  positions_.push_back(position);
}

void Support::insert_bits(const Word* element, uint32_t r, uint32_t first_position) {
  for (size_t i = 0; i < words_for(r); ++i, first_position += kWordBits) {
    for (Word word = element[i]; word != 0; word &= word - 1) {
      insert(first_position + static_cast<uint32_t>(std::countr_zero(word)));
    }
  }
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

Sampler::Sampler(const Stream& stream)
    : stream_(stream),
      picks_(stream.r),
      counts_(stream.keys == KeyClass::kFiltered ? stream.r : 0) {}

void Sampler::draw(uint64_t index, Problem& problem) {
  Generator generator(stream_.key, index);
  draw_key(generator, problem.h);
  draw_error(generator, problem);
}

void Sampler::draw_key(Generator& generator, std::array<Support, 2>& h) {
  const uint32_t r = stream_.r, d = stream_.d;
  switch (stream_.keys) {
    case KeyClass::kFresh:
      for (Support& block : h) block.draw(generator, d, r);
      return;
    case KeyClass::kGiven:
      for (Support& block : h) block.clear(r);
      for (uint32_t i = 0; i < 2 * d; ++i) h[i >= d].insert(stream_.given_key[i]);
      return;
    case KeyClass::kFiltered:
      return draw_filtered(generator, h);
    case KeyClass::kType1:
    case KeyClass::kType2: {
      const uint32_t weak = generator.below(2);
      h[weak].clear(r);
      if (stream_.keys == KeyClass::kType1) {
        draw_progression(generator, h[weak]);
      } else {
        draw_repeated_distance(generator, h[weak]);
      }
      return h[1 - weak].draw(generator, d, r);
    }
    case KeyClass::kType3:
      h[0].draw(generator, d, r);
      word_ = rotated(h[0], generator.below(r), r, 0);
      return draw_near(generator, d, stream_.multiplicity, r, h[1]);
  }
}

// Rejecting each block alone, and then the pair as a whole, is uniform on the keys that pass.
void Sampler::draw_filtered(Generator& generator, std::array<Support, 2>& h) {
  const uint64_t draws_per_poll =
      (uint64_t{1} << 22) / (uint64_t{stream_.d} * stream_.d + stream_.r / 16);
  uint64_t draws = 0;
  do {
    for (Support& block : h) {
      do {
        if (draws++ == draws_per_poll) {
          poll_interrupt();
          draws = 0;
        }
        block.draw(generator, stream_.d, stream_.r);
      } while (repeats_a_distance(block));
    }
  } while (overlaps_a_rotation(h));
}

bool Sampler::repeats_a_distance(const Support& block) {
  const uint32_t r = stream_.r, limit = stream_.multiplicity;
  const std::vector<uint32_t>& positions = block.positions();
  std::fill_n(counts_.begin(), r / 2 + 1, 0);
  for (size_t i = 1; i < positions.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const auto gap = static_cast<uint32_t>(std::abs(int32_t(positions[i] - positions[j])));
      if (++counts_[std::min(gap, r - gap)] >= limit) return true;
    }
  }
  return false;
}

bool Sampler::overlaps_a_rotation(const std::array<Support, 2>& h) {
  const uint32_t r = stream_.r, limit = stream_.multiplicity;
  std::fill(counts_.begin(), counts_.end(), 0);
  for (uint32_t a : h[0].positions()) {
    for (uint32_t b : h[1].positions()) {
      if (++counts_[std::min(a - b, a - b + r)] >= limit) return true;
    }
  }
  return false;
}

void Sampler::draw_progression(Generator& generator, Support& block) {
  const uint32_t r = stream_.r, length = stream_.multiplicity;
  const uint64_t start = generator.below(r), step = generator.unit(r);
  picks_.draw(generator, stream_.d - length, r - length);
  const auto term = [&](uint32_t i) { return static_cast<uint32_t>((start + i * step) % r); };
  for (uint32_t i = 0; i < length; ++i) block.insert(term(i));
  for (uint32_t i : picks_.positions()) block.insert(term(length + i));
}

// A cycle with d ones in d - m runs has m ones next to a one. Multiplying every position by `step`
// moves that count to the distance `step`.
void Sampler::draw_repeated_distance(Generator& generator, Support& block) {
  const uint32_t r = stream_.r, d = stream_.d, runs = d - stream_.multiplicity;
  const uint64_t start = generator.below(r), step = generator.unit(r);
  const std::vector<uint32_t> ones = draw_composition(generator, d, runs);
  const std::vector<uint32_t> zeros = draw_composition(generator, r - d, runs);
  for (uint32_t run = 0, i = 0; run < runs; i += zeros[run++]) {
    for (const uint32_t end = i + ones[run]; i < end; ++i) {
      block.insert(static_cast<uint32_t>((start + i * step) % r));
    }
  }
}

// Uniform among the ways to write `total` as an ordered sum of positive parts.
std::vector<uint32_t> Sampler::draw_composition(Generator& generator, uint32_t total,
                                                uint32_t parts) {
  picks_.draw(generator, parts - 1, total - 1);
  std::vector<uint32_t> lengths = picks_.positions();
  std::sort(lengths.begin(), lengths.end());
  lengths.push_back(total - 1);
  std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
  ++lengths.front();
  return lengths;
}

void Sampler::draw_error(Generator& generator, Problem& problem) {
  const uint32_t n = 2 * stream_.r, t = stream_.t, shared = stream_.overlap;
  if (stream_.errors == ErrorClass::kUniform) return problem.error.draw(generator, t, n);
  do {
    draw_word(generator, problem.h);
  } while (word_.empty() || word_.size() < shared || n - word_.size() < t - shared);
  draw_near(generator, t, shared, n, problem.error);
}

void Sampler::draw_word(Generator& generator, const std::array<Support, 2>& h) {
  const uint32_t r = stream_.r;
  const auto near_codeword = [&] {
    const uint32_t which = generator.below(2 * r), block = which / r;
    return rotated(h[block], which % r, r, block * r);
  };
  if (stream_.errors == ErrorClass::kNearN) {
    word_ = near_codeword();
    return;
  }
  std::vector<uint32_t> first, second;
  if (stream_.errors == ErrorClass::kNear2N) {
    first = near_codeword();
    second = near_codeword();
  } else {
    const uint32_t shift = generator.below(r);
    first = rotated(h[1], shift, r, 0);
    second = rotated(h[0], shift, r, r);
  }
  word_.clear();
  std::set_symmetric_difference(first.begin(), first.end(), second.begin(), second.end(),
                                std::back_inserter(word_));
}

// `size` positions below `bound`, of which exactly `shared` are in word_, which is ascending.
void Sampler::draw_near(Generator& generator, uint32_t size, uint32_t shared, uint32_t bound,
                        Support& out) {
  const auto weight = static_cast<uint32_t>(word_.size());
  out.clear(bound);
  picks_.draw(generator, shared, weight);
  for (uint32_t i : picks_.positions()) out.insert(word_[i]);

  // Now word_[i] becomes the number of free positions below it.
  for (uint32_t i = 0; i < weight; ++i) word_[i] -= i;
  picks_.draw(generator, size - shared, bound - weight);
  for (uint32_t i : picks_.positions()) {
    const auto skipped = std::upper_bound(word_.begin(), word_.end(), i) - word_.begin();
    out.insert(i + static_cast<uint32_t>(skipped));
  }
}

}  // namespace gf2ring::sim
