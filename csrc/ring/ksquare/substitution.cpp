// With g = gcd(k, r), the map has three steps: reduce modulo x^(r/g) - 1, permute there by k/g, and
// move bit i to bit i g. The last is part of a permutation too, that by g modulo r + 1.
#include "ring/ksquare/substitution.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/cache.h"
#include "ring/algebra/divisors.h"
#include "ring/ksquare/tiles.h"

namespace gf2ring {
namespace {

// Whether tiles are quicker than moving each of `period` bits.
bool tiles_pay(size_t period, size_t r) { return period > 128 + r / 16; }

}  // namespace

struct Substitution::Plan {
  std::optional<Tiles> permute, spread;
  size_t bytes() const { return 4 * sizeof(Tiling); }
};

Substitution::Substitution(const Ring& ring, size_t k)
    : backend_(ring.backend()), r_(ring.r()), k_(k), period_(r_ / std::gcd(k, r_)) {
  if (!tiles_pay(period_, r_)) return;
  plan_ = cached<Plan>({static_cast<size_t>(backend_), r_, k}, [&] {
    const size_t g = r_ / period_;
    Plan plan;
    if (k != g) plan.permute.emplace(backend_, period_, k / g);
    if (g > 1) plan.spread.emplace(backend_, r_ + 1, g);
    return plan;
  });
}

void Substitution::operator()(Word* out, const Word* a) const {
  if (plan_ && plan_->permute && !plan_->spread) return plan_->permute->apply(out, a);
  Scratch scratch;
  Word* const bits = scratch.zeroed_words(words_for(r_ + 1));
  fold_to_divisor(backend_, bits, period_, a, r_);
  if (plan_) {
    if (plan_->permute) plan_->permute->apply(bits, bits);
    if (plan_->spread) plan_->spread->apply(bits, bits);
    std::copy_n(bits, words_for(r_), out);
    return;
  }
  std::fill_n(out, words_for(r_), 0);
  for (size_t i = 0, to = 0; i < period_; ++i, to += to + k_ < r_ ? k_ : k_ - r_) {
    out[to / kWordBits] ^= (bits[i / kWordBits] >> i % kWordBits & 1) << to % kWordBits;
  }
}

}  // namespace gf2ring
