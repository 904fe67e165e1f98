#include "ring/ksquare/ksquare.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "base/cache.h"
#include "kernels/linear/linear.h"
#include "ring/ksquare/network.h"
#include "ring/ksquare/tiles.h"
#include "ring/modular.h"

namespace gf2ring {
namespace {

const char* needs_odd_r(size_t r) {
  return r % 2 ? nullptr : "needs an odd r, since squaring permutes the bits only then";
}

// i * step mod r, for i < count.
std::vector<uint32_t> multiples(size_t step, size_t r, size_t count) {
  std::vector<uint32_t> out(count);
  for (size_t i = 1; i < count; ++i) {
    const size_t sum = out[i - 1] + step;
    out[i] = static_cast<uint32_t>(sum < r ? sum : sum - r);
  }
  return out;
}

size_t backward_step(size_t r, size_t k) { return power_mod((r + 1) / 2, k, r); }

PlanParameters parameters(const Ring& ring, size_t k) {
  return {static_cast<size_t>(ring.backend()), ring.r(), k};
}

void by_squarings(const Ring& ring, Word* out, const Word* a, size_t k) {
  linear_kernels_for(ring.backend()).square(out, a, ring.r(), k);
}

void by_table(const Ring& ring, Word* out, const Word* a, size_t k) {
  struct Table {
    std::vector<uint32_t> source;
    size_t bytes() const { return source.size() * sizeof(uint32_t); }
  };
  const size_t r = ring.r();
  const auto table = cached<Table>(
      {r, k}, [=] { return Table{multiples(backward_step(r, k), r, round_up(r, kWordBits))}; });
  permutation_kernels_for(ring.backend()).by_table(out, a, r, table->source.data());
}

void by_computed_indices(const Ring& ring, Word* out, const Word* a, size_t k) {
  const auto back = static_cast<uint32_t>(backward_step(ring.r(), k));
  permutation_kernels_for(ring.backend()).by_computed_indices(out, a, ring.r(), back);
}

void by_network(const Ring& ring, Word* out, const Word* a, size_t k) {
  const size_t r = ring.r();
  cached<Network>(parameters(ring, k), [&] {
    return Network(ring.backend(), multiples(power_mod(2, k, r), r, r));
  })->apply(out, a);
}

// Past this, routing takes long, and even two passes of tiles are about as fast.
constexpr size_t kMaxNetworkBits = 65536;
// Past this, the masks no longer stay in a first-level cache of 32 KB beside the other data.
constexpr size_t kCachedNetworkBits = 4608;

double network_cost(Backend backend, size_t r) {
  if (r > kMaxNetworkBits) return HUGE_VAL;
  // Only the widest vectors take masks faster than the caches supply them.
  if (permutation_kernels_for(backend).vec_bits < 512) return Network::cost(backend, r);
  return (r <= kCachedNetworkBits ? 1.2 : 1.6) * Network::cost(backend, r);
}

constexpr double kLookupCost = 33;

double permutation_cost(Backend backend, size_t r) {
  return kLookupCost + std::min(network_cost(backend, r), 1.15 * Tiles::typical_cost(backend, r));
}

// Short squarings wait for the stores of the one before.
double one_squaring_cost(Backend backend, size_t r) {
  return std::max(17.0, 4 + 0.9 * words_for(r) * linear_kernels_for(backend).square_cost);
}

double squarings_cost(Backend backend, size_t r, size_t k) {
  return 20 + (k + 0.5) * one_squaring_cost(backend, r);
}

// The cheapest way to do k squarings, for a k above most_squarings().
//
// For r = 2^v r', v squarings leave only exponents that are multiples of 2^v. On those, the other
// squarings act as any odd step that equals 2^(k - v) modulo r', which is a permutation.
struct KsquarePlan {
  size_t squarings;                                          // come first
  std::variant<std::monostate, Tiles, Network> permutation;  // if there is more to do

  size_t bytes() const {
    const Network* network = std::get_if<Network>(&permutation);
    return network ? network->bytes() : 2 * sizeof(Tiling);
  }
};

std::shared_ptr<const KsquarePlan> plan_for(const Ring& ring, size_t k) {
  return cached<KsquarePlan>(parameters(ring, k), [&]() -> KsquarePlan {
    const Backend backend = ring.backend();
    const size_t r = ring.r(), v = bit_length(r ^ (r - 1)) - 1, odd = r >> v;
    if (k <= v || odd == 1) return {smaller(k, v), {}};
    const size_t power = power_mod(2, k - v, odd), step = v == 0 || power % 2 ? power : power + odd;
    Tiles tiles(backend, r, step);
    const double network = network_cost(backend, r);
    // Some steps take tiles twice as long as the usual ones.
    if ((k - v) * one_squaring_cost(backend, r) < std::min(tiles.cost(), network)) return {k, {}};
    if (tiles.cost() <= network) return {v, std::move(tiles)};
    return {v, Network(backend, multiples(step, r, r))};
  });
}

void by_the_fastest(const Ring& ring, Word* out, const Word* a, size_t k) {
  if (k <= ring.most_squarings()) return by_squarings(ring, out, a, k);
  const auto plan = plan_for(ring, k);
  if (plan->squarings > 0) {
    by_squarings(ring, out, a, plan->squarings);
    a = out;
  }
  if (const auto* tiles = std::get_if<Tiles>(&plan->permutation)) tiles->apply(out, a);
  if (const auto* network = std::get_if<Network>(&plan->permutation)) network->apply(out, a);
}

constexpr KsquareMethod kKsquareMethods[] = {
    {"auto", no_objection, by_the_fastest}, {"squarings", no_objection, by_squarings},
    {"table", needs_odd_r, by_table},       {"computed", needs_odd_r, by_computed_indices},
    {"network", needs_odd_r, by_network},
};

}  // namespace

std::span<const KsquareMethod> ksquare_methods() { return kKsquareMethods; }

size_t most_squarings(Backend backend, size_t r) {
  const double spare = permutation_cost(backend, r) - squarings_cost(backend, r, 0);
  return static_cast<size_t>(std::max(spare / one_squaring_cost(backend, r), 1.0));
}

bool runs_as_squarings(const Ring& ring, size_t k) {
  return k <= ring.most_squarings() || plan_for(ring, k)->squarings == k;
}

double ksquare_cost(Backend backend, size_t r, size_t k) {
  return std::min(squarings_cost(backend, r, k), permutation_cost(backend, r));
}

}  // namespace gf2ring
