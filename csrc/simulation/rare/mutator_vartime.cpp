#include "simulation/rare/mutator_vartime.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

constexpr double kRootScale = 1 << 12;

}  // namespace

std::vector<double> gathering_edges(uint32_t d) {
  const double gain = std::max(2.0, std::bit_width(d) / 2.4) / d;
  std::vector<double> edges{0};
  while (edges.back() < d - 0.25) {
    edges.push_back(edges.back() + std::min(1.0, gain * (d - edges.back())));
  }
  return edges;
}

Mutator::Mutator(const Stream& stream, Feature feature, Generator& generator)
    : stream_(stream),
      feature_(feature),
      r_(stream.r),
      d_(stream.d),
      n_(stream.blocks * stream.r),
      generator_(generator),
      sampler_(stream),
      problem_(stream.r, stream.blocks),
      roots_(moves_key() ? r_ : 0),
      edges_(gathering_edges(d_)),
      counts_(r_) {
  for (uint32_t i = 0; i < roots_.size(); ++i) {
    const double angle = 2 * std::numbers::pi * i / r_;
    roots_[i] = {static_cast<int32_t>(std::lround(kRootScale * std::cos(angle))),
                 static_cast<int32_t>(std::lround(kRootScale * std::sin(angle)))};
  }
}

bool Mutator::passes_filter(Positions key) {
  if (stream_.keys != KeyClass::kFiltered) return true;
  problem_.set_key(key);
  return sampler_.passes_filter(problem_.h);
}

Positions Mutator::block(const ChainState& state, uint32_t b) const {
  return Positions(state.key).subspan(b * d_, d_);
}

uint32_t Mutator::gathering_level(Sums sums) const {
  const auto x = static_cast<double>(sums[0]), y = static_cast<double>(sums[1]);
  const double size = std::sqrt(x * x + y * y) / kRootScale;
  const auto whole = std::min(static_cast<size_t>(size), edges_.size() - 1);
  if (whole + 1 == edges_.size() || size < edges_[whole + 1]) return static_cast<uint32_t>(whole);
  const auto above = std::upper_bound(edges_.begin(), edges_.end(), size);
  return static_cast<uint32_t>(above - edges_.begin()) - 1;
}

uint32_t Mutator::level_of(Sums sums) const {
  if (feature_ == Feature::kGathering) return gathering_level(sums);
  return static_cast<uint32_t>(sums[0]);
}

void Mutator::measure(ChainState& state) const {
  if (!measures_key()) return;
  Sums sums{};
  for (const uint32_t p : block(state, state.block)) {
    if (feature_ == Feature::kGathering) {
      const auto root = roots_[uint64_t{p} * state.offset % r_];
      sums = {sums[0] + root[0], sums[1] + root[1]};
    } else {
      sums[0] += contains(block(state, state.other), (p + state.offset) % r_);
    }
  }
  state.level = level_of(state.sums = sums);
}

// The sums, if entry i of the key went to a position that is free.
Mutator::Sums Mutator::sums_after(const ChainState& state, uint32_t i, uint32_t position) const {
  Sums sums = state.sums;
  const uint32_t old = state.key[i], offset = state.offset;
  if (feature_ == Feature::kGathering) {
    if (i / d_ != state.block) return sums;
    const auto lost = roots_[uint64_t{old} * offset % r_];
    const auto won = roots_[uint64_t{position} * offset % r_];
    return {sums[0] - lost[0] + won[0], sums[1] - lost[1] + won[1]};
  }
  const auto gain = [&](uint32_t partners, uint32_t shift) {
    const uint32_t partner = (position + shift) % r_;
    const bool has_left = partners == i / d_ && partner == old;
    return (contains(block(state, partners), partner) && !has_left) -
           contains(block(state, partners), (old + shift) % r_);
  };
  if (i / d_ == state.block) sums[0] += gain(state.other, offset);
  if (i / d_ == state.other) sums[0] += gain(state.block, r_ - offset);
  return sums;
}

uint32_t Mutator::word_position(const ChainState& state, uint32_t i) const {
  return state.block * r_ + (block(state, state.other)[i] + state.offset) % r_;
}

uint32_t Mutator::new_inside(const ChainState& state) {
  for (;;) {
    const uint32_t position = word_position(state, generator_.below(d_));
    if (!contains(state.error, position)) return position;
  }
}

uint32_t Mutator::new_outside(const ChainState& state) {
  for (;;) {
    const uint32_t position = generator_.below(n_);
    if (contains(state.error, position)) continue;
    if (!marks_word() || state.block != position / r_) return position;
    const uint32_t p = (position % r_ + r_ - state.offset) % r_;
    if (!contains(block(state, state.other), p)) return position;
  }
}

bool Mutator::draw(ChainState& to, uint32_t weight, uint32_t level) {
  to.key = stream_.given_key;
  if (moves_key()) {
    sampler_.draw_key(generator_, problem_);
    for (const Support& h : problem_.h) {
      to.key.insert(to.key.end(), h.positions().begin(), h.positions().end());
    }
  }
  to.level = level;
  to.other = to.block = generator_.below(stream_.blocks);
  if (feature_ == Feature::kHalfOverlap || feature_ == Feature::kKeyOverlap) {
    to.other = (to.block + 1 + generator_.below(stream_.blocks - 1)) % stream_.blocks;
  }
  const bool has_mirror = feature_ == Feature::kRepeats || feature_ == Feature::kGathering;
  to.offset = has_mirror ? 1 + generator_.below((r_ - 1) / 2) : generator_.below(r_);
  measure(to);
  if (to.level != level) return false;
  draw_error(to, weight);
  return true;
}

