#include "simulation/rare/first_counters_vartime.h"

#include <cmath>
#include <cstring>

namespace gf2ring::mdpc {
namespace {

constexpr size_t kTile = 192;      // bytes, which stay in registers
constexpr double kDeviation = 14;  // of a position's gain, which is summed in a byte

}  // namespace

FirstCounters::FirstCounters(uint32_t r, uint32_t d)
    : r_(r), d_(d), reciprocal_(reciprocal_of(r)), heads_(r), gains_(2 * r + kTile) {}

// Calls visit(node, check) for the nodes of the lifted entry, if that were at this position.
template <class Visit>
void FirstCounters::for_each_node(uint32_t position, Visit visit) const {
  if (lifted_key()) {
    const uint32_t entry = lifted_ - static_cast<uint32_t>(counters_.size());
    const uint32_t k = entry % d_, from = position - entry / d_ * r_;
    for (uint32_t slot : slots_) visit(1 + slot * d_ + k, wrap(specimen_->error[slot] + from));
    return;
  }
  const uint32_t d = d_, r = r_, block = block_of(position, reciprocal_), j = position - block * r;
  const uint32_t* const support = specimen_->key.data() + block * d;
  const uint32_t first = 1 + lifted_ * d;
  for (uint32_t k = 0; k < d; ++k) visit(first + k, std::min(j + support[k], j + support[k] - r));
}

void FirstCounters::toggle(uint32_t check) {
  const uint32_t change = 2 * ((heads_[check] ^= 1) & 1) - 1;
  value_.weight += change;
  for (uint32_t at = heads_[check] / 2; at; at = nodes_[at].next) {
    counters_[nodes_[at].slot] += change;
  }
}

void FirstCounters::add_up() {
  int64_t score = int64_t{score_->slope} * value_.weight;
  for (const uint32_t counter : counters_) score += score_->costs[counter];
  value_.score = score;
}

void FirstCounters::insert(uint32_t position) {
  for_each_node(position, [&](uint32_t node, uint32_t check) {
    toggle(check);
    const uint32_t head = heads_[check];
    counters_[nodes_[node].slot] += head & 1;
    nodes_[node].next = head / 2;
    heads_[check] = 2 * node + (head & 1);
  });
}

void FirstCounters::load(Specimen& specimen, const Score& score) {
  specimen_ = &specimen, score_ = &score, value_ = {};
  const auto weight = static_cast<uint32_t>(specimen.error.size());
  std::fill(heads_.begin(), heads_.end(), 0);
  counters_.assign(weight, 0);
  tried_.resize(weight);
  nodes_.resize(1 + size_t{weight} * d_);
  queue_.resize(nodes_.size());
  for (lifted_ = 0; lifted_ < weight; ++lifted_) {
    for_each_node(specimen.error[lifted_], [&, slot = lifted_](uint32_t node, uint32_t check) {
      const uint32_t head = heads_[check];
      nodes_[node] = {head / 2, slot};
      heads_[check] = 2 * node + (~head & 1);
    });
  }
  for (lifted_ = 0; lifted_ < weight; ++lifted_) {
    uint32_t counter = 0;
    for_each_node(specimen.error[lifted_],
                  [&](uint32_t, uint32_t check) { counter += heads_[check] & 1; });
    counters_[lifted_] = counter;
  }
  for (const uint32_t head : heads_) value_.weight += head & 1;
  add_up();
}

void FirstCounters::lift(uint32_t entry) {
  lifted_ = entry;
  const std::vector<uint32_t>& error = specimen_->error;
  const auto weight = static_cast<uint32_t>(error.size());
  slots_.clear();
  for (uint32_t slot = 0; lifted_key() && slot < weight; ++slot) {
    if (block_of(error[slot], reciprocal_) == (entry - weight) / d_) slots_.push_back(slot);
  }
  const uint32_t position = lifted_key() ? specimen_->key[entry - weight] : error[entry];
  for_each_node(position, [&](uint32_t node, uint32_t check) {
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
  (lifted_key() ? specimen_->key[lifted_ - counters_.size()] : specimen_->error[lifted_]) =
      position;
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
    for_each_node(position, [&](uint32_t node, uint32_t check) {
      meet(node, check);
      change(nodes[node].slot, ~heads[check] & 1);
    });
  } else {
    for_each_node(position, meet);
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
  return {score + int64_t{score_->slope} * growth, value_.weight + growth};
}

// Toggling a check lowers the score by some gain. To first order, a column gains the sum over its
// checks. Those sums are about normal, and are scaled and shifted so that the best reach 128.
Positions FirstCounters::shortlist(uint32_t wanted) {
  const std::vector<int32_t>& costs = score_->costs;
  const auto weight = static_cast<uint32_t>(counters_.size()), lifted = lifted_;
  const auto gains_of = [&](uint32_t slot) {  // by a satisfied check, and by an unsatisfied one
    const uint32_t c = counters_[slot];
    return std::array<double, 2>{1.0 * costs[c] - costs[std::min(c + 1, d_)],
                                 1.0 * costs[c] - costs[c - (c > 0)]};
  };
  double variance = 1;
  for (uint32_t slot = 0; slot < weight; ++slot) {
    const auto [even, odd] = gains_of(slot);
    if (slot != lifted) variance += (d_ - counters_[slot]) * even * even + counters_[slot] * odd * odd;
  }
  const double scale = kDeviation / std::sqrt(variance * d_ / r_ + 1.0 * d_ * score_->slope * score_->slope);
  const auto own = static_cast<uint8_t>(std::lround(2 * scale * score_->slope));
  uint8_t* const gains = gains_.data();
  const uint32_t* const heads = heads_.data();
  const uint32_t r = r_, d = d_;
  for (uint32_t check = 0; check < r; ++check) gains[check] = own & (0 - (heads[check] & 1));
  int64_t total = int64_t{static_cast<int8_t>(own)} * value_.weight;
  for (lifted_ = 0; lifted_ < weight; ++lifted_) {
    const auto [even, odd] = gains_of(lifted_);
    const long by[2] = {std::lround(scale * even), std::lround(scale * odd)};
    if (lifted_ == lifted || (by[0] == 0 && by[1] == 0)) continue;
    total += (d - counters_[lifted_]) * by[0] + counters_[lifted_] * by[1];
    for_each_node(specimen_->error[lifted_], [&](uint32_t, uint32_t check) {
      gains[check] = static_cast<uint8_t>(gains[check] + by[heads[check] & 1]);
    });
  }
  lifted_ = lifted;
  std::memcpy(gains + r, gains, r);

  const auto blocks = static_cast<uint32_t>(specimen_->key.size()) / d;
  const double tail = 2 * std::log(std::max(1.0, 1.0 * blocks * r / wanted));
  const double deviations = std::max(0.0, std::sqrt(tail) - 0.8);  // about the normal quantile
  const auto start = static_cast<uint8_t>(
      128 - std::llround(static_cast<double>(total) * d / r + deviations * kDeviation));
  listed_.clear();
  for (uint32_t block = 0; block < blocks; ++block) {
    for (uint32_t first = 0; first < r; first += kTile) {
      uint8_t sums[kTile];
      std::fill_n(sums, kTile, start);
      for (const uint32_t p : Positions(specimen_->key).subspan(block * d, d)) {
        const uint8_t* const row = gains + first + p;
        for (size_t i = 0; i < kTile; ++i) sums[i] = static_cast<uint8_t>(sums[i] + row[i]);
      }
      for (uint32_t i = 0; i < kTile; i += 8) {
        Word eight;
        std::memcpy(&eight, sums + i, 8);
        for (eight &= 0x8080808080808080; eight; eight &= eight - 1) {
          const uint32_t j = first + i + std::countr_zero(eight) / 8;
          if (j < r) listed_.push_back(block * r + j);
        }
      }
    }
  }
  return listed_;
}

}  // namespace gf2ring::mdpc
