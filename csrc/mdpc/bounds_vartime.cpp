#include "mdpc/bounds_vartime.h"

#include <algorithm>

namespace gf2ring::mdpc {

void CounterBounds::reset(const Trial& trial) {
  const ParityChecks& h = trial.checks();
  if (spoilt_.empty()) {
    width_ = width_for(2 * h.d);
    bounds_ = Bitmap(ceil_div(width_ * h.blocks * h.r, sizeof(Word)));
    spoilt_.resize(h.d);
  }
  trial.count_all(bounds_.data(), width_);
}

size_t CounterBounds::select(const Trial& trial, uint32_t least, uint32_t* positions,
                             uint32_t* counters) {
  const ParityChecks& h = trial.checks();
  const auto list = [&] {
    return trial.kernels().list_at_least(positions, bounds_.data(), h.blocks * h.r, width_, least);
  };
  size_t count = list();
  if (count > h.blocks * h.r / 64) {  // then it is quicker to count them all
    reset(trial);
    count = list();
  }
  trial.kernels().count_among(counters, positions, count, trial.syndrome(), h);
  return with_width(width_, [&]<class T>(T) {
    T* const bounds = reinterpret_cast<T*>(bounds_.data());
    size_t found = 0;
    for (size_t i = 0; i < count; ++i) {
      bounds[positions[i]] = static_cast<T>(counters[i]);
      positions[found] = positions[i];
      counters[found] = counters[i];
      found += counters[i] >= least;
    }
    return found;
  });
}

void CounterBounds::follow(const Trial& trial, uint32_t position) {
  const ParityChecks& h = trial.checks();
  const uint32_t r = h.r, d = h.d, own = block_of(h, position), j = position - own * r;
  uint32_t* const spoilt = spoilt_.data();
  size_t count = 0;
  for (uint32_t p : Positions(h.support[own], d)) {
    spoilt[count] = std::min(j + p, j + p - r);
    count += trial.unsatisfied(j + p);
  }
  with_width(width_, [&]<class T>(T) {
    for (uint32_t block = 0; block < h.blocks; ++block) {
      T* const bounds = reinterpret_cast<T*>(bounds_.data()) + block * r;
      const Positions support(h.support[block], d);
      for (uint32_t check : Positions(spoilt, count)) {
        for (uint32_t p : support) ++bounds[std::min(check - p, check - p + r)];
      }
    }
  });
}

}  // namespace gf2ring::mdpc
