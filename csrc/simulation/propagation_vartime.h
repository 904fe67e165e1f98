// The state of belief propagation on one trial.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/counters/beliefs_vartime.h"
#include "simulation/trial_vartime.h"

namespace gf2ring::mdpc {

template <class Real>
class Propagation {
 public:
  using Kernel = void (*)(const Beliefs<Real>&, const ParityChecks&);

  // Starts from the trial's syndrome. Needs t < positions().
  void reset(const Settings& settings, const Trial& trial) {
    const size_t n = settings.positions(), checks = round_up(settings.r, kBeliefTile);
    const size_t messages = checks * message_numbers<Real>(settings.blocks * settings.d);
    const size_t beliefs = settings.blocks * belief_row(settings.r);
    if (bytes_.empty())
      memory_ = Bitmap((checks + messages + beliefs) * sizeof(Real) / sizeof(Word));
    bytes_.assign(2 * n, 0);
    Real* const factors = reinterpret_cast<Real*>(memory_.data());
    for (uint32_t i = 0; i < settings.r; ++i) {
      factors[i] =
          static_cast<Real>(settings.alpha) * static_cast<Real>(1 - 2 * trial.unsatisfied(i));
    }
    // Through a float, so that the last bit of a library's logarithm does not matter.
    const Real prior = static_cast<float>(std::log(double(n - settings.t) / settings.t));
    state_ = {prior,
              boundary(settings, prior),
              factors,
              factors + checks,
              factors + checks + messages,
              bytes_.data(),
              bytes_.data() + n};
    std::fill_n(state_.messages, messages, Real{0});
    std::fill_n(state_.beliefs, beliefs, prior);
  }

  // Runs an iteration, and lists the positions at which it changes the estimate.
  size_t iterate(Kernel kernel, const Trial& trial, uint32_t* positions) {
    kernel(state_, trial.checks());
    return trial.kernels().list_at_least(positions, state_.changed, bytes_.size() / 2, 1, 1);
  }

 private:
  // The weighted decision asks whether (d + 1) prior + (d - 1) sum < 0.
  static Real boundary(const Settings& settings, Real prior) {
    if (!settings.weighted_decision) return -prior;
    const auto d = static_cast<Real>(settings.d);
    if (settings.d > 1) return -prior * (d + 1) / (d - 1);
    return prior < 0 ? std::numeric_limits<Real>::max() : std::numeric_limits<Real>::lowest();
  }

  Bitmap memory_{0};
  std::vector<uint8_t> bytes_;
  Beliefs<Real> state_{};
};

}  // namespace gf2ring::mdpc
