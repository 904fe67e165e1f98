#include "simulation/rare/screen_vartime.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/contract.h"

namespace gf2ring::mdpc {
namespace {

constexpr uint64_t kMostEntries = 1 << 22;
constexpr size_t kOutliers = 128;  // one course in this many may lie below the least

Course lowered(Course course) {
  for (uint32_t& wrong : course) wrong -= wrong != 0;
  return course;
}

}  // namespace

Screen::Screen(const Stream& stream)
    : r_(stream.r),
      d_(stream.d),
      blocks_(stream.blocks),
      reciprocal_(reciprocal_of(r_)),
      gained_(d_ + 1),
      high_(d_ + 1) {
  const uint64_t pairs = blocks_ * blocks_;
  if (stream.keys != KeyClass::kGiven || pairs * (r_ + uint64_t{d_} * d_) > kMostEntries) return;
  first_meeting_.resize(pairs * r_);
  meetings_.resize(1);
  // Columns k and j meet in the check k + p = j + q.
  for (uint32_t a = 0; a < blocks_ * d_; ++a) {
    for (uint32_t b = 0; b < blocks_ * d_; ++b) {
      const uint32_t p = stream.given_key[a], q = stream.given_key[b];
      uint32_t& first = first_meeting_[(b / d_ * blocks_ + a / d_) * r_ + (p + r_ - q) % r_];
      meetings_.push_back({p, std::exchange(first, static_cast<uint32_t>(meetings_.size()))});
    }
  }
}

uint32_t Screen::counter(const Specimen& specimen, uint32_t position) const {
  uint32_t sum = 0;
  const uint32_t j = position % r_;
  for (const uint32_t p : Positions(specimen.key).subspan(position / r_ * d_, d_)) {
    sum += Trial::bit(specimen.syndrome.data(), std::min(j + p, j + p - r_));
  }
  return sum;
}

void Screen::count(Specimen& specimen) const {
  specimen.counters.clear();
  if (first_meeting_.empty()) return;
  for (const uint32_t at : specimen.error) specimen.counters.push_back(counter(specimen, at));
}

// The meetings go through a queue, since a branch on each would be a coin toss.
void Screen::follow(const Specimen& from, Specimen& to, Positions columns) {
  if (first_meeting_.empty()) return;
  const uint32_t r = r_;
  const auto size = static_cast<uint32_t>(std::min(from.error.size(), to.error.size()));
  to.counters.resize(to.error.size());
  coefficients_.resize(size);
  const size_t most = columns.size() * d_ * std::min(size, blocks_ * d_);
  if (pending_.size() <= most) pending_.resize(most + 1);
  Pending* last = pending_.data();
  for (const uint32_t column : columns) {
    const uint32_t* const firsts = first_meeting_.data() + column / r * blocks_ * r;
    const uint32_t j = column % r;
    for (uint32_t slot = 0; slot < size; ++slot) {
      const uint32_t position = to.error[slot];
      const uint32_t start = block_of(position, reciprocal_) * r;
      const uint32_t k = coefficients_[slot] = position - start;
      *last = {slot, firsts[start + std::min(j - k, j - k + r)]};
      last += (last->meeting != 0) & (position != column);
    }
  }
  const Word *const before = from.syndrome.data(), *const after = to.syndrome.data();
  for (const Pending* next = pending_.data(); next != last; ++next) {
    const Meeting meeting = meetings_[next->meeting];
    const uint32_t sum = coefficients_[next->slot] + meeting.offset, check = std::min(sum, sum - r);
    to.counters[next->slot] += Trial::bit(after, check) - Trial::bit(before, check);
    *last = {next->slot, meeting.next};
    last += meeting.next != 0;
  }
  for (size_t slot = 0; slot < to.error.size(); ++slot) {
    if (slot < size && to.error[slot] == from.error[slot]) continue;
    to.counters[slot] = counter(to, to.error[slot]);
  }
  GF2RING_REQUIRE(
      std::equal(to.error.begin(), to.error.end(), to.counters.begin(),
                 [&](uint32_t at, uint32_t known) { return counter(to, at) == known; }));
}

int32_t Screen::growth(const Specimen& from, const Specimen& to) const {
  int32_t more = 0;
  for (const uint32_t counter : to.counters) more += counter >= high_;
  for (const uint32_t counter : from.counters) more -= counter >= high_;
  return more;
}

bool Screen::admits_move(const Specimen& from, const Specimen& to) const {
  return std::abs(growth(from, to)) <= margin_;
}

bool Screen::admits_step(const Specimen& from, const Specimen& to) const {
  return growth(from, to) <= margin_ + 1;
}

void Screen::observe(const Specimen& from, const Specimen& to) {
  for (const uint32_t counter : to.counters) ++gained_[counter];
  for (const uint32_t counter : from.counters) --gained_[counter];
  ++observed_;
}

// Counters are high from where a move adds the most of them, if that is more than one.
void Screen::settle(const std::vector<Course>& courses) {
  int64_t most = observed_, above = 0;
  high_ = d_ + 1;
  for (uint32_t counter = d_; counter > 0; --counter) {
    above += gained_[counter];
    if (above > most) most = above, high_ = counter;
  }
  margin_ = static_cast<int32_t>(std::max<int64_t>(1, most / (3 * observed_ + 1)));
  std::fill(gained_.begin(), gained_.end(), 0);
  observed_ = 0;

  least_ = {};
  std::vector<uint32_t> wrong(courses.size());
  const auto outlier = wrong.begin() + wrong.size() / kOutliers;
  for (size_t step = 0; step < least_.size() && !courses.empty(); ++step) {
    for (size_t i = 0; i < wrong.size(); ++i) wrong[i] = courses[i][step];
    std::nth_element(wrong.begin(), outlier, wrong.end());
    least_[step] = *outlier;
  }
  least_ = lowered(least_);
  least_onward_ = lowered(least_);
}

}  // namespace gf2ring::mdpc
