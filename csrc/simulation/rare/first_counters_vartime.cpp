#include "simulation/rare/first_counters_vartime.h"

namespace gf2ring::mdpc {
namespace {

constexpr int32_t kCoarse = 64;     // the unit of a guess, in those of a score
constexpr int32_t kNegligible = 8;  // the factor below the largest effect

using RunSums = std::array<int16_t, FirstCounters::kRun>;

// Adds up the runs of cells that begin at the checks, each under its mask.
template <class Mask>
RunSums sum_runs(const int16_t* cells, Positions checks, Mask mask) {
  RunSums sums{};
  for (size_t k = 0; k < checks.size(); ++k) {
    const int16_t *const run = cells + checks[k], kept = mask(k);
    GF2RING_UNROLL
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = static_cast<int16_t>(sums[i] + (run[i] & kept));
  }
  return sums;
}

}  // namespace

FirstCounters::FirstCounters(uint32_t r, uint32_t d)
    : r_(r),
      d_(d),
      reciprocal_(reciprocal_of(r)),
      heads_(r),
      satisfied_(r + kRun),
      effects_(r + kRun) {}

// Calls visit(node, check) for the nodes of an entry, if that were at this position. An entry of
// the key must be the lifted one.
template <class Visit>
void FirstCounters::for_each_node(uint32_t entry, uint32_t position, Visit visit) const {
  if (entry >= counters_.size()) {
    entry -= static_cast<uint32_t>(counters_.size());
    const uint32_t k = entry % d_, from = position - entry / d_ * r_;
    for (uint32_t slot : slots_) visit(1 + slot * d_ + k, wrap(state_->error[slot] + from));
    return;
  }
  const uint32_t d = d_, r = r_, block = block_of(position, reciprocal_), j = position - block * r;
  const uint32_t* const support = state_->key.data() + block * d;
  const uint32_t first = 1 + entry * d;
  for (uint32_t k = 0; k < d; ++k) visit(first + k, std::min(j + support[k], j + support[k] - r));
}

void FirstCounters::toggle(uint32_t check) {
  const uint32_t change = 2 * ((heads_[check] ^= 1) & 1) - 1;
  value_.weight += change;
  satisfied_[check] = static_cast<int16_t>(~satisfied_[check]);
  for (uint32_t at = heads_[check] / 2; at; at = nodes_[at].next) {
    counters_[nodes_[at].slot] += change;
  }
}

uint32_t FirstCounters::largest_watched(const uint32_t* counters) const {
  return watched_ ? *std::max_element(counters, counters + watched_) : 0;
}

void FirstCounters::add_up() {
  int64_t score = int64_t{score_->slope} * value_.weight;
  for (const uint32_t counter : counters_) score += score_->costs[counter];
  value_.score = score, value_.watched = largest_watched(counters_.data());
}

void FirstCounters::insert(uint32_t position) {
  for_each_node(lifted_, position, [&](uint32_t node, uint32_t check) {
    toggle(check);
    const uint32_t head = heads_[check];
    counters_[nodes_[node].slot] += head & 1;
    nodes_[node].next = head / 2;
    heads_[check] = 2 * node + (head & 1);
  });
}

void FirstCounters::load(ChainState& state, const Score& score, uint32_t watched) {
  state_ = &state, score_ = &score, watched_ = watched, value_ = {};
  const auto weight = static_cast<uint32_t>(state.error.size());
  std::fill(heads_.begin(), heads_.end(), 0);
  counters_.assign(weight, 0);
  tried_.resize(weight);
  nodes_.resize(1 + size_t{weight} * d_);
  queue_.resize(nodes_.size());
  for (lifted_ = 0; lifted_ < weight; ++lifted_) {
    for_each_node(lifted_, state.error[lifted_],
                  [&, slot = lifted_](uint32_t node, uint32_t check) {
                    const uint32_t head = heads_[check];
                    nodes_[node] = {head / 2, slot};
                    heads_[check] = 2 * node + (~head & 1);
                  });
  }
  for (lifted_ = 0; lifted_ < weight; ++lifted_) {
    uint32_t counter = 0;
    for_each_node(lifted_, state.error[lifted_],
                  [&](uint32_t, uint32_t check) { counter += heads_[check] & 1; });
    counters_[lifted_] = counter;
  }
  for (uint32_t check = 0; check < r_; ++check) {
    value_.weight += heads_[check] & 1;
    satisfied_[check] = static_cast<int16_t>((heads_[check] & 1) - 1);
  }
  add_up();
}

void FirstCounters::lift(uint32_t entry) {
  lifted_ = entry;
  const std::vector<uint32_t>& error = state_->error;
  const auto weight = static_cast<uint32_t>(error.size());
  slots_.clear();
  for (uint32_t slot = 0; lifted_key() && slot < weight; ++slot) {
    if (block_of(error[slot], reciprocal_) == (entry - weight) / d_) slots_.push_back(slot);
  }
  const uint32_t position = lifted_key() ? state_->key[entry - weight] : error[entry];
  for_each_node(lifted_, position, [&](uint32_t node, uint32_t check) {
    const uint32_t head = heads_[check];
    if (uint32_t at = head / 2; at == node) {
      heads_[check] = 2 * nodes_[node].next + (head & 1);
    } else {
      while (nodes_[at].next != node) at = nodes_[at].next;
      nodes_[at].next = nodes_[node].next;
    }
    counters_[nodes_[node].slot] -= head & 1;
    toggle(check);
  });
  add_up();
}

void FirstCounters::put(uint32_t position) {
  insert(position);
  (lifted_key() ? state_->key[lifted_ - counters_.size()] : state_->error[lifted_]) = position;
  add_up();
}

// The lists go through a queue, since a branch on each link would be a coin toss.
FirstCounters::Value FirstCounters::probe(uint32_t position) {
  std::copy(counters_.begin(), counters_.end(), tried_.begin());
  const int32_t* const costs = score_->costs.data();
  const uint32_t* const heads = heads_.data();
  const Node* const nodes = nodes_.data();
  uint32_t *const counters = tried_.data(), *last = queue_.data();
  int64_t score = value_.score;
  const auto change = [&](uint32_t slot, uint32_t by) {
    score -= costs[counters[slot]];
    score += costs[counters[slot] += by];
  };
  uint32_t cleared = 0;
  const auto meet = [&](uint32_t, uint32_t check) {
    const uint32_t head = *last = heads[check];
    last += head > 1;
    cleared += head & 1;
  };
  const uint32_t checks = lifted_key() ? static_cast<uint32_t>(slots_.size()) : d_;
  if (lifted_key()) {
    for_each_node(lifted_, position, [&](uint32_t node, uint32_t check) {
      meet(node, check);
      change(nodes[node].slot, ~heads[check] & 1);
    });
  } else {
    for_each_node(lifted_, position, meet);
    score += costs[checks - cleared];
  }
  for (const uint32_t* next = queue_.data(); next != last; ++next) {
    const uint32_t odd = *next & 1;
    const Node node = nodes[*next / 2];
    change(node.slot, 1 - 2 * odd);
    *last = 2 * node.next + odd;
    last += node.next != 0;
  }
  const auto growth = static_cast<int32_t>(checks - 2 * cleared);
  return {score + int64_t{score_->slope} * growth, value_.weight + growth,
          largest_watched(counters)};
}

void FirstCounters::linearise() {
  const auto weight = static_cast<uint32_t>(counters_.size());
  const auto change = [&](uint32_t slot, uint32_t by) {
    const uint32_t now = counters_[slot], then = now + by;
    const bool can = slot != lifted_ && then <= d_;
    return static_cast<int16_t>(can ? (score_->costs[then] - score_->costs[now]) / kCoarse : 0);
  };
  rises_.resize(weight), falls_.resize(weight);
  const auto size = [&](uint32_t slot) { return std::abs(rises_[slot]) + std::abs(falls_[slot]); };
  int32_t largest = 0;
  for (uint32_t slot = 0; slot < weight; ++slot) {
    rises_[slot] = change(slot, 1), falls_[slot] = change(slot, ~0u);
    largest = std::max(largest, size(slot));
  }
  std::fill(effects_.begin(), effects_.end(), 0);
  int16_t* const effects = effects_.data();
  const int16_t* const satisfied = satisfied_.data();
  for (uint32_t slot = 0; slot < weight; ++slot) {
    if (size(slot) * kNegligible <= largest) continue;
    const int down = falls_[slot], span = rises_[slot] - down;
    const auto add = [&](uint32_t check, int sign) {
      effects[check] =
          static_cast<int16_t>(effects[check] + sign * (down + (span & satisfied[check])));
    };
    const uint32_t position = state_->error[slot];
    for_each_node(slot, position, [&](uint32_t, uint32_t check) { add(check, 1); });
    // The key still holds the lifted entry, on which no guess may depend.
    if (const uint32_t entry = lifted_ - weight; lifted_key() && entry / d_ == position / r_) {
      add(wrap(position % r_ + state_->key[entry]), -1);
    }
  }
  std::copy_n(effects_.begin(), kRun, effects_.begin() + r_);
  std::copy_n(satisfied_.begin(), kRun, satisfied_.begin() + r_);
}

std::array<FirstCounters::Value, FirstCounters::kRun> FirstCounters::guess(uint32_t first) {
  uint32_t* last = queue_.data();
  for_each_node(lifted_, first, [&](uint32_t, uint32_t check) { *last++ = check; });
  const Positions checks(queue_.data(), last);
  const auto all = [](size_t) { return -1; };
  const RunSums others = sum_runs(effects_.data(), checks, all);
  const RunSums lost = sum_runs(satisfied_.data(), checks, all);
  const bool of_key = lifted_key();
  const RunSums own = sum_runs(satisfied_.data(), of_key ? checks : Positions(),
                               [&](size_t k) { return rises_[slots_[k]]; });
  const auto [score, weight, unchanged] = value_;
  const int32_t* const costs = score_->costs.data();
  const int64_t slope = score_->slope;
  std::array<Value, kRun> values;
  for (uint32_t i = 0; i < kRun; ++i) {
    const auto gained = static_cast<uint16_t>(-lost[i]);
    const auto growth = static_cast<int32_t>(2 * gained - checks.size());
    values[i] = {
        score + kCoarse * (others[i] + own[i]) + costs[of_key ? 0 : gained] + slope * growth,
        weight + growth, unchanged};
  }
  return values;
}

}  // namespace gf2ring::mdpc
