#include "simulation/trial_sampler_vartime.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <numeric>

#include "base/interrupt.h"

namespace gf2ring::mdpc {

namespace {

// The positions of x^shift * block, placed from `first` on, in ascending order.
std::vector<uint32_t> rotated(const Support& block, uint32_t shift, uint32_t r, uint32_t first) {
  std::vector<uint32_t> positions = block.positions();
  for (uint32_t& position : positions) position = first + (position + shift) % r;
  std::sort(positions.begin(), positions.end());
  return positions;
}

}  // namespace

Sampler::Sampler(const Stream& stream)
    : stream_(stream),
      picks_(words_for(size_t{stream.blocks} * stream.r)),
      counts_(stream.keys == KeyClass::kFiltered ? stream.r : 0) {}

void Sampler::draw(uint64_t index, Problem& problem) {
  Generator generator(stream_.key, index);
  draw_key(generator, problem);
  draw_error(generator, problem);
}

void Sampler::draw_key(Generator& generator, Problem& problem) {
  const uint32_t r = stream_.r, d = stream_.d;
  Key& h = problem.h;
  const auto draw_all_but = [&](uint32_t special) {
    for (uint32_t block = 0; block < stream_.blocks; ++block) {
      if (block != special) h[block].draw(generator, d, r);
    }
  };
  switch (stream_.keys) {
    case KeyClass::kFresh:
      return draw_all_but(stream_.blocks);
    case KeyClass::kGiven:
      return problem.set_key(stream_.given_key);
    case KeyClass::kCaller:
      return stream_.key_sampler(generator, problem);
    case KeyClass::kFiltered:
      return draw_filtered(generator, h);
    case KeyClass::kGathering:
      h[0].clear(r);
      draw_gathering(generator, d, stream_.key_numbers, h[0]);
      return draw_all_but(0);
    case KeyClass::kType1:
    case KeyClass::kType2: {
      const uint32_t weak = generator.below(stream_.blocks);
      h[weak].clear(r);
      if (stream_.keys == KeyClass::kType1) {
        draw_progression(generator, h[weak]);
      } else {
        draw_repeated_distance(generator, h[weak]);
      }
      return draw_all_but(weak);
    }
    case KeyClass::kType3: {
      const auto [first, second] = draw_two_blocks(generator);
      draw_all_but(second);
      word_ = rotated(h[first], generator.below(r), r, 0);
      return draw_near(generator, d, stream_.key_numbers[0], r, h[second]);
    }
  }
}

// The lower one first. Two blocks leave no choice, and take no draw.
std::pair<uint32_t, uint32_t> Sampler::draw_two_blocks(Generator& generator) const {
  if (stream_.blocks == 2) return {0, 1};
  const uint32_t one = generator.below(stream_.blocks);
  const uint32_t other = (one + 1 + generator.below(stream_.blocks - 1)) % stream_.blocks;
  return {std::min(one, other), std::max(one, other)};
}

// Inserts positions below r, of which all but `outside` lie in a window that starts with a one.
void Sampler::draw_gathering(Generator& generator, uint32_t weight, std::array<uint32_t, 2> numbers,
                             Support& out) {
  const auto [window, outside] = numbers;
  const uint32_t r = stream_.r, start = generator.below(r);
  out.insert(start);
  picks_.draw(generator, weight - outside - 1, window - 1);
  for (uint32_t i : picks_.positions()) out.insert((start + 1 + i) % r);
  picks_.draw(generator, outside, r - window);
  for (uint32_t i : picks_.positions()) out.insert((start + window + i) % r);
}

// Rejecting each block alone, and then the key as a whole, is uniform on the keys that pass.
void Sampler::draw_filtered(Generator& generator, Key& h) {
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
  } while (has_overlapping_blocks(h));
}

bool Sampler::passes_filter(const Key& h) {
  const auto repeats = [&](const Support& block) { return repeats_a_distance(block); };
  return std::none_of(h.begin(), h.end(), repeats) && !has_overlapping_blocks(h);
}

