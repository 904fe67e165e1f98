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
  const int64_t* at;
  size_t weight;
};

struct Repeats {
  int64_t most = 0;   // the largest count
  int64_t pairs = 0;  // the sum of count (count - 1) / 2

  // Counts the differences from `origin` of the positions in a range.
  void add(uint16_t* counts, int64_t origin, const int64_t* first, const int64_t* last) {
    for (; first != last; ++first) {
      const int64_t before = counts[*first - origin]++;
      pairs += before;
      if (before >= most) [[unlikely]] {
        most = before + 1;
      }
    }
  }
};

Repeats within(uint16_t* counts, int64_t r, Ones ones) {
  std::fill_n(counts, r / 2 + 1, 0);
  Repeats repeats;
  const int64_t* far = ones.at;
  for (size_t i = 0; i < ones.weight; ++i) {
    // A pair at distance r / 2 is counted from its lower position.
    const int64_t here = ones.at[i], reach = 2 * here < r ? r / 2 : (r - 1) / 2;
    while (*far - here <= reach) ++far;
    repeats.add(counts, here, ones.at + i + 1, far);
    poll_now_and_then(i);
  }
  if (r % 2 == 0) {  // m such pairs make 2m shared checks, and m^2 cycles up to rotation
    const int64_t m = counts[r / 2];
    repeats.pairs += m * (m + 1) / 2;
  }
  return repeats;
}

Repeats across(uint16_t* counts, int64_t r, Ones a, Ones b) {
  std::fill_n(counts, r, 0);
  Repeats repeats;
  const int64_t* first = b.at;
  for (size_t i = 0; i < a.weight && b.weight > 0; ++i) {
    while (*first < a.at[i]) ++first;
    repeats.add(counts, a.at[i], first, first + b.weight);
    poll_now_and_then(i);
  }
  return repeats;
}

}  // namespace

KeyStatistics key_statistics_vartime(const Ring& ring, const Word* h, size_t blocks) {
  const auto r = static_cast<int64_t>(ring.r());
  Scratch scratch;
  auto* const counts = scratch.array<uint16_t>(ring.r());
  Ones ones[kMaxBlocks];
  KeyStatistics found{};
  const auto record = [&](int64_t& most, Repeats repeats) {
    most = std::max(most, repeats.most);
    found.four_cycles += repeats.pairs;
  };
  for (size_t b = 0; b < blocks; ++b, h += ring.words()) {
    const size_t weight = counter_kernels_for(ring.backend()).weight(h, ring.words());
    int64_t* const at = scratch.array<int64_t>(2 * weight);
    list_support_vartime(at, weight, h, ring.words());
    for (size_t i = 0; i < weight; ++i) at[weight + i] = at[i] + r;
    ones[b] = {at, weight};
    record(found.type2, within(counts, r, ones[b]));
    for (size_t a = 0; a < b; ++a) record(found.type3, across(counts, r, ones[a], ones[b]));
  }
  return found;
}

}  // namespace gf2ring::mdpc
