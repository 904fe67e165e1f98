#include "simulation/driven_vartime.h"

#include <cstring>

#include "base/interrupt.h"
#include "base/scratch.h"

namespace gf2ring::mdpc {

void DrivenTrials::resize(size_t count) {
  while (trials_.size() < count) trials_.emplace_back(settings_, backend_);
  steps_.assign(count, 0);
}

void DrivenTrials::begin(const Source& source, size_t count) {
  resize(count);
  for (size_t i = 0; i < count; ++i) {
    source(i, trials_[i].problem);
    trials_[i].load_key();
    trials_[i].begin();
  }
}

void DrivenTrials::begin(Elements keys, Elements syndromes, size_t count) {
  resize(count);
  for (size_t i = 0; i < count; ++i) {
    trials_[i].problem.set_key(keys[i]);
    trials_[i].load_key();
    trials_[i].begin(syndromes[i], false);
  }
}

void DrivenTrials::count(void* counters, size_t width) const {
  const size_t bytes = settings_.positions() * width;
  for (size_t i = 0; i < size(); ++i) {
    char* const row = static_cast<char*>(counters) + i * bytes;
    if (done(i)) {
      std::memset(row, 0, bytes);
    } else {
      trials_[i].count_all(row, width);
    }
    poll_now_and_then(i);
  }
}

void DrivenTrials::flip(const uint8_t* mask) {
  const size_t n = settings_.positions();
  Scratch scratch;
  uint32_t* const positions = scratch.array<uint32_t>(n);
  for (size_t i = 0; i < size(); ++i) {
    if (done(i)) continue;
    Trial& trial = trials_[i];
    trial.flip({positions, trial.kernels().list_at_least(positions, mask + i * n, n, 1, 1)});
    if (settings_.near_codewords) trial.leave_near_codeword();
    ++steps_[i];
  }
}

}  // namespace gf2ring::mdpc