void Mutator::draw_error(ChainState& to, uint32_t weight) {
  if (!marks_word()) {
    problem_.error.draw(generator_, weight, n_);
    to.error = problem_.error.positions();
    return;
  }
  to.error.clear();
  for (uint32_t i = 0; i < weight; ++i) {
    to.error.push_back(i < to.level ? new_inside(to) : new_outside(to));
    poll_now_and_then(i);
  }
}

bool Mutator::move_error(const ChainState& from, ChainState& to) {
  const bool marked = marks_word();
  const uint32_t inside = marked ? from.level : 0;
  const auto outside = static_cast<uint32_t>(from.error.size()) - inside;
  const bool stays_inside = inside && generator_.below(2);
  if (stays_inside ? inside == d_ : outside == 0 || outside == n_ - marked * d_) return false;
  const uint32_t position = stays_inside ? new_inside(from) : new_outside(from);
  to = from;
  to.error[stays_inside ? generator_.below(inside) : inside + generator_.below(outside)] = position;
  return true;
}

// Moves entry i of the key to a uniform position, if that leaves the state on this level.
bool Mutator::relocate(const ChainState& from, ChainState& to, uint32_t i, uint32_t level) {
  const uint32_t b = i / d_, position = generator_.below(r_);
  const Sums sums = measures_key() ? sums_after(from, i, position) : from.sums;
  if ((measures_key() && level_of(sums) != level) || contains(block(from, b), position)) {
    return false;
  }
  to = from;
  to.key[i] = position, to.sums = sums, to.level = level;
  if (marks_word() && b == from.other) {  // the error follows the word
    const uint32_t left = word_position(from, i % d_), reached = word_position(to, i % d_);
    for (uint32_t& at : to.error) at = at == left ? reached : at == reached ? left : at;
  }
  return passes_filter(to.key);
}

bool Mutator::move_key(const ChainState& from, ChainState& to) {
  return relocate(from, to, generator_.below(stream_.blocks * d_), from.level);
}

bool Mutator::step(const ChainState& from, ChainState& to, bool up) {
  const uint32_t level = up ? from.level + 1 : from.level - 1;
  if (measures_key()) return relocate(from, to, from.block * d_ + generator_.below(d_), level);
  to = from;
  to.level = level;
  std::vector<uint32_t>& error = to.error;
  const auto weight = static_cast<uint32_t>(error.size());
  if (marks_word()) {
    const uint32_t edge = std::min(level, from.level);
    const uint32_t i = up ? edge + generator_.below(weight - edge) : generator_.below(edge + 1);
    std::swap(error[i], error[edge]);
    error[edge] = up ? new_inside(from) : new_outside(from);
  } else if (up) {
    error.push_back(new_outside(from));
  } else {
    std::swap(error[generator_.below(weight)], error.back());
    error.pop_back();
  }
  return true;
}

// Meets the number of pairs with each difference b - a modulo r from `first` to `last`.
void Mutator::meet_differences(Extreme& extreme, Positions a, Positions b, uint32_t first,
                               uint32_t last) {
  const auto for_each_difference = [&](auto&& act) {
    for (const uint32_t p : a) {
      for (const uint32_t q : b) act(std::min(q - p, q - p + r_));
    }
  };
  for_each_difference([&](uint32_t at) { ++counts_[at]; });
  for_each_difference([&](uint32_t at) {
    const uint32_t count = std::exchange(counts_[at], 0);
    if (count >= extreme.level && count && first <= at && at <= last) extreme.meet(count);
  });
  poll_interrupt();
}

Mutator::Extremes Mutator::extremes(const ChainState& state) {
  Extreme overlap, half_overlap, repeats, key_overlap, gathering;
  std::vector<uint32_t> part;
  std::vector<Sums> spectrum;
  for (uint32_t b = 0; b < stream_.blocks; ++b) {
    const Positions h = block(state, b);
    part.clear();
    for (const uint32_t position : state.error) {
      if (position / r_ == b) part.push_back(position % r_);
    }
    for (uint32_t c = 0; c < stream_.blocks; ++c) {
      meet_differences(c == b ? overlap : half_overlap, block(state, c), part, 0, r_);
    }
    if (!moves_key()) continue;
    meet_differences(repeats, h, h, 1, (r_ - 1) / 2);
    for (uint32_t c = 0; c < b; ++c) meet_differences(key_overlap, block(state, c), h, 0, r_);
    spectrum.assign((r_ - 1) / 2, {});
    for (const uint32_t p : h) {
      uint32_t at = 0;
      for (Sums& sums : spectrum) {
        at = std::min(at + p, at + p - r_);
        sums[0] += roots_[at][0], sums[1] += roots_[at][1];
      }
    }
    for (const Sums& sums : spectrum) gathering.meet(gathering_level(sums));
  }
  return {overlap, half_overlap, repeats, key_overlap, gathering};
}

}  // namespace gf2ring::mdpc
