#include "mdpc/population_vartime.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

constexpr uint32_t kSurvivorsPerChain = 4;  // those kept, from which the next chains are drawn
constexpr uint32_t kReturnsPerSurvivor = 2, kMostTriesPerSurvivor = 64;
constexpr uint32_t kMovesPerLook = 2;  // for each chain, between looks at the overlaps

bool contains(Positions positions, uint32_t position) {
  return std::find(positions.begin(), positions.end(), position) != positions.end();
}

}  // namespace

Population::Population(const Stream& stream, uint64_t index, uint32_t chains,
                       std::optional<uint32_t> marked_block, Judge judge)
    : stream_(stream),
      r_(stream.r),
      d_(stream.d),
      n_(stream.blocks * stream.r),
      size_(chains),
      marked_(marked_block),
      judge_(std::move(judge)),
      generator_(stream.key, ~index),
      sampler_(stream),
      problem_(stream.r, stream.blocks),
      batch_(kSurvivorsPerChain * chains),
      failed_(batch_.size()),
      meetings_(n_) {}

void Population::judge(size_t count) {
  poll_interrupt();
  if (count) judge_({batch_.data(), count}, failed_.data());
  decodings_ += count;
}

uint32_t Population::word_position(const Specimen& specimen, uint32_t i) const {
  return *marked_ * r_ + (specimen.key[*marked_ * d_ + i] + specimen.shift) % r_;
}

uint32_t Population::new_inside(const Specimen& specimen) {
  for (;;) {
    const uint32_t position = word_position(specimen, generator_.below(d_));
    if (!contains(specimen.error, position)) return position;
  }
}

uint32_t Population::new_outside(const Specimen& specimen) {
  for (;;) {
    const uint32_t position = generator_.below(n_);
    if (contains(specimen.error, position)) continue;
    if (marked_ != position / r_) return position;
    const Positions block = Positions(specimen.key).subspan(*marked_ * d_, d_);
    if (!contains(block, (position % r_ + r_ - specimen.shift) % r_)) return position;
  }
}

void Population::draw(Specimen& specimen, uint32_t weight, uint32_t overlap) {
  sampler_.draw_key(generator_, problem_);
  specimen.key.clear();
  for (const Support& block : problem_.h) {
    specimen.key.insert(specimen.key.end(), block.positions().begin(), block.positions().end());
  }
  if (!marked_) {
    problem_.error.draw(generator_, weight, n_);
    specimen.error = problem_.error.positions();
    return;
  }
  specimen.shift = generator_.below(r_);
  specimen.error.clear();
  for (uint32_t i = 0; i < weight; ++i) {
    specimen.error.push_back(i < overlap ? new_inside(specimen) : new_outside(specimen));
    poll_now_and_then(i);
  }
}

// Both kinds of move are symmetric and stay on the level, so accepting those that still fail keeps
// the uniform law on its failures. They return false if there is nothing to decode.
bool Population::move_error(Specimen& specimen) {
  const auto outside = static_cast<uint32_t>(specimen.error.size()) - inside_;
  if (inside_ && generator_.below(2)) {
    if (inside_ == d_) return false;
    const uint32_t position = new_inside(specimen);
    specimen.error[generator_.below(inside_)] = position;
  } else {
    if (outside == 0 || outside == n_ - (marked_ ? d_ : 0)) return false;
    const uint32_t position = new_outside(specimen);
    specimen.error[inside_ + generator_.below(outside)] = position;
  }
  return true;
}

bool Population::move_key(Specimen& specimen) {
  const uint32_t i = generator_.below(stream_.blocks * d_), block = i / d_;
  const uint32_t to = generator_.below(r_);
  if (contains(Positions(specimen.key).subspan(block * d_, d_), to)) return false;
  const uint32_t from = std::exchange(specimen.key[i], to);
  if (marked_ == block) {  // the error follows the word, so that they share as many positions
    const uint32_t left = block * r_ + (from + specimen.shift) % r_;
    const uint32_t reached = word_position(specimen, i % d_);
    for (uint32_t& position : specimen.error) {
      position = position == left ? reached : position == reached ? left : position;
    }
  }
  if (stream_.keys != KeyClass::kFiltered) return true;
  problem_.set_key(specimen.key);
  return sampler_.passes_filter(problem_.h);
}

