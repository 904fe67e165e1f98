#include "simulation/shortlist_vartime.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/bytes.h"

namespace gf2ring::mdpc {
namespace {

constexpr double kDeviations = 3.2;  // standard deviations, which few counters exceed by chance
constexpr uint32_t kMargin = 2;      // how far the largest counter may fall under one cover
constexpr size_t kGroup = 16;

// The counter that few positions reach by chance, on a syndrome of this weight.
double chance_level(const ParityChecks& h, double weight) {
  const double density = std::min(weight / h.r, 1.0), mean = h.d * density;
  return mean + kDeviations * std::sqrt(mean * (1 - density)) + 0.5;
}

// The counter from which a position is likely to be flipped some time.
uint32_t likely_level(const ParityChecks& h, double weight) {
  const auto level = static_cast<uint32_t>(chance_level(h, weight));
  return std::clamp(level, h.d / 2 + 1, h.d);
}

// Lists the i < count for which test(i) holds, and returns how many. Compilers vectorise the tests.
template <class Test>
size_t find_all(uint32_t* found, size_t count, Test test) {
  size_t size = 0;
  for (size_t first = 0; first < count; first += kWordBits) {
    uint8_t flags[kWordBits] = {};
    for (size_t i = 0, n = smaller(count - first, kWordBits); i < n; ++i)
      flags[i] = test(first + i);
    Word hits = 0;
    for (size_t i = 0; i < kWordBits; i += 8) {
      hits |= load_le<Word>(flags + i) * 0x0102040810204080 >> 56 << i;
    }
    for (; hits; hits &= hits - 1)
      found[size++] = static_cast<uint32_t>(first + std::countr_zero(hits));
  }
  return size;
}

uint8_t maximum(const std::vector<uint8_t>& values) {
  uint8_t top = 0;
  for (const uint8_t value : values) top = std::max(top, value);
  return top;
}

}  // namespace

void Shortlist::relist(const Trial& trial, const Word* checks, uint32_t weight, uint32_t* positions,
                       uint32_t* spare) {
  const size_t count =
      trial.kernels().select_all(positions, spare, checks, weight, trial.checks(), level_);
  std::swap(list_, old_);
  list_.positions.assign(positions, positions + count);
  list_.ceilings.resize(count);
  for (size_t i = 0; i < count; ++i) list_.ceilings[i] = static_cast<uint8_t>(level_ + spare[i]);
  list_.bounds = list_.ceilings;
  list_.doubts.assign(count, checks != trial.syndrome());
  for (size_t i = 0, k = 0; i < count && k < old_.positions.size();) {
    const uint32_t now = positions[i], before = old_.positions[k];
    if (now == before && old_.bounds[k] <= list_.bounds[i]) {
      list_.bounds[i] = old_.bounds[k];
      list_.doubts[i] = old_.doubts[k];
    }
    i += now <= before, k += before <= now;
  }
  // Whole groups of entries leave the vectorised loops no remainder. The added ones never count.
  const size_t padded = round_up(count, kGroup);
  for (auto* bytes : {&list_.bounds, &list_.ceilings, &list_.doubts}) bytes->resize(padded);
  rises_.assign(padded, 0);
  indices_.resize(padded);
  coefficients_.resize(count);
  for (size_t i = 0; i < count; ++i) {
    const ParityChecks& h = trial.checks();
    coefficients_[i] = positions[i] - block_of(positions[i], h.reciprocal) * h.r;
  }
}

void Shortlist::recount(const Trial& trial, uint32_t least, uint32_t* positions, uint32_t* spare) {
  uint32_t* const indices = indices_.data();
  uint8_t *const bounds = list_.bounds.data(), *const doubts = list_.doubts.data();
  const auto low = static_cast<uint8_t>(least);
  const size_t count = find_all(indices, list_.bounds.size(),
                                [=](size_t i) { return (bounds[i] >= low) & (doubts[i] != 0); });
  for (size_t i = 0; i < count; ++i) positions[i] = list_.positions[indices[i]];
  trial.kernels().count_among(spare, positions, count, trial.syndrome(), trial.checks());
  for (size_t i = 0; i < count; ++i) {
    bounds[indices[i]] = static_cast<uint8_t>(spare[i]);
    doubts[indices[i]] = 0;
  }
}

uint32_t Shortlist::settle(const Trial& trial, uint32_t* positions, uint32_t* spare) {
  for (uint32_t least = std::min<uint32_t>(last_top_, maximum(list_.bounds));;) {
    recount(trial, least, positions, spare);
    last_top_ = maximum(list_.bounds);
    if (last_top_ >= least) return last_top_;
    least = last_top_;
  }
}

void Shortlist::renew(const Trial& trial, uint32_t top, uint32_t* positions, uint32_t* spare) {
  const ParityChecks& h = trial.checks();
  const uint32_t aim = top - std::min(top, kMargin);
  const uint32_t likely = std::min(likely_level(h, trial.weight()), top);
  recount(trial, likely, positions, spare);

  // Guess that every position with a counter of at least `cut` will be flipped. Lower `cut` while
  // the cover stays so light that few other counters reach `aim` by chance.
  uint32_t tally[256] = {}, cut = top;
  for (size_t i = 0; i < list_.positions.size(); ++i) ++tally[list_.bounds[i]];
  const double satisfied = std::max(h.r - trial.weight(), 1u);
  for (double added = tally[top] * (h.d - top); cut > likely; --cut) {
    added += tally[cut - 1] * (h.d - (cut - 1));
    if (chance_level(h, h.r - satisfied * std::exp(-added / satisfied)) > aim) break;
  }
  size_t guesses = 0;
  for (size_t i = 0; i < list_.positions.size(); ++i) {
    spare[guesses] = list_.positions[i];
    guesses += list_.bounds[i] >= cut;
  }
  std::copy_n(trial.syndrome(), words_for(h.r), cover_.data());
  const uint32_t weight = trial.kernels().set_columns(cover_.data(), h, spare, guesses);
  level_ = std::min(aim, likely_level(h, weight));
  relist(trial, cover_.data(), weight, positions, spare);
  covered_ = true;
}

size_t Shortlist::largest(const Trial& trial, uint32_t* positions, uint32_t* spare,
                          uint32_t& counter) {
  const ParityChecks& h = trial.checks();
  if (overlaps_.empty()) {
    const size_t size = size_t{h.blocks} * h.r;
    cover_ = Bitmap(doubled_words(h.r));
    overlaps_.resize(h.blocks * size);
    for (size_t b = 0; b < h.blocks; ++b) trial.count_all(&overlaps_[b * size], 1, h.block[b]);
  }
  if (list_.positions.empty()) {
    for (level_ = likely_level(h, trial.weight());; level_ -= (level_ + 7) / 8) {
      relist(trial, trial.syndrome(), trial.weight(), positions, spare);
      if (!list_.positions.empty()) break;
    }
    covered_ = false;
  }
  counter = settle(trial, positions, spare);
  if (!covered_ || counter < level_) {
    renew(trial, counter, positions, spare);
    counter = settle(trial, positions, spare);
  }
  const auto is_top = [bounds = list_.bounds.data(),
                       top = static_cast<uint8_t>(counter)](size_t i) { return bounds[i] == top; };
  const size_t found = find_all(indices_.data(), list_.positions.size(), is_top);
  for (size_t i = 0; i < found; ++i) positions[i] = list_.positions[indices_[i]];
  return found;
}

void Shortlist::follow(const Trial& trial, size_t choice) {
  const uint32_t flipped = indices_[choice], position = list_.positions[flipped];
  const ParityChecks& h = trial.checks();
  const uint32_t r = h.r, own = block_of(position, h.reciprocal), j = position - own * r;
  Word outside = 0;
  for (size_t i = 0, words = words_for(r); i < words; ++i) {
    outside |= trial.syndrome()[i] & ~cover_.data()[i];
  }
  covered_ = outside == 0;
  if (!covered_) std::fill_n(list_.ceilings.begin(), list_.positions.size(), h.d);

  const size_t size = list_.positions.size();
  const uint32_t *const positions = list_.positions.data(), *const within = coefficients_.data();
  const uint8_t* const overlaps = overlaps_.data() + size_t{own} * h.blocks * r;
  uint32_t* const offsets = indices_.data();
  uint8_t* const rises = rises_.data();
  for (size_t i = 0; i < size; ++i) {
    offsets[i] = positions[i] - j + (r & (0 - ((within[i] - j) >> 31)));
  }
  for (size_t i = 0; i < size; ++i) rises[i] = overlaps[offsets[i]];
  uint8_t *const bounds = list_.bounds.data(), *const doubts = list_.doubts.data();
  const uint8_t* const ceilings = list_.ceilings.data();
  for (size_t i = 0, padded = list_.bounds.size(); i < padded; ++i) {
    bounds[i] += std::min<uint8_t>(rises[i], ceilings[i] - bounds[i]);
    doubts[i] |= rises[i];
  }
  bounds[flipped] = static_cast<uint8_t>(h.d - last_top_);
  doubts[flipped] = 0;
}

}  // namespace gf2ring::mdpc
