#include "ring/ksquare/substitution.h"

#include <algorithm>
#include <numeric>

#include "base/interrupt.h"

namespace gf2ring {
namespace {

// Below this, moving each bit is quicker than planning the tiles.
constexpr size_t kMinTiledBits = 512;

}  // namespace

Substitution::Substitution(const Ring& ring, size_t k) : r_(ring.r()), k_(k) {
  if (r_ >= kMinTiledBits && std::gcd(k, r_) == 1) permutation_.emplace(ring.backend(), r_, k);
}

void Substitution::operator()(Word* out, const Word* a) const {
  if (permutation_) return permutation_->apply(out, a);
  const size_t words = words_for(r_);
  std::fill_n(out, words, 0);
  for (size_t i = 0, target = 0; i < words; ++i) {
    for (size_t bit = 0; bit < kWordBits; ++bit) {  // those from r up are zero
      out[target / kWordBits] ^= (a[i] >> bit & 1) << target % kWordBits;
      target += k_;
      if (target >= r_) target -= r_;
    }
    if (i % 4096 == 4095) poll_interrupt();
  }
}

double Substitution::cost() const { return permutation_ ? permutation_->cost() : 2.0 * r_; }

}  // namespace gf2ring
