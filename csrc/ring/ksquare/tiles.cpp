#include "ring/ksquare/tiles.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "ring/modular.h"

namespace gf2ring {
namespace {

constexpr size_t kFactorsTried = 24;

double pass_cost(const PermutationKernels& kernels, size_t r, size_t columns, size_t strips) {
  const double transposition = (kernels.vec_bits == 512   ? 1000
                                : kernels.vec_bits == 256 ? 1100
                                                          : 1500) *
                               kernels.op_cost;
  const double copying = 10.0 * r / kernels.vec_bits * kernels.op_cost;
  return 50 + copying + ceil_div(columns, kernels.vec_bits) * strips * transposition +
         columns * (0.6 + 0.4 * strips);
}

struct Choice {
  Tiling tiling;
  double cost;
};

// By the three-distance theorem, the first u + v multiples of `step` leave gaps of two lengths,
// du and dv, where u * step = du and v * step = -dv. The subtractive Euclidean algorithm walks
// through all such pairs, and the windows must be as long as the longer gap.
Choice cheapest_tiling(const PermutationKernels& kernels, size_t r, size_t step) {
  const auto narrow = [](size_t x) { return static_cast<uint32_t>(x); };
  Choice best{{narrow(step), narrow(inverse_mod(step, r)), 0, 0},
              std::numeric_limits<double>::infinity()};
  for (size_t u = 1, v = 1, du = step, dv = r - step;;) {
    const size_t strips = ceil_div(larger(du, dv), kStripRows);
    if (const double cost = pass_cost(kernels, r, u + v, strips); cost < best.cost) {
      best = {{best.tiling.step, best.tiling.back, narrow(u + v), narrow(strips)}, cost};
    }
    if (strips == 1) return best;
    if (du < dv) {
      std::swap(u, v);
      std::swap(du, dv);
    }
    // Go on to where the windows are a strip shorter, or the other gap is the longer one.
    const size_t rounds = ceil_div(du - larger((strips - 1) * kStripRows, dv), dv);
    du -= rounds * dv;
    u += rounds * v;
  }
}

}  // namespace

double Tiles::typical_cost(Backend backend, size_t r) {
  const PermutationKernels& kernels = permutation_kernels_for(backend);
  const size_t area = r + r / 2, strips = ceil_div(area, kStripRows * kernels.vec_bits);
  return pass_cost(kernels, r, ceil_div(area, strips * kStripRows), strips);
}

Tiles::Tiles(Backend backend, size_t r, size_t step)
    : kernels_(&permutation_kernels_for(backend)), r_(r) {
  const Choice single = cheapest_tiling(*kernels_, r, step);
  passes_ = {single.tiling};
  cost_ = single.cost;
  if (cost_ < 1.8 * typical_cost(backend, r)) return;

  // A step near a simple fraction of r makes thin tiles. Two passes with other steps do not.
  for (size_t i = 1; i <= kFactorsTried; ++i) {
    const auto factor = static_cast<size_t>(std::fmod(std::sqrt(i + 0.5), 1) * r);
    if (std::gcd(factor, r) != 1) continue;
    const Choice first = cheapest_tiling(*kernels_, r, factor);
    const Choice second = cheapest_tiling(*kernels_, r, uint64_t{first.tiling.back} * step % r);
    if (first.cost + second.cost < cost_) {
      passes_ = {first.tiling, second.tiling};
      cost_ = first.cost + second.cost;
    }
  }
}

void Tiles::apply(Word* out, const Word* a) const {
  for (const Tiling& pass : passes_) {
    kernels_->by_tiles(out, a, r_, pass);
    a = out;
  }
}

}  // namespace gf2ring
