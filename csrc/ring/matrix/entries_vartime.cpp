#include "ring/matrix/entries_vartime.h"

#include <algorithm>

#include "base/interrupt.h"
#include "kernels/divsteps/divsteps.h"
#include "ring/algebra/batch.h"
#include "ring/algebra/division_vartime.h"

namespace gf2ring {
namespace {

// The products of a row are made this many at a time, or one at a time if they are long.
constexpr size_t kProducts = 64, kMaxBatchedWords = 2048;

size_t products_at_once(size_t words) { return words <= kMaxBatchedWords ? kProducts : 1; }

// For a nonzero element.
size_t lowest_term(const Word* a) {
  size_t i = 0;
  while (a[i] == 0) ++i;
  return i * kWordBits + std::countr_zero(a[i]);
}

}  // namespace

LongEntries::LongEntries(const Ring& ring)
    : ring_(ring), space_((6 + products_at_once(ring.words())) * ring.words()) {
  Word* next = space_.data();
  for (Word** element : {&u_, &v_, &s_, &t_, &d_, &rest_, &products_}) {
    *element = next;
    next += words();
  }
}

bool LongEntries::is_zero(const Word* a) const {
  return std::all_of(a, a + words(), [](Word w) { return w == 0; });
}

size_t LongEntries::length(const Word* a) const {
  size_t n = words();
  while (n > 0 && a[n - 1] == 0) --n;
  return n ? n * kWordBits - std::countl_zero(a[n - 1]) : 0;
}

// Where 2 is primitive, the weight tells a unit, and its inverse is quicker than a gcd.
bool LongEntries::is_evident_unit(const Word* a) const {
  return ring_.order() == ring_.r() - 1 && ring_.is_unit(a);
}

size_t LongEntries::pivot_cost(const Word* a) const {
  const size_t bits = length(a);
  if (bits <= 1) return bits;
  if (bits == lowest_term(a) + 1) return 2;
  return is_evident_unit(a) ? 3 : 3 + bits;
}

Reduction LongEntries::reduce(const Word* a, const Word* b) {
  const size_t n = words(), bits = length(a), low = lowest_term(a);
  if (bits == 1) return {a, nullptr, std::copy_n(b, n, s_) - n, a, true};
  std::copy_n(a, n, t_);
  if (bits == low + 1 || is_evident_unit(a)) {
    std::copy_n(b, n, s_);
    std::fill_n(v_, n, 0);
    if (bits == low + 1) {
      ring_.conjugate(u_, a);
    } else {
      ring_.invert(u_, a);
    }
    return {u_, v_, s_, t_, false};
  }
  divide_vartime(ring_, s_, rest_, b, a);
  if (is_zero(rest_)) return {nullptr, nullptr, s_, nullptr, true};

  // Divsteps need a constant term. Their identity holds before the reduction modulo x^r - 1, so
  // it can be divided by d, and that gives the determinant.
  const size_t down = (ring_.r() - low) % ring_.r();
  ring_.shift(d_, a, down);
  divstep_kernels_for(ring_.backend()).bezout(u_, v_, d_, b, ring_.r());
  ring_.shift(u_, u_, down);
  ring_.mul(d_, u_, a);
  multiply_add(d_, v_, b, d_, 1);
  std::copy_n(b, n, s_);
  divide(s_, d_);
  divide(t_, d_);
  return {u_, v_, s_, t_, false};
}

Reduction LongEntries::reduce_modulus(const Word* a) {
  std::fill_n(s_, words(), 0);
  if (length(a) == lowest_term(a) + 1) {
    ring_.conjugate(u_, a);
  } else if (is_evident_unit(a)) {
    ring_.invert(u_, a);
  } else if (!divstep_kernels_for(ring_.backend()).bezout(nullptr, u_, s_, a, ring_.r())) {
    ring_.mul(d_, u_, a);
    divide_modulus_vartime(ring_, s_, d_);
  }
  return {u_, nullptr, s_, nullptr, length(a) == 1};
}

void LongEntries::multiply_add(Word* out, const Word* c, const Word* a, const Word* b,
                               size_t count) {
  const size_t n = words(), most = products_at_once(n), bits = length(c);
  if (bits > 1 && batch::share_products(ring_, count)) {
    return multiply_add_in_lanes(out, c, a, b, count);
  }
  const auto write = [=](size_t i, const Word* product) {
    Word* to = out + i * n;
    if (!b) return void(std::copy_n(product, n, to));
    const Word* addend = b + i * n;
    for (size_t k = 0; k < n; ++k) to[k] = product[k] ^ addend[k];
  };
  for (size_t i = 0; i < count;) {
    size_t places[kProducts], found = 0;
    for (; i < count && found < most; ++i) {
      if (bits == 0 || is_zero(a + i * n)) {
        if (!b) std::fill_n(out + i * n, n, 0);
        if (b && b != out) std::copy_n(b + i * n, n, out + i * n);
      } else if (bits > 1) {
        places[found++] = i;
      } else if (b || out != a) {
        write(i, a + i * n);
      }
    }
    if (found == 0) break;
    ring_.mul_many(
        products_, found, [&](size_t k) { return a + places[k] * n; }, [=](size_t) { return c; });
    for (size_t k = 0; k < found; ++k) write(places[k], products_ + k * n);
    if (found * n >= 256) poll_interrupt();
  }
}

// Short products cost less than a test for zero in each, so only runs of zeros are passed over.
void LongEntries::multiply_add_in_lanes(Word* out, const Word* c, const Word* a, const Word* b,
                                        size_t count) {
  const size_t n = words(), run = smaller(count, kProducts / 2) * n;
  Word* const factors = products_ + run;
  for (size_t k = 0; k < run; ++k) factors[k] = k < n ? c[k] : factors[k - n];
  for (size_t i = 0; i < count * n; i += run) {
    const size_t size = smaller(run, count * n - i);
    const Word* product = a + i;
    if (std::any_of(product, product + size, [](Word w) { return w != 0; })) {
      batch::mul(ring_, products_, product, factors, size / n);
      product = products_;
    }
    if (b) {
      for (size_t k = 0; k < size; ++k) out[i + k] = product[k] ^ b[i + k];
    } else if (product != out + i) {
      std::copy_n(product, size, out + i);
    }
  }
}

void LongEntries::divide(Word* a, const Word* divisor) {
  if (length(divisor) > 1 && !is_zero(a)) divide_vartime(ring_, a, rest_, a, divisor);
}

}  // namespace gf2ring
