// Two columns that are s apart share a check for each pair of ones that are s apart, and any two
// shared checks close a 4-cycle. So all three statistics come from counting differences.
#include "mdpc/key_statistics_vartime.h"

#include <algorithm>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "mdpc/rules.h"
#include "ring/support.h"

namespace gf2ring::mdpc {
namespace {

// A block's positions in rising order, and then the same plus r.
struct Ones {
  const int32_t* at;
  int32_t weight;
};

// Counts differences a row at a time. No branch depends on a position or a count: mispredictions
// would take as long as the counting.
template <class Count>
class Tally {
 public:
  Tally(Scratch& scratch, int32_t r, size_t heaviest)
      : r_(r), counts_(scratch.array<Count>(r)), row_(scratch.array<int32_t>(heaviest)) {
    std::fill_n(counts_, r, 0);
  }

  int64_t cycles() const { return cycles_; }

  // Each of these two returns the largest count. Row k pairs each one with the k-th after it.
  int64_t within(Ones ones) {
    for (int32_t k = 1; 2 * k <= ones.weight; ++k) {
      add_row(k, 2 * k < ones.weight ? ones.weight : k, [=, r = r_](int32_t i) {
        const int32_t apart = ones.at[i + k] - ones.at[i];
        return std::min(apart, r - apart);
      });
    }
    if (r_ % 2 == 0) {  // m pairs at distance r / 2 make 2m shared checks, and m^2 cycles
      const int64_t m = counts_[r_ / 2];
      cycles_ += m * (m + 1) / 2;
    }
    return take_largest(r_ / 2 + 1);
  }

  int64_t across(Ones a, Ones b) {
    for (int32_t k = 0; k < a.weight; ++k) {
      add_row(k, b.weight, [=, r = r_, origin = a.at[k]](int32_t i) {
        const int32_t apart = b.at[i] - origin;
        return apart + (r & apart >> 31);
      });
    }
    return take_largest(r_);
  }

 private:
  template <class Difference>
  void add_row(int32_t number, int32_t length, Difference difference) {
    int32_t* const row = row_;
    Count* const counts = counts_;
    for (int32_t i = 0; i < length; ++i) row[i] = difference(i);  // on its own, it is vectorised
    int64_t earlier = 0;  // each equal difference before this one closes a cycle with it
    int32_t i = 0;
    for (; i + 8 <= length; i += 8) {
      GF2RING_UNROLL
      for (int32_t j = 0; j < 8; ++j) earlier += counts[row[i + j]]++;
    }
    for (; i < length; ++i) earlier += counts[row[i]]++;
    cycles_ += earlier;
    poll_now_and_then(number);
  }

  int64_t take_largest(int32_t length) {
    Count* const counts = counts_;
    Count largest = 0;
    for (int32_t i = 0; i < length; ++i) largest = std::max(largest, counts[i]);
    std::fill_n(counts, length, 0);
    return largest;
  }

  int32_t r_;
  Count* counts_;
  int32_t* row_;
  int64_t cycles_ = 0;
};

Ones ones_of(Scratch& scratch, const Ring& ring, const Word* block) {
  const size_t weight = counter_kernels_for(ring.backend()).weight(block, ring.words());
  auto* const listed = scratch.array<int64_t>(weight);
  auto* const at = scratch.array<int32_t>(2 * weight);
  list_support_vartime(listed, weight, block, ring.words());
  for (size_t i = 0; i < weight; ++i) {
    at[i] = static_cast<int32_t>(listed[i]);
    at[weight + i] = static_cast<int32_t>(listed[i] + ring.r());
  }
  return {at, static_cast<int32_t>(weight)};
}

template <class Count>
KeyStatistics count_all(Scratch& scratch, size_t r, const Ones* ones, size_t blocks,
                        size_t heaviest) {
  Tally<Count> tally(scratch, static_cast<int32_t>(r), heaviest);
  int64_t type2 = 0, type3 = 0;
  for (size_t b = 0; b < blocks; ++b) {
    type2 = std::max(type2, tally.within(ones[b]));
    for (size_t a = 0; a < b; ++a) type3 = std::max(type3, tally.across(ones[a], ones[b]));
  }
  return {type2, type3, tally.cycles()};
}

}  // namespace

KeyStatistics key_statistics_vartime(const Ring& ring, const Word* h, size_t blocks) {
  Scratch scratch;
  Ones ones[kMaxBlocks];
  int32_t heaviest = 0;
  for (size_t b = 0; b < blocks; ++b) {
    ones[b] = ones_of(scratch, ring, h + b * ring.words());
    heaviest = std::max(heaviest, ones[b].weight);
  }
  // No count exceeds a weight, and bytes keep BIKE's tables in the first-level cache.
  const auto count = heaviest < 256 ? count_all<uint8_t> : count_all<uint16_t>;
  return count(scratch, ring.r(), ones, blocks, heaviest);
}

}  // namespace gf2ring::mdpc
