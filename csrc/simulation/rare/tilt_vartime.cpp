#include "simulation/rare/tilt_vartime.h"

#include <cmath>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

constexpr uint32_t kShortlist = 96;
constexpr uint32_t kPlainTries = 256;  // in place of a shortlist: for keys, and now and then
constexpr double kHopeless = 24;     // a growth in nats that is refused without a draw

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

bool Tilt::accepts(double growth) {
  return growth <= 0 || (growth < kHopeless && uniform() < std::exp(-growth));
}

// An inner Metropolis chain moves one entry, and needs no decoding. Among failures it follows a
// stronger tilt than beta, so that its end is more likely to fail, and one more test of Metropolis
// and Hastings takes that excess back: Liu's surrogate transitions.
bool Tilt::move(Specimen& chain, bool of_key, double beta, const Annealing& annealing) {
  std::vector<uint32_t>& entries = of_key ? chain.key : chain.error;
  const uint32_t i = generator_.below(static_cast<uint32_t>(entries.size())), old = entries[i];
  const Positions rivals = of_key ? Positions(entries).subspan(i / d_ * d_, d_) : entries;
  const double guide = annealing.failing ? beta + (1 - beta) * uniform() : beta;
  const int64_t before = counters_.value().score;
  counters_.lift(of_key ? static_cast<uint32_t>(chain.error.size()) + i : i);

  Positions listed;
  uint32_t tries = annealing.tries ? annealing.tries : kPlainTries, choices = of_key ? r_ : n_;
  if (!annealing.tries && !of_key && generator_.below(8)) {
    listed = counters_.shortlist(kShortlist);
    choices = static_cast<uint32_t>(listed.size());
    tries = contains(listed, old) ? std::min(choices, 2 * kShortlist) : 0;
  }
  int64_t score = before;
  for (; tries > 0; --tries) {
    const uint32_t drawn = generator_.below(choices);
    const uint32_t position = listed.empty() ? drawn : listed[drawn];
    const auto [tried, weight] = counters_.probe(position);
    if (weight >= annealing.lightest && weight <= annealing.heaviest &&
        accepts(guide * kScoreUnit * static_cast<double>(tried - score)) &&
        !contains(rivals, position)) {
      entries[i] = position, score = tried;
    }
  }

  uint8_t kept = entries[i] != old && (!of_key || mutator_.passes_filter(chain.key)) &&
                 accepts((beta - guide) * kScoreUnit * static_cast<double>(score - before));
  if (kept && annealing.failing) judge_({&chain, 1}, &kept), ++decodings_;
  counters_.put(kept ? entries[i] : old);
  return kept;
}

Annealed Tilt::anneal(Specimen& chain, const Score& score, const Annealing& annealing) {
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

uint32_t Tilt::measure(Specimen& specimen, uint32_t* histogram) {
  counters_.load(specimen, nothing_);
  for (const uint32_t counter : counters_.counters()) ++histogram[counter];
  poll_interrupt();
  return counters_.value().weight;
}

}  // namespace gf2ring::mdpc