void Population::step_onward(Specimen& specimen) {
  std::vector<uint32_t>& error = specimen.error;
  if (marked_) {
    std::swap(error[generator_.below(inside_)], error[inside_ - 1]);
    error[inside_ - 1] = new_outside(specimen);
  } else {
    error[generator_.below(static_cast<uint32_t>(error.size()))] = error.back();
    error.pop_back();
  }
}

void Population::step_back(Specimen& specimen, uint32_t inside) {
  std::vector<uint32_t>& error = specimen.error;
  if (!marked_) return error.push_back(new_outside(specimen));
  const auto outside = static_cast<uint32_t>(error.size()) - inside;
  std::swap(error[inside + generator_.below(outside)], error[inside]);
  error[inside] = new_inside(specimen);
}

// The largest overlap with a near-codeword; and, if the marked word has it, how many words do. They
// share the error equally.
std::pair<uint32_t, uint32_t> Population::nearest_words(const Specimen& specimen) {
  const auto for_each_meeting = [&](auto&& act) {
    for (const uint32_t position : specimen.error) {
      const uint32_t block = position / r_, j = position % r_;
      for (const uint32_t p : Positions(specimen.key).subspan(block * d_, d_)) {
        act(meetings_[position - p + (j < p ? r_ : 0)]);
      }
    }
  };
  uint32_t largest = 0, ties = 0;
  for_each_meeting([&](uint32_t& met) { largest = std::max(largest, ++met); });
  const bool attains = marked_ && meetings_[*marked_ * r_ + specimen.shift] == largest;
  for_each_meeting([&](uint32_t& met) { ties += std::exchange(met, 0) == largest; });
  return {largest, attains ? ties : 0};
}

Count Population::count(uint32_t weight, uint32_t overlap, uint64_t wanted, uint64_t most) {
  Count count;
  std::vector<Specimen> found;
  while (count.failures < wanted && count.trials < most) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(batch_.size(), most - count.trials));
    for (size_t i = 0; i < size; ++i) draw(batch_[i], weight, overlap);
    judge(size);
    count.trials += size;
    for (size_t i = 0; i < size; ++i) {
      if (!failed_[i]) continue;
      ++count.failures;
      const uint32_t ties = marked_ ? nearest_words(batch_[i]).second : 0;
      count.nearest += ties && generator_.below(ties) == 0;  // by lot, to keep the count binomial
      if (found.size() < size_) found.push_back(batch_[i]);
    }
  }
  example_ = found.empty() ? Specimen{} : found.front();
  if (found.size() == size_) {
    chains_ = std::move(found);
    inside_ = overlap;
  }
  return count;
}

