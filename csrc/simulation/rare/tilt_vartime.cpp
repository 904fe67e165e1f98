#include "simulation/rare/tilt_vartime.h"

#include <cmath>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

constexpr double kBin = 6;  // in nats

}  // namespace

Tilt::Tilt(const Stream& stream, Mutator& mutator, Generator& generator, Judge judge)
    : r_(stream.r),
      d_(stream.d),
      n_(stream.blocks * stream.r),
      mutator_(mutator),
      generator_(generator),
      judge_(std::move(judge)),
      counters_(r_, d_),
      nothing_{std::vector<int32_t>(d_ + 1)} {}

// Draws positions for the lifted entry until one has its score and its syndrome within the bounds.
// That one is uniform among all such, since giving up depends on the misses alone.
std::optional<uint32_t> Tilt::search(uint32_t choices, Positions taken, double lowest,
                                     double highest, const Annealing& annealing) {
  double sum = 0, squares = 0;
  for (uint32_t tries = 1; tries <= annealing.tries; ++tries) {
    const uint32_t position = generator_.below(choices);
    const auto [score, weight] = counters_.probe(position);
    const double excess = static_cast<double>(score) - highest;
    if (excess <= 0 && static_cast<double>(score) >= lowest && weight >= annealing.lightest &&
        weight <= annealing.heaviest) {
      return contains(taken, position) ? std::nullopt : std::optional(position);
    }
    sum += excess, squares += excess * excess;
    if (tries < 8 || !std::has_single_bit(tries)) continue;
    // Give up if the scores, taken as normal, would not come down to the bound in all the tries.
    const double mean = sum / tries, deviation = std::sqrt(std::abs(squares / tries - mean * mean));
    const double reach = std::sqrt(2 * std::log(annealing.tries)) - 1 + 3 / std::sqrt(tries);
    if (mean > reach * deviation) break;
  }
  return std::nullopt;
}

// Slice sampling of one entry: the new position is uniform among those whose score lies under a
// random bound. That is reversible, so it may be refused if it passes no filter or does not fail.
// A much higher score seldom fails, so failures also keep to their bin of a randomly shifted grid.
bool Tilt::move(ChainState& chain, bool of_key, double beta, const Annealing& annealing) {
  std::vector<uint32_t>& entries = of_key ? chain.key : chain.error;
  const uint32_t i = generator_.below(static_cast<uint32_t>(entries.size())), old = entries[i];
  const auto score = static_cast<double>(counters_.value().score);
  double lowest = -HUGE_VAL, highest = score - std::log(uniform()) / (beta * kScoreUnit + 1e-12);
  if (annealing.failing) {
    lowest = score - uniform() * kBin / kScoreUnit;
    highest = std::min(highest, lowest + kBin / kScoreUnit);
  }
  counters_.lift(of_key ? static_cast<uint32_t>(chain.error.size()) + i : i);
  const Positions taken = of_key ? Positions(entries).subspan(i / d_ * d_, d_) : entries;
  entries[i] = search(of_key ? r_ : n_, taken, lowest, highest, annealing).value_or(old);
  uint8_t kept = entries[i] != old && (!of_key || mutator_.passes_filter(chain.key));
  if (kept && annealing.failing) judge_({&chain, 1}, &kept), ++decodings_;
  counters_.put(kept ? entries[i] : old);
  return kept;
}

Annealed Tilt::anneal(ChainState& chain, const Score& score, const Annealing& annealing) {
  counters_.load(chain, score);
  Annealed result;
  const auto rounds = static_cast<double>(annealing.rounds);
  for (uint64_t round = 1; round <= annealing.rounds; ++round) {
    const double value = kScoreUnit * static_cast<double>(counters_.value().score);
    const double deviation = value - result.mean, done = static_cast<double>(round);
    result.mean += deviation / done;
    result.variance += deviation * (value - result.mean) / rounds;
    const double beta = annealing.first + (annealing.last - annealing.first) * done / rounds;
    const bool of_key = mutator_.moves_key() && round % 2;
    (of_key ? result.accepted.key : result.accepted.error) += move(chain, of_key, beta, annealing);
    poll_now_and_then(round);
  }
  poll_interrupt();
  return result;
}

uint32_t Tilt::measure(ChainState& state, uint32_t* histogram) {
  counters_.load(state, nothing_);
  for (const uint32_t counter : counters_.counters()) ++histogram[counter];
  poll_interrupt();
  return counters_.value().weight;
}

}  // namespace gf2ring::mdpc
