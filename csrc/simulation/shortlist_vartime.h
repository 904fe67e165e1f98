// The largest counters, for a decoder that flips one of them at a time.
//
// The next flips are nearly always among the positions whose counters are large now. The *cover* is
// the syndrome with all the checks of those positions set. While the syndrome stays within the
// cover, no counter exceeds its value on the cover. So one count of the cover yields a short list
// of the only positions that can matter for many flips.
//
// A flip raises a listed counter by at most the overlap of the two columns. That gives a bound, and
// only the positions with the highest bounds are counted again.
//
// The guesses change the time alone: the result is always that of counting every position.
#pragma once

#include "simulation/trial_vartime.h"

namespace gf2ring::mdpc {

class Shortlist {
 public:
  // Counters must fit a byte. With light columns, CounterBounds is faster.
  static bool suits(const ParityChecks& h) { return h.d >= 32 && h.d < 256 && h.blocks <= 4; }

  // Call forget_key for a new key, and forget_counters after any flips that follow() did not see.
  void forget_key() { overlaps_.clear(); }
  void forget_counters() { list_.positions.clear(); }

  // Lists in ascending order the positions with the largest counter, and returns how many.
  // `positions` and `spare` have room for all positions.
  size_t largest(const Trial& trial, uint32_t* positions, uint32_t* spare, uint32_t& counter);

  // Follows the flip of positions[choice] of the last largest(), which the trial has just made.
  void follow(const Trial& trial, size_t choice);

 private:
  struct List {
    std::vector<uint32_t> positions;  // ascending
    std::vector<uint8_t> bounds, ceilings;
    std::vector<uint8_t> doubts;  // zero where the bound is the counter
  };

  // Lists the positions that reach level_ on a syndrome or a cover, and keeps what is known of
  // them.
  void relist(const Trial& trial, const Word* checks, uint32_t weight, uint32_t* positions,
              uint32_t* spare);
  // Makes the bounds from `least` up exact.
  void recount(const Trial& trial, uint32_t least, uint32_t* positions, uint32_t* spare);
  // Returns the largest listed counter, and leaves every bound that reaches it exact.
  uint32_t settle(const Trial& trial, uint32_t* positions, uint32_t* spare);
  // Makes a cover and its list, given that some counter is `top`.
  void renew(const Trial& trial, uint32_t top, uint32_t* positions, uint32_t* spare);

  List list_, old_;
  std::vector<uint32_t> coefficients_, indices_;  // for each entry
  std::vector<uint8_t> rises_;
  std::vector<uint8_t> overlaps_;  // for each block, of its first column with every column
  Bitmap cover_{0};
  bool covered_ = false;
  uint32_t level_ = 0, last_top_ = 0;
};

}  // namespace gf2ring::mdpc
