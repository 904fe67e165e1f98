// Tells early that a changed failure is unlikely to fail again. Deep down, nearly none does.
//
// There are two signs. The decoder's course falls below those of the known failures. Or, before any
// decoding, more of the error's positions have a high counter: failures hold theirs just short of
// being flipped. Both are learnt on one level for the next, and neither need be right.
#pragma once

#include "simulation/rare/specimen_vartime.h"

namespace gf2ring::mdpc {

class Screen {
 public:
  explicit Screen(const Stream& stream);

  // Readies a chain for the calls below.
  void count(Specimen& specimen) const;
  // `to` came from `from` by these columns. Fills in its counters.
  void follow(const Specimen& from, Specimen& to, Positions columns);

  // Whether the counters let a move or a step onward pass. A move passes if its reverse does.
  bool admits_move(const Specimen& from, const Specimen& to) const;
  bool admits_step(const Specimen& from, const Specimen& to) const;
  // The course that a decoding must keep to, after a move or a step onward.
  const Course& least_after_move() const { return least_; }
  const Course& least_after_step() const { return least_onward_; }

  // Takes note of a move that was proposed whatever the screen said.
  void observe(const Specimen& from, const Specimen& to);
  // Adopts the signs for the next level, from the courses of its first failures, if any.
  void settle(const std::vector<Course>& courses);

 private:
  struct Meeting {
    uint32_t offset, next;  // a check of both columns, from the first one's position; 0 ends a list
  };
  struct Pending {
    uint32_t slot, meeting;
  };

  uint32_t counter(const Specimen& specimen, uint32_t position) const;
  int32_t growth(const Specimen& from, const Specimen& to) const;

  const uint32_t r_, d_, blocks_;
  const uint64_t reciprocal_;
  // For each two blocks and the distance between a column of each. Empty unless the key is given.
  std::vector<uint32_t> first_meeting_;
  std::vector<Meeting> meetings_;
  std::vector<Pending> pending_;
  std::vector<uint32_t> coefficients_;

  std::vector<int64_t> gained_;  // by the observed moves, for each value of a counter
  int64_t observed_ = 0;
  uint32_t high_;  // the least counter that is high
  int32_t margin_ = 1;
  Course least_{}, least_onward_{};
};

}  // namespace gf2ring::mdpc
