// A network on n wires pairs up its inputs and its outputs, and sends one wire of each pair through
// each of two networks of half the size. With n odd, the last wire has no partner and goes through
// the larger half. The outer levels split on the low bits of a wire's number, one for each bit of
// an index within a vector. That leaves one network across the vectors for each bit position, and
// as all of those have the same shape, they run side by side as switches.
//
// Outer stage k joins bit i of a pair's first vector to what was bit i ^ (2^k - 1) of its second.
// So wires are numbered in that basis: see place_of().
#include "ring/ksquare/network.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/interrupt.h"

namespace gf2ring {
namespace {

// Where a wire enters and leaves, for vectors of 2^levels bits. Bit k <= levels of its number
// stands for the other vector of the pair, and a change of 2^k - 1 in the index.
size_t place_of(size_t wire, unsigned levels) {
  const size_t low = wire & ((size_t{2} << levels) - 1);
  size_t parities = low;  // bit k is that of the bits from k up
  for (unsigned shift = 1; shift <= levels; shift *= 2) parities ^= parities >> shift;
  return (wire ^ low) | (parities & 1) << levels | parities >> 1;
}

class Router {
 public:
  Router(Word* masks, const PermutationKernels& kernels, size_t vectors)
      : masks_(masks),
        vec_bits_(kernels.vec_bits),
        levels_(bit_length(vec_bits_) - 1),
        first_switch_(vectors / 2 * levels_),
        first_exit_(first_switch_ + count_switches(vectors)),
        source_(vectors * vec_bits_),
        half_(vectors * vec_bits_) {}

  // Routes the n wires whose lowest `level` index bits are `low`. Uses up `destination`.
  void route_outer(uint32_t* destination, uint32_t* spare, size_t n, unsigned level, size_t low) {
    if (level == levels_) {
      next_switch_ = first_switch_;
      // Where the parity is odd, the wires of each pair lie in the opposite order.
      const size_t odd = std::popcount(low) % 2;
      for (size_t i = 0; i < n; ++i) spare[i ^ odd] = static_cast<uint32_t>(destination[i] ^ odd);
      return route_across(spare, destination, n, position(low, level));
    }
    if (n >= 1 << 14) poll_interrupt();
    const auto mark = [&](size_t first_mask, size_t stage, size_t pair, Word crossed) {
      const size_t wire = pair << (level + 1) | low;
      set(first_mask + (wire >> (levels_ + 1)) * levels_ + stage, position(wire, level), crossed);
    };
    split(destination, spare, n, [&](size_t pair, Word in, Word out) {
      mark(0, level, pair, in);
      mark(first_exit_, levels_ - 1 - level, pair, out);
    });
    route_outer(spare, destination, n / 2, level + 1, low);
    route_outer(spare + n / 2, destination + n / 2, n / 2, level + 1, low | size_t{1} << level);
  }

 private:
  static constexpr uint8_t kUnset = 2;

  // The bit position at which a wire meets its partner at this level.
  size_t position(size_t wire, unsigned level) const {
    const size_t place = place_of(wire, levels_);
    return (place & vec_bits_ ? place ^ ((size_t{1} << level) - 1) : place) & (vec_bits_ - 1);
  }

  void set(size_t mask, size_t bit, Word value) {
    masks_[(mask * vec_bits_ + bit) / kWordBits] |= value << bit % kWordBits;
  }

  // Sets the switches of one bit position, in the order in which the kernel takes them.
  void route_across(uint32_t* destination, uint32_t* spare, size_t n, size_t bit) {
    if (n == 2) set(next_switch_++, bit, destination[0]);
    if (n <= 2) return;
    const size_t entries = next_switch_, exits = entries + count_switches(n) - n / 2;
    split(destination, spare, n, [&](size_t pair, Word in, Word out) {
      set(entries + pair, bit, in);
      set(exits + pair, bit, out);
    });
    next_switch_ += n / 2;
    const size_t upper = (n + 1) / 2;
    route_across(spare, destination, upper, bit);
    route_across(spare + upper, destination + upper, n / 2, bit);
    next_switch_ += n / 2;
  }

