#include "simulation/bounds_vartime.h"

#include <algorithm>

namespace gf2ring::mdpc {

void CounterBounds::reset(const Trial& trial) {
  const ParityChecks& h = trial.checks();
  if (spoilt_.empty()) {
    width_ = width_for(2 * h.d);
    bounds_ = Bitmap(ceil_div(width_ * h.blocks * h.r, sizeof(Word)));
    spoilt_.resize(2 * h.d);
  }
  offsets_.clear();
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

void CounterBounds::list_offsets(const ParityChecks& h) {
  offsets_.resize(2 * h.blocks * h.d);
  for (uint32_t block = 0; block < h.blocks; ++block) {
    int32_t* const offsets = offsets_.data() + 2 * block * h.d;
    for (uint32_t i = 0; i < h.d; ++i) offsets[i] = -static_cast<int32_t>(h.support[block][i]);
    std::sort(offsets, offsets + h.d);
    for (uint32_t i = 0; i < h.d; ++i) offsets[h.d + i] = offsets[i] + static_cast<int32_t>(h.r);
  }
}

void CounterBounds::follow(const Trial& trial, uint32_t position) {
  const ParityChecks& h = trial.checks();
  const uint32_t r = h.r, d = h.d, own = block_of(position, h.reciprocal), j = position - own * r;
  if (offsets_.empty()) list_offsets(h);
  uint32_t *const spoilt = spoilt_.data(), *const starts = spoilt + d;
  size_t count = 0;
  for (uint32_t p : Positions(h.support[own], d)) {
    spoilt[count] = std::min(j + p, j + p - r);
    count += trial.unsatisfied(j + p);
  }
  with_width(width_, [&]<class T>(T) {
    for (uint32_t block = 0; block < h.blocks; ++block) {
      T* const bounds = reinterpret_cast<T*>(bounds_.data()) + block * r;
      const int32_t* const offsets = offsets_.data() + 2 * block * d;
      // Binary searches, side by side, for the first offset that is not below -check.
      std::fill_n(starts, count, 0);
      for (uint32_t left = d + 1; left > 1; left -= left / 2) {
        const int32_t* const middle = offsets + left / 2 - 1;
        for (size_t k = 0; k < count; ++k) {
          starts[k] +=
              left / 2 & static_cast<uint32_t>((middle[starts[k]] + int32_t(spoilt[k])) >> 31);
        }
      }
      for (size_t k = 0; k < count; ++k) {
        const int32_t* const from = offsets + starts[k];
        T* const origin = bounds + spoilt[k];
        size_t i = 0;
        for (; i + 4 <= d; i += 4) {
          const int32_t four[] = {from[i], from[i + 1], from[i + 2], from[i + 3]};
          for (const int32_t offset : four) ++origin[offset];
        }
        for (; i < d; ++i) ++origin[from[i]];
      }
    }
  });
}

}  // namespace gf2ring::mdpc