Visit Population::visit(const Quotas& quotas) {
  if (chains_.empty()) throw std::logic_error("the population has no failures to start from");
  Visit visit;
  visit.overlaps.resize(d_ + 1);
  std::vector<Survivor> kept;  // a uniform sample of the survivors
  std::vector<uint32_t> movers;
  const auto try_each = [&](auto&& step) {
    for (uint32_t i = 0; i < size_; ++i) step(batch_[i] = chains_[i]);
    judge(size_);
  };

  uint64_t tallied = 0, look_every = 1;
  for (uint64_t round = 0; round < quotas.most_rounds && !visit.complete; ++round) {
    movers.clear();
    for (uint32_t i = 0; i < size_; ++i) {
      Specimen& moved = batch_[movers.size()] = chains_[i];
      const bool of_key = stream_.keys != KeyClass::kGiven && generator_.below(2);
      if (of_key ? move_key(moved) : move_error(moved)) movers.push_back(i);
    }
    judge(movers.size());
    visit.proposed += size_;
    for (size_t i = 0; i < movers.size(); ++i) {
      if (failed_[i]) std::swap(chains_[movers[i]], batch_[i]);
      visit.accepted += failed_[i];
    }
    if (visit.accepted < quotas.burn_in) continue;

    if (tallied == 0) look_every += kMovesPerLook * visit.proposed / (visit.accepted + 1);
    if (tallied % look_every == 0) {
      for (const Specimen& specimen : chains_) {
        const auto [overlap, ties] = nearest_words(specimen);
        ++visit.overlaps[overlap];
        if (ties) visit.nearest += 1.0 / ties;
      }
    }
    if (quotas.returns && tallied % quotas.back_every == 0) {
      try_each([&](Specimen& specimen) { step_back(specimen, inside_); });
      visit.back += size_;
      visit.returns += std::accumulate(failed_.begin(), failed_.begin() + size_, 0u);
    }
    if (quotas.survivors && tallied % quotas.onward_every == 0) {
      try_each([&](Specimen& specimen) { step_onward(specimen); });
      visit.onward += size_;
      for (uint32_t i = 0; i < size_; ++i) {
        if (!failed_[i]) continue;
        if (++visit.survivors <= batch_.size()) {
          kept.push_back({batch_[i], i});
        } else if (const uint64_t at = generator_.next() % visit.survivors; at < kept.size()) {
          kept[at] = {batch_[i], i};
        }
      }
    }
    ++tallied;
    visit.complete = visit.accepted >= quotas.moves && visit.returns >= quotas.returns &&
                     (visit.survivors >= quotas.survivors || visit.onward >= quotas.most_onward);
  }
  example_ = chains_[generator_.below(size_)];
  if (!kept.empty()) advance(kept, visit);
  return visit;
}

// A survivor is met in proportion to its own chance b of failing after a step back. The wait for
// such steps estimates 1 / b, which makes the survivors nearly uniform. Mixing does the rest.
std::vector<uint64_t> Population::start_weights(const std::vector<Survivor>& survivors) {
  std::vector<uint64_t> tries(survivors.size());
  std::vector<uint32_t> returns(survivors.size()), waiting(survivors.size());
  std::iota(waiting.begin(), waiting.end(), 0u);
  for (uint32_t turn = 0; turn < kMostTriesPerSurvivor && !waiting.empty(); ++turn) {
    for (size_t i = 0; i < waiting.size(); ++i) {
      step_back(batch_[i] = survivors[waiting[i]].specimen, inside_);
    }
    judge(waiting.size());
    for (size_t i = 0; i < waiting.size(); ++i) {
      ++tries[waiting[i]];
      returns[waiting[i]] += failed_[i];
    }
    std::erase_if(waiting, [&](uint32_t i) { return returns[i] == kReturnsPerSurvivor; });
  }
  return tries;
}

// Systematic resampling: evenly spaced marks on the survivors' weights, laid end to end.
void Population::advance(const std::vector<Survivor>& survivors, Visit& visit) {
  if (marked_) --inside_;
  const std::vector<uint64_t> weights = start_weights(survivors);
  std::vector<uint32_t> order(survivors.size());
  std::iota(order.begin(), order.end(), 0u);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return survivors[i].parent; });

  const uint64_t total = std::accumulate(weights.begin(), weights.end(), uint64_t{0});
  uint64_t mark = generator_.next() % total, end = 0;
  visit.children.resize(size_);
  size_t chain = 0;
  for (const uint32_t i : order) {
    for (end += weights[i] * size_; mark < end; mark += total) {
      chains_[chain++] = survivors[i].specimen;
      ++visit.children[survivors[i].parent];
    }
  }
}

}  // namespace gf2ring::mdpc
