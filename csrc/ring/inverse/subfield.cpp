// If 2^m = -1 modulo r, the norm N = a(x) a(1/x) of a unit has N^(2^m) = N, and
// 1/a = a(1/x) N^(2^m - 2). The chain for that power runs on halves.
//
// If m = s k, then with q = 2^s the power u = N^(q + ... + q^(k-1)) needs only a chain for k - 1,
// and 1/N = u / (u N), where u N lies in the small field GF(q).
#include "ring/inverse/subfield.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/cache.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/subfield/subfield.h"
#include "ring/inverse/addition_chain.h"
#include "ring/inverse/small_field.h"
#include "ring/ksquare/ksquare.h"
#include "ring/ksquare/network.h"
#include "ring/modular.h"

namespace gf2ring {
namespace {

// Past this many bits in a half, routing a chain's networks takes too long for what they save.
constexpr size_t kMaxNetworkHalf = 24576;

// k - 1, for an m = s k >= 2 with N^(2^m) = N.
uint32_t chain_target(size_t order, size_t s) {
  return static_cast<uint32_t>(larger(order / 2, 2) / s - 1);
}

// Where k-squaring takes the bits of a half.
std::vector<uint32_t> half_permutation(size_t r, size_t k) {
  const size_t n = r / 2, step = power_mod(2, k, r);
  std::vector<uint32_t> destination(n);
  auto exponent = static_cast<size_t>(uint64_t{n + 1} * step % r);
  for (uint32_t& to : destination) {
    to = static_cast<uint32_t>(larger(exponent, r - exponent) - n - 1);
    exponent += exponent + step < r ? step : step - r;
  }
  return destination;
}

double basis_cost(Backend backend, size_t r) {
  return 15 + r / 2 * subfield_kernels_for(backend).cost_per_bit;
}

bool prefers_networks(Backend backend, size_t r) {
  return r / 2 <= kMaxNetworkHalf &&
         Network::cost(backend, r / 2) < ksquare_cost(backend, r, r) + 2 * basis_cost(backend, r);
}

// The degree s of the small field, or 1 for none, and the time that Plan::raise then takes.
struct Way {
  size_t s;
  double cost;
};

Way cheapest_way(Backend backend, size_t r, size_t order, bool with_networks) {
  const size_t n = r / 2;
  const double basis = basis_cost(backend, r);
  const double moving =
      with_networks ? Network::cost(backend, n) : ksquare_cost(backend, r, r) + 2 * basis;
  const double product = product_cost(backend, words_for(n)) + 4.3 * basis;
  const auto chain = [=](size_t s) {
    return 3 * basis + addition_chain_length(chain_target(order, s)) * (product + moving);
  };
  Way best{1, chain(1)};
  if (!with_networks || order != r - 1) return best;
  for (size_t s = 2; s <= smaller(n, SmallField::kMaxDegree); ++s) {
    if (n % s != 0) continue;
    const double rest = s == n ? 2 * basis : chain(s) + moving + 2 * product;
    if (const double cost = rest + SmallField::cost(backend, r, s); cost < best.cost)
      best = {s, cost};
  }
  return best;
}

bool uses_networks(const Ring& ring) {
  return ring.ksquare_method() == 0 && prefers_networks(ring.backend(), ring.r());
}

class SubfieldPlan {
 public:
  SubfieldPlan(const Ring& ring, const SubfieldChain& chain)
      : kernels_(&subfield_kernels_for(ring.backend())),
        n_(ring.r() / 2),
        s_(chain.s),
        words_(round_up(words_for(n_), kSubfieldBlock * kMaxVecWords)),
        product_(ring.backend(), words_for(n_), ring.mul_method()),
        addends_(chain.addends) {
    if (s_ > 1) small_field_.emplace(ring.backend(), ring.r(), s_);
    if (small_field_ && s_ == n_) return;
    const bool with_networks = uses_networks(ring);
    const auto route = [&](uint32_t k) {
      if (with_networks && !networks_.contains(k)) {
        networks_.try_emplace(k, ring.backend(), half_permutation(ring.r(), k * s_));
      }
    };
    for (const uint32_t k : addends_) route(k);
    if (small_field_) route(1);
  }

