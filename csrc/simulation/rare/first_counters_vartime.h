// The counters of an error's own positions before the first step, and a score of them, kept up to
// date as key and error change. Each check lists the wrong positions that it meets, so a change
// costs about as much as the column or the row that it touches.
#pragma once

#include "simulation/rare/mutator_vartime.h"

namespace gf2ring::mdpc {

// The score is the sum of costs[counter] over the error, plus `slope` times the syndrome's weight.
struct Score {
  std::vector<int32_t> costs;  // d + 1 of them, the first being 0
  int32_t slope = 0;
};

// An *entry* is one of the error's positions, or one of the key's, which are numbered after those.
class FirstCounters {
 public:
  struct Value {
    int64_t score;
    uint32_t weight;   // of the syndrome
    uint32_t watched;  // the largest counter of the watched entries, while none is lifted
  };

  FirstCounters(uint32_t r, uint32_t d);

  // Both outlive their use. The state is changed in place. Its first entries may be *watched*.
  void load(ChainState& state, const Score& score, uint32_t watched = 0);
  Value value() const { return value_; }
  std::span<const uint32_t> counters() const { return counters_; }

  // Takes an entry out. Until it is put back, probe() gives the value with it at any position.
  void lift(uint32_t entry);
  Value probe(uint32_t position);
  void put(uint32_t position);

  // A cheap guess at probe() for kRun positions in a row, which wrap round within their block.
  // It adds up what each check would do alone, so it errs where two meet the same wrong position.
  // The weights are exact, and `watched` is unchanged. Call linearise() after each lift().
  static constexpr uint32_t kRun = 32;
  void linearise();
  std::array<Value, kRun> guess(uint32_t first);

 private:
  // Node 1 + slot d + k says that the error's entry `slot` meets a check by its key's entry k.
  struct Node {
    uint32_t next, slot;  // 0 ends a list
  };

  bool lifted_key() const { return lifted_ >= counters_.size(); }
  uint32_t wrap(uint32_t sum) const { return std::min(sum, sum - r_); }
  template <class Visit>
  void for_each_node(uint32_t entry, uint32_t position, Visit visit) const;
  void toggle(uint32_t check);
  void insert(uint32_t position);
  void add_up();
  uint32_t largest_watched(const uint32_t* counters) const;

  const uint32_t r_, d_;
  const uint64_t reciprocal_;
  ChainState* state_ = nullptr;
  const Score* score_ = nullptr;
  Value value_{};
  uint32_t lifted_ = 0, watched_ = 0;
  std::vector<uint32_t> heads_;  // for each check, twice its first node, plus 1 if unsatisfied
  std::vector<Node> nodes_;
  std::vector<uint32_t> counters_, tried_, queue_, slots_;
  // For each check, and again for the first kRun: -1 if it is satisfied, and the change in the
  // costs, in units of kCoarse, if it is toggled.
  std::vector<int16_t> satisfied_, effects_;
  std::vector<int16_t> rises_, falls_;  // the same for each slot, if its counter moves by one
};

}  // namespace gf2ring::mdpc
