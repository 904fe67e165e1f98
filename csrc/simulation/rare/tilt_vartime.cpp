#include "simulation/rare/tilt_vartime.h"

#include <cmath>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

constexpr double kBin = 6;  // in nats
constexpr uint32_t kPlainTries = 8;
// In deviations of the score: how far the mean may lie above a bound for a search to go on, and how
// far a guess may for its position to be probed.
constexpr double kReach = 3.5, kLeeway = 1;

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

// Looks for a new position of the lifted entry, with its score and its measure within the bounds.
// The chance of going from one such position to another is that of going back.
std::optional<uint32_t> Tilt::search(uint32_t old, uint32_t choices, double lowest, double highest,
                                     const Annealing& annealing) {
  const auto lies_in = [&](FirstCounters::Value value, double low, double high) {
    const auto score = static_cast<double>(value.score);
    const uint32_t measure = annealing.measure(value);
    return (score <= high) & (score >= low) & (measure >= annealing.least) &
           (measure <= annealing.most);
  };
  // The first uniform position that fits is uniform among those that do.
  const uint32_t tries = std::min(annealing.tries, kPlainTries);
  double sum = 0, squares = 0;
  for (uint32_t i = 0; i < tries; ++i) {
    const uint32_t position = generator_.below(choices);
    const FirstCounters::Value value = counters_.probe(position);
    if (lies_in(value, lowest, highest)) return position;
    const double excess = static_cast<double>(value.score) - highest;
    sum += excess, squares += excess * excess;
  }
  const double mean = sum / tries, deviation = std::sqrt(std::abs(squares / tries - mean * mean));
  constexpr uint32_t kRun = FirstCounters::kRun;
  if (tries == annealing.tries || r_ < kRun || mean > kReach * deviation) return std::nullopt;

  // Few fit, so take runs of positions, and probe only where the guess is near. If f(x) runs have
  // x as their first fit, this goes from x to y with a chance proportional to f(x) f(y).
  counters_.linearise();
  const auto after = [&](uint32_t position, uint32_t by) {
    return position - position % r_ + (position + by) % r_;
  };
  const auto first_fit = [&](uint32_t first) -> std::optional<uint32_t> {
    const auto guesses = counters_.guess(first);
    for (uint32_t i = 0; i < kRun; ++i) {
      if (!lies_in(guesses[i], -HUGE_VAL, highest + kLeeway * deviation)) continue;
      if (lies_in(counters_.probe(after(first, i)), lowest, highest)) return after(first, i);
    }
    return std::nullopt;
  };
  if (first_fit(after(old, r_ - generator_.below(kRun))) != old) return std::nullopt;
  for (uint32_t tried = tries; tried < annealing.tries; tried += kRun) {
    if (const auto found = first_fit(generator_.below(choices))) return found;
  }
  return std::nullopt;
}

// Slice sampling of one entry: the new position is uniform among those whose score lies under a
// random bound. That is reversible, so it may be refused if it passes no filter or does not fail.
// A much higher score seldom fails, so failures also keep to their bin of a randomly shifted grid.
bool Tilt::move(ChainState& chain, bool of_key, double beta, const Annealing& annealing) {
  std::vector<uint32_t>& entries = of_key ? chain.key : chain.error;
  const uint32_t i = generator_.below(static_cast<uint32_t>(entries.size())), old = entries[i];
  if (!of_key && i < annealing.watched) return false;
  const auto score = static_cast<double>(counters_.value().score);
  double lowest = -HUGE_VAL, highest = score - std::log(uniform()) / (beta * kScoreUnit + 1e-12);
  if (annealing.failing) {
    lowest = score - uniform() * kBin / kScoreUnit;
    highest = std::min(highest, lowest + kBin / kScoreUnit);
  }
  counters_.lift(of_key ? static_cast<uint32_t>(chain.error.size()) + i : i);
  const Positions taken = of_key ? Positions(entries).subspan(i / d_ * d_, d_) : entries;
  const uint32_t found = search(old, of_key ? r_ : n_, lowest, highest, annealing).value_or(old);
  if (!contains(taken, found)) entries[i] = found;
  uint8_t kept = entries[i] != old && (!of_key || mutator_.passes_filter(chain.key));
  if (kept && annealing.failing) judge_({&chain, 1}, &kept), ++decodings_;
  counters_.put(kept ? entries[i] : old);
  return kept;
}

Annealed Tilt::anneal(ChainState& chain, const Score& score, const Annealing& annealing) {
  counters_.load(chain, score, annealing.watched);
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
  result.measure = annealing.measure(counters_.value());
  return result;
}

uint32_t Tilt::measure(ChainState& state, uint32_t* histogram) {
  counters_.load(state, nothing_);
  for (const uint32_t counter : counters_.counters()) ++histogram[counter];
  poll_interrupt();
  return counters_.value().weight;
}

}  // namespace gf2ring::mdpc
