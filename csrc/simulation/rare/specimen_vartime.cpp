#include "simulation/rare/specimen_vartime.h"

#include <algorithm>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

bool contains(Positions positions, uint32_t position) {
  return std::find(positions.begin(), positions.end(), position) != positions.end();
}

}  // namespace

Mutator::Mutator(const Stream& stream, Backend backend, std::optional<uint32_t> marked_block,
                 Generator& generator)
    : stream_(stream),
      r_(stream.r),
      d_(stream.d),
      n_(stream.blocks * stream.r),
      marked_(marked_block),
      generator_(generator),
      sampler_(stream),
      problem_(stream.r, stream.blocks),
      trial_({.r = stream.r, .d = stream.d, .blocks = stream.blocks}, backend),
      doubled_(doubled_words(stream.r)),
      meetings_(n_) {}

void Mutator::add_columns(Specimen& specimen, Positions positions) {
  if (loaded_ != specimen.key) {
    trial_.problem.set_key(loaded_ = specimen.key);
    trial_.load_key();
  }
  added_.assign(positions.begin(), positions.end());
  std::copy_n(specimen.syndrome.begin(), words_for(r_), doubled_.data());
  specimen.syndrome_weight = trial_.kernels().add_columns(doubled_.data(), trial_.checks(),
                                                          positions.data(), positions.size());
  std::copy_n(doubled_.data(), words_for(r_), specimen.syndrome.begin());
}

void Mutator::compute_syndrome(Specimen& specimen) {
  specimen.syndrome.assign(words_for(r_), 0);
  add_columns(specimen, specimen.error);
}

void Mutator::replace(Specimen& specimen, uint32_t i, uint32_t position) {
  add_columns(specimen, std::array{std::exchange(specimen.error[i], position), position});
}

uint32_t Mutator::word_position(const Specimen& specimen, uint32_t i) const {
  return *marked_ * r_ + (specimen.key[*marked_ * d_ + i] + specimen.shift) % r_;
}

uint32_t Mutator::new_inside(const Specimen& specimen) {
  for (;;) {
    const uint32_t position = word_position(specimen, generator_.below(d_));
    if (!contains(specimen.error, position)) return position;
  }
}

uint32_t Mutator::new_outside(const Specimen& specimen) {
  for (;;) {
    const uint32_t position = generator_.below(n_);
    if (contains(specimen.error, position)) continue;
    if (marked_ != position / r_) return position;
    const Positions block = Positions(specimen.key).subspan(*marked_ * d_, d_);
    if (!contains(block, (position % r_ + r_ - specimen.shift) % r_)) return position;
  }
}

void Mutator::draw(Specimen& specimen, uint32_t weight, uint32_t inside) {
  sampler_.draw_key(generator_, problem_);
  specimen.key.clear();
  for (const Support& block : problem_.h) {
    specimen.key.insert(specimen.key.end(), block.positions().begin(), block.positions().end());
  }
  specimen.inside = inside;
  if (!marked_) {
    problem_.error.draw(generator_, weight, n_);
    specimen.error = problem_.error.positions();
    return compute_syndrome(specimen);
  }
  specimen.shift = generator_.below(r_);
  specimen.error.clear();
  for (uint32_t i = 0; i < weight; ++i) {
    specimen.error.push_back(i < inside ? new_inside(specimen) : new_outside(specimen));
    poll_now_and_then(i);
  }
  compute_syndrome(specimen);
}

bool Mutator::move_error(Specimen& specimen) {
  const uint32_t inside = specimen.inside;
  const auto outside = static_cast<uint32_t>(specimen.error.size()) - inside;
  if (inside && generator_.below(2)) {
    if (inside == d_) return false;
    const uint32_t position = new_inside(specimen);
    replace(specimen, generator_.below(inside), position);
  } else {
    if (outside == 0 || outside == n_ - (marked_ ? d_ : 0)) return false;
    const uint32_t position = new_outside(specimen);
    replace(specimen, inside + generator_.below(outside), position);
  }
  return true;
}

bool Mutator::move_key(Specimen& specimen) {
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
  compute_syndrome(specimen);
  if (stream_.keys != KeyClass::kFiltered) return true;
  problem_.set_key(specimen.key);
  return sampler_.passes_filter(problem_.h);
}

bool Mutator::move(Specimen& specimen) {
  const bool of_key = stream_.keys != KeyClass::kGiven && generator_.below(2);
  return of_key ? move_key(specimen) : move_error(specimen);
}

void Mutator::step_down(Specimen& specimen) {
  std::vector<uint32_t>& error = specimen.error;
  if (marked_) {
    const uint32_t last = --specimen.inside;
    std::swap(error[generator_.below(last + 1)], error[last]);
    return replace(specimen, last, new_outside(specimen));
  }
  std::swap(error[generator_.below(static_cast<uint32_t>(error.size()))], error.back());
  add_columns(specimen, {&error.back(), 1});
  error.pop_back();
}

void Mutator::step_up(Specimen& specimen) {
  std::vector<uint32_t>& error = specimen.error;
  if (marked_) {
    const uint32_t first = specimen.inside++;
    const auto outside = static_cast<uint32_t>(error.size()) - first;
    std::swap(error[first + generator_.below(outside)], error[first]);
    return replace(specimen, first, new_inside(specimen));
  }
  error.push_back(new_outside(specimen));
  add_columns(specimen, {&error.back(), 1});
}

Mutator::Nearest Mutator::nearest_words(const Specimen& specimen) {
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

}  // namespace gf2ring::mdpc