  // Gives each wire a half, so that partners differ on both sides, by following the cycles that
  // this rule makes. Writes the halves' permutations one after the other, and calls
  // report(pair, whether its inputs cross, whether its outputs cross).
  template <class Report>
  void split(const uint32_t* destination, uint32_t* halves, size_t n, Report report) {
    uint32_t* source = source_.data();
    uint8_t* half = half_.data();
    for (uint32_t i = 0; i < n; ++i) source[destination[i]] = i;
    std::fill_n(half, n + n % 2, kUnset);
    const auto follow = [=](size_t wire) {
      while (half[wire] == kUnset) {
        half[wire] = 0;
        const size_t beside = destination[wire] ^ 1;
        if (beside == n) break;
        half[source[beside]] = 1;
        wire = source[beside] ^ 1;
      }
    };
    if (n % 2) follow(n - 1);
    for (size_t i = 0; i + 1 < n; i += 2) follow(i);

    const size_t upper = (n + 1) / 2;
    for (size_t pair = 0; pair < n / 2; ++pair) {
      const size_t crossed = half[2 * pair];
      halves[pair] = destination[2 * pair + crossed] / 2;
      halves[upper + pair] = destination[2 * pair + 1 - crossed] / 2;
      report(pair, crossed, half[source[2 * pair]]);
    }
    if (n % 2) halves[upper - 1] = destination[n - 1] / 2;
  }

  Word* masks_;
  size_t vec_bits_;
  unsigned levels_;
  size_t first_switch_, first_exit_, next_switch_ = 0;
  std::vector<uint32_t> source_;
  std::vector<uint8_t> half_;
};

}  // namespace

Network::Network(Backend backend, std::vector<uint32_t> destination)
    : kernels_(&permutation_kernels_for(backend)),
      words_(words_for(destination.size())),
      vectors_(2 * ceil_div(destination.size(), 2 * kernels_->vec_bits)) {
  const size_t vec_bits = kernels_->vec_bits, bits = destination.size();
  const unsigned levels = bit_length(vec_bits) - 1;
  destination.resize(vectors_ * vec_bits);
  std::iota(destination.begin() + bits, destination.end(), static_cast<uint32_t>(bits));

  const size_t masks = vectors_ * levels + count_switches(vectors_);
  masks_.resize(ceil_div(masks * vec_bits, 8 * sizeof(Line)));
  std::vector<uint32_t> wire_at(destination.size()), wires(destination.size());
  for (uint32_t wire = 0; wire < wires.size(); ++wire) wire_at[place_of(wire, levels)] = wire;
  for (size_t i = 0; i < wires.size(); ++i) wires[wire_at[i]] = wire_at[destination[i]];
  Router(reinterpret_cast<Word*>(masks_.data()), *kernels_, vectors_)
      .route_outer(wires.data(), destination.data(), wires.size(), 0, 0);
}

void Network::apply(Word* out, const Word* a) const {
  const auto* masks = reinterpret_cast<const Word*>(masks_.data());
  kernels_->by_network(out, a, words_, {vectors_, masks});
}

size_t Network::bytes() const { return masks_.size() * sizeof(Line); }

double Network::cost(Backend backend, size_t bits) {
  const PermutationKernels& kernels = permutation_kernels_for(backend);
  const double vectors = 2.0 * ceil_div(bits, 2 * kernels.vec_bits);
  const double stage = kernels.vec_bits == 512 ? 1.6 : 3;
  const double outer = 2 * stage * (bit_length(kernels.vec_bits) - 1);
  return 20 + vectors * (outer + 6 * std::log2(vectors)) * kernels.op_cost;
}

}  // namespace gf2ring