bool Sampler::repeats_a_distance(const Support& block) {
  const uint32_t r = stream_.r, limit = stream_.key_numbers[0];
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

bool Sampler::has_overlapping_blocks(const Key& h) {
  for (size_t second = 1; second < h.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      if (overlaps_a_rotation(h[first], h[second])) return true;
    }
  }
  return false;
}

bool Sampler::overlaps_a_rotation(const Support& first, const Support& second) {
  const uint32_t r = stream_.r, limit = stream_.key_numbers[0];
  std::fill(counts_.begin(), counts_.end(), 0);
  for (uint32_t a : first.positions()) {
    for (uint32_t b : second.positions()) {
      if (++counts_[std::min(a - b, a - b + r)] >= limit) return true;
    }
  }
  return false;
}

void Sampler::draw_progression(Generator& generator, Support& block) {
  const uint32_t r = stream_.r, length = stream_.key_numbers[0];
  const uint64_t start = generator.below(r), step = generator.unit(r);
  picks_.draw(generator, stream_.d - length, r - length);
  const auto term = [&](uint32_t i) { return static_cast<uint32_t>((start + i * step) % r); };
  for (uint32_t i = 0; i < length; ++i) block.insert(term(i));
  for (uint32_t i : picks_.positions()) block.insert(term(length + i));
}

// A cycle with d ones in d - m runs has m ones next to a one. Multiplying every position by `step`
// moves that count to the distance `step`.
void Sampler::draw_repeated_distance(Generator& generator, Support& block) {
  const uint32_t r = stream_.r, d = stream_.d, runs = d - stream_.key_numbers[0];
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

void Sampler::draw_pairs(Generator& generator, Support& error) {
  const auto [distance, pairs] = stream_.error_numbers;
  const uint32_t r = stream_.r, n = stream_.blocks * r;
  const auto taken = [&](uint32_t j) { return error.words()[j / kWordBits] >> j % kWordBits & 1; };
  error.clear(n);
  while (error.positions().size() < 2 * pairs) {
    const uint32_t first = generator.below(r), second = (first + distance) % r;
    if (taken(first) || taken(second)) continue;
    error.insert(first);
    error.insert(second);
  }
  word_ = rotated(error, 0, r, 0);
  draw_near(generator, stream_.t, 2 * pairs, n, error);
}

void Sampler::draw_error(Generator& generator, Problem& problem) {
  const uint32_t r = stream_.r, n = stream_.blocks * r, t = stream_.t;
  if (stream_.errors == ErrorClass::kUniform) return problem.error.draw(generator, t, n);
  if (stream_.errors == ErrorClass::kCaller) return stream_.error_sampler(generator, problem);
  if (stream_.errors == ErrorClass::kPair) return draw_pairs(generator, problem.error);
  if (stream_.errors == ErrorClass::kGathering) {
    problem.error.clear(n);
    draw_gathering(generator, t / stream_.blocks, stream_.error_numbers, problem.error);
    picks_.draw(generator, t - t / stream_.blocks, n - r);
    for (uint32_t i : picks_.positions()) problem.error.insert(r + i);
    return;
  }
  const uint32_t shared = stream_.error_numbers[0];
  do {
    draw_word(generator, problem.h);
  } while (word_.empty() || word_.size() < shared || n - word_.size() < t - shared);
  draw_near(generator, t, shared, n, problem.error);
}

void Sampler::draw_word(Generator& generator, const Key& h) {
  const uint32_t r = stream_.r;
  const auto near_codeword = [&] {
    const uint32_t which = generator.below(stream_.blocks * r), block = which / r;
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
    const auto [b, c] = draw_two_blocks(generator);
    const uint32_t shift = generator.below(r);
    first = rotated(h[c], shift, r, b * r);
    second = rotated(h[b], shift, r, c * r);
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

}  // namespace gf2ring::mdpc
