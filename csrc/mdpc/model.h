// The model threshold: the counter from which a position is more likely wrong than right.
// It takes logarithms of the syndrome weight, so decoders that use it are not constant-time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "mdpc/rules.h"

namespace gf2ring::mdpc {

// Counters are taken to be Binomial(d, p1) at the t wrong positions and Binomial(d, p0) elsewhere.
// Construction takes O(min(d, t)) steps, and a call takes two logarithms.
class ModelThreshold {
 public:
  ModelThreshold(const Settings& settings, uint32_t t)
      : d_(settings.d),
        w_(settings.blocks * settings.d),
        least_(settings.model_floor ? majority(d_) : 0),
        wrong_(t),
        right_(settings.positions() - t),
        check_(odd_overlap(settings.positions(), w_, t)),
        log_odds_(std::log(right_ / wrong_)) {}

  // At most d, and with the floor at least (d + 1) / 2. It is d where the model breaks down.
  int32_t vartime(uint32_t weight) const {
    if (weight == 0) return majority(d_);
    const double theta = unrounded_vartime(weight).value_or(d_);
    return static_cast<int32_t>(std::clamp<double>(std::ceil(theta), least_, d_));
  }

  // Nothing where the model breaks down.
  std::optional<double> unrounded_vartime(uint32_t weight) const {
    const double d = d_;
    const double p1 = weight * check_.errors / (wrong_ * d);
    const double p0 = weight * (w_ - check_.errors) / (right_ * d);
    if (!(0 < p0 && p0 < p1 && p1 < 1)) return std::nullopt;
    const double q = std::log((1 - p0) / (1 - p1));
    return (log_odds_ + d * q) / (std::log(p1 / p0) + q);
  }

  double unsatisfied_chance() const { return check_.chance; }

 private:
  // A check on w positions meets l of the t errors among n.
  struct OddOverlap {
    double chance;  // that l is odd
    double errors;  // the mean of l when it is odd, or zero if it never is
  };

  static OddOverlap odd_overlap(uint32_t n, uint32_t w, uint32_t t) {
    constexpr double kHuge = 0x1p500;
    double term = 1, all = 0, total = 0,
           moment = 0;  // hypergeometric probabilities, up to a factor
    for (uint32_t l = w + t > n ? w + t - n : 0; l <= std::min(w, t); ++l) {
      all += term;
      if (l % 2 == 1) {
        total += term;
        moment += l * term;
      }
      term *= double(w - l) * double(t - l) / (double(l + 1) * double(n + l + 1 - w - t));
      if (term > kHuge) {
        term /= kHuge;
        all /= kHuge;
        total /= kHuge;
        moment /= kHuge;
      }
    }
    return {total / all, total > 0 ? moment / total : 0};
  }

  uint32_t d_, w_;
  int32_t least_;
  double wrong_, right_;
  OddOverlap check_;
  double log_odds_;
};

// The number of errors that the model assumes, when the estimate has `standing` ones.
constexpr uint32_t model_errors(const Settings& settings, uint32_t standing) {
  if (!settings.schedule.has(Step::kBackflip)) return settings.t;
  return standing < settings.t ? settings.t - standing : 1;
}

// A rule of the caller's, asked about `count` unfinished trials at once. It writes values within
// kMaxThreshold of zero, and may throw.
using CallerRule = std::function<void(uint32_t step, size_t count, const uint32_t* weights,
                                      const uint32_t* initial_weights, int32_t* values)>;

}  // namespace gf2ring::mdpc