  // Replaces a palindrome of odd weight by its power 2^m - 2.
  void raise(const Ring& ring, Word* palindrome) const {
    Scratch scratch;
    Word *f = scratch.words(words_), *moved = scratch.words(words_);
    Word* product = scratch.words(2 * words_ + 4 * kMaxVecWords) + kMaxVecWords;
    kernels_->halve(f, palindrome, ring.r());
    if (small_field_ && s_ == n_) {
      small_field_->invert(f, f);
      return kernels_->unhalve(palindrome, f, ring.r());
    }

    // f stands for N^(1 + q + ... + q^(value-1)). Its powers are kept if a later step adds this
    // value.
    struct Kept {
      uint32_t value;
      const Word* powers;
      Product::Tape tape;
    } kept[32];

    // f = f^(q^value) times what was kept. `moved` keeps the powers of the first factor.
    const auto step = [&](Kept& factor) {
      const uint32_t k = factor.value;
      if (networks_.empty()) {
        kernels_->unhalve(palindrome, f, ring.r());
        ring.ksquare(palindrome, palindrome, k);
        kernels_->halve(moved, palindrome, ring.r());
        poll_interrupt();
      } else {
        networks_.find(k)->second.apply(moved, f);
      }
      kernels_->to_powers(moved, moved, n_);
      product_(product, moved, factor.powers, factor.tape);
      kernels_->from_product(f, product, n_);
    };

    Word *const first = scratch.words(words_), *const powers = scratch.words(words_);
    kernels_->to_powers(first, f, n_);
    kept[0] = {1, first, product_.new_single_tape(scratch)};
    size_t count = 1;
    std::fill_n(moved, words_, 0);
    uint32_t value = 1;
    for (auto k = addends_.begin(); k != addends_.end(); value += *k++) {
      const bool needed_later = std::find(k + 1, addends_.end(), value) != addends_.end();
      if (value > 1 && (*k == value || needed_later)) {
        Word* to = needed_later ? scratch.words(words_) : powers;
        kernels_->to_powers(to, f, n_);
        kept[count++] = {value, to,
                         needed_later ? product_.new_single_tape(scratch) : Product::Tape{}};
      }
      step(*std::find_if(kept, kept + count, [k](const Kept& x) { return x.value == *k; }));
    }
    if (small_field_) {
      step(kept[0]);
      small_field_->invert(f, f);
      kernels_->to_powers(f, f, n_);
      product_(product, moved, f);
      kernels_->from_product(f, product, n_);
    }
    kernels_->unhalve(palindrome, f, ring.r());
    if (!small_field_) ring.square(palindrome, palindrome);
  }

  size_t bytes() const {
    size_t total = addends_.size() * sizeof(uint32_t) + (small_field_ ? small_field_->bytes() : 0);
    for (const auto& [k, network] : networks_) total += network.bytes() + 2 * sizeof(Network);
    return total;
  }

 private:
  const SubfieldKernels* kernels_;
  size_t n_, s_, words_;
  Product product_;
  std::vector<uint32_t> addends_;
  std::map<uint32_t, Network> networks_;  // by k; if empty, the ring does the k-squarings
  std::optional<SmallField> small_field_;
};

}  // namespace

const char* subfield_objection(size_t r) {
  if (r % 2 && power_mod(2, order_of_two(r) / 2, r) == r - 1) return nullptr;
  return "needs an odd r modulo which -1 is a power of 2";
}

SubfieldChain subfield_chain(const Ring& ring) {
  const size_t s = cheapest_way(ring.backend(), ring.r(), ring.order(), uses_networks(ring)).s;
  if (s > 1 && s == ring.r() / 2) return {s, {}};
  return {s, addition_chain(chain_target(ring.order(), s))};
}

Word invert_subfield(const Ring& ring, Word* out, const Word* a) {
  const PlanParameters parameters{static_cast<size_t>(ring.backend()), ring.r(), ring.mul_method(),
                                  ring.ksquare_method() == 0};
  const auto plan =
      cached<SubfieldPlan>(parameters, [&] { return SubfieldPlan(ring, subfield_chain(ring)); });
  Scratch scratch;
  Word *conjugate = scratch.words(ring.words()), *result = scratch.words(ring.words());
  ring.conjugate(conjugate, a);
  Product::Tape tape = ring.new_single_tape(scratch);
  ring.mul(result, a, conjugate, tape);
  plan->raise(ring, result);
  ring.mul(result, result, conjugate, tape);
  const Word unit = ring.is_inverse(a, result);
  std::copy_n(result, ring.words(), out);
  return unit;
}

double subfield_cost(Backend backend, size_t r) {
  const size_t order = order_of_two(r);
  const double whole = product_cost(backend, words_for(r)) + 50;
  return 100 + (order == r - 1 ? 2 : 3) * whole +
         cheapest_way(backend, r, order, prefers_networks(backend, r)).cost;
}

}  // namespace gf2ring
