#include "ring/ring.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "base/contract.h"
#include "base/ct.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "kernels/linear/linear.h"
#include "ring/algebra/divisors.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/modular.h"

namespace gf2ring {

// Made at the first inversion, since weighing the methods takes longer than making a ring.
struct Ring::Choice {
  std::atomic<const InverseMethod*> method = nullptr;
};

Ring::Ring(size_t r, Backend backend, size_t mul_method, size_t ksquare_method)
    : r_(r),
      order_(order_of_two(r)),
      most_squarings_(gf2ring::most_squarings(backend, r)),
      backend_(backend),
      mul_method_(mul_method),
      ksquare_method_(ksquare_method),
      product_(backend, words_for(r), mul_method),
      inverse_choice_(std::make_shared<Choice>()) {}

void Ring::mul(Word* out, const Word* a, const Word* b, size_t threads) const {
  GF2RING_REQUIRE_OF_SECRET(has_zero_padding(a, r_) && has_zero_padding(b, r_));
  Scratch scratch;
  Word* product = scratch.words(2 * words() + kFoldSlack);
  product_(product, a, b, threads);
  linear_kernels_for(backend_).fold(out, product, r_);
}

void Ring::mul(Word* out, const Word* a, const Word* b, Product::Tape& tape) const {
  Scratch scratch;
  Word* product = scratch.words(2 * words() + kFoldSlack);
  product_(product, a, b, tape);
  linear_kernels_for(backend_).fold(out, product, r_);
}

void Ring::mul_many(Word* out, size_t count, const Product::Operands& a, const Product::Operands& b,
                    size_t threads, Product::Tape* tape) const {
  const auto fold = [&](size_t i, const Word* product) {
    linear_kernels_for(backend_).fold(out + i * words(), product, r_);
    if (i % 32 == 31) poll_interrupt();
  };
  product_.many(count, a, b, fold, threads, tape);
}

void Ring::square(Word* out, const Word* a) const {
  linear_kernels_for(backend_).square(out, a, r_, 1);
}

void Ring::ksquare(Word* out, const Word* a, size_t k) const {
  if (k == 0) {
    std::memmove(out, a, words() * sizeof(Word));
  } else {
    ksquare_methods()[ksquare_method_].ksquare(*this, out, a, k);
  }
}

void Ring::shift(Word* out, const Word* a, size_t k) const {
  linear_kernels_for(backend_).shift(out, a, r_, k);
}

void Ring::conjugate(Word* out, const Word* a) const {
  linear_kernels_for(backend_).conjugate(out, a, r_);
}

Word Ring::is_unit(const Word* a) const {
  Word mask;
  are_units(*this, &mask, a, 1);
  return mask;
}

Word Ring::is_inverse(const Word* a, const Word* candidate) const {
  if (order_ == r_ - 1) return is_unit(a);
  Scratch scratch;
  Word* product = scratch.words(words());
  mul(product, a, candidate);
  product[0] ^= 1;
  return ct::zero_mask(counter_kernels_for(backend_).weight(product, words()));
}

const InverseMethod& fastest_inverse_method(Backend backend, size_t r) {
  const InverseMethod* best = nullptr;
  double least = 0;
  for (const InverseMethod& method : inverse_methods()) {
    if (!method.constant_time || !method.cost || method.objection(r)) continue;
    if (const double cost = method.cost(backend, r); !best || cost < least) {
      best = &method;
      least = cost;
    }
  }
  return *best;
}

const InverseMethod& Ring::fastest_inverse() const {
  std::atomic<const InverseMethod*>& method = inverse_choice_->method;
  if (!method) method = &fastest_inverse_method(backend_, r_);
  return *method;
}

Word Ring::invert(Word* out, const Word* a) const {
  return fastest_inverse().invert(*this, out, a);
}

Word Ring::invert_many(Word* out, const Word* a, size_t count) const {
  if (count == 0) return ~Word{0};
  const size_t n = words();
  const auto times = [this](size_t i, Word* product, const Word* x, const Word* y) {
    mul(product, x, y);
    if (i % 16 == 0) poll_interrupt();
  };
  // out[i] = a[0] ... a[i], and then from the top down, with `rest` the inverse of that product.
  std::copy_n(a, n, out);
  for (size_t i = 1; i < count; ++i) times(i, out + i * n, out + (i - 1) * n, a + i * n);
  Scratch scratch;
  Word* rest = scratch.words(n);
  const Word all_units = invert(rest, out + (count - 1) * n);
  for (size_t i = count - 1; i > 0; --i) {
    times(i, out + i * n, rest, out + (i - 1) * n);
    mul(rest, rest, a + i * n);
  }
  std::copy_n(rest, n, out);
  return all_units;
}

double Ring::mul_cost() const { return product_.cost(); }

}  // namespace gf2ring
