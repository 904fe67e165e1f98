#include "simulation/rare/population_vartime.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {
namespace {

constexpr uint32_t kSurvivorsPerChain = 4;  // those kept, from which the next chains are drawn
constexpr uint32_t kReturnsPerSurvivor = 2, kMostTriesPerSurvivor = 64;
constexpr uint32_t kMovesPerLook = 2;    // for each chain
constexpr uint32_t kRoundsPerTrial = 8;  // in count_on_chains()
constexpr Course kToTheEnd{};

bool keeps_to(const Course& course, const Course& least) {
  return std::equal(course.begin(), course.end(), least.begin(), std::greater_equal());
}

}  // namespace

Population::Population(const Stream& stream, Backend backend, uint64_t index, uint32_t chains,
                       std::optional<uint32_t> marked_block, std::optional<uint32_t> cap,
                       Judge judge)
    : size_(chains),
      cap_(cap.value_or(stream.r + 1)),
      marked_(marked_block),
      climbs_(cap),
      judge_(std::move(judge)),
      generator_(stream.key, ~index),
      mutator_(stream, backend, marked_block, generator_),
      screen_(stream),
      batch_(kSurvivorsPerChain * chains),
      member_(batch_.size()),
      admitted_(chains) {}

void Population::step(Specimen& specimen, bool onward) {
  onward == climbs_ ? mutator_.step_up(specimen) : mutator_.step_down(specimen);
}

// After the next judge(), member_[i] says whether batch_[i] is light, and fails if it `decodes`.
void Population::ask(size_t i, const Course& least, bool decodes) {
  member_[i] = batch_[i].syndrome_weight < cap_;
  if (member_[i] && decodes) questions_.push_back({&batch_[i], &least, false});
}

void Population::judge() {
  poll_interrupt();
  if (!questions_.empty()) judge_(questions_);
  for (const Question& asked : questions_) member_[asked.specimen - batch_.data()] = asked.failed;
  decodings_ += questions_.size();
  questions_.clear();
}

void Population::tally(size_t size, Count& count, std::vector<Specimen>& found) {
  judge();
  count.trials += size;
  for (size_t i = 0; i < size; ++i) {
    if (!member_[i]) continue;
    ++count.failures;
    const uint32_t ties = marked_ ? mutator_.nearest_words(batch_[i]).ties : 0;
    count.nearest += ties && generator_.below(ties) == 0;  // by lot, to keep the count binomial
    if (found.size() < size_) found.push_back(batch_[i]);
  }
}

Count Population::count(uint32_t weight, uint32_t overlap, uint64_t wanted, uint64_t most) {
  Count count;
  std::vector<Specimen> found;
  while (count.failures < wanted && count.trials < most) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(batch_.size(), most - count.trials));
    for (size_t i = 0; i < size; ++i) {
      mutator_.draw(batch_[i], weight, overlap);
      ask(i, kToTheEnd, !climbs_);
    }
    tally(size, count, found);
  }
  example_ = found.empty() ? Specimen{} : found.front();
  if (found.size() == size_) {
    chains_ = std::move(found);
    screen_.settle({});
  }
  return count;
}

Count Population::count_on_chains(uint64_t wanted, uint64_t most, bool turns) {
  if (!climbs_ || chains_.empty()) throw std::logic_error("the population does not climb");
  Count count;
  std::vector<Specimen> found;
  while (count.failures < wanted && count.trials < most) {
    for (uint32_t round = 0; round < kRoundsPerTrial; ++round) move_all(1);
    for (uint32_t i = 0; i < size_; ++i) {
      batch_[i] = chains_[i];
      ask(i, kToTheEnd, true);
    }
    tally(size_, count, found);
  }
  if (turns && found.size() == size_) {
    chains_ = std::move(found);
    climbs_ = false;
  }
  return count;
}

// Returns how many moves were accepted. A hasty move needs both of its ends to pass the screen, so
// it is still as likely as its reverse, and the chains stay uniform on the members.
uint64_t Population::move_all(uint32_t patience) {
  for (uint32_t i = 0; i < size_; ++i) {
    const bool hasty = generator_.below(patience);
    const Course& least = hasty ? screen_.least_after_move() : kToTheEnd;
    member_[i] = keeps_to(chains_[i].course, least) && mutator_.move(batch_[i] = chains_[i]);
    if (member_[i] && patience > 1) {
      screen_.follow(chains_[i], batch_[i], mutator_.columns());
      if (!hasty) screen_.observe(chains_[i], batch_[i]);
      member_[i] = !hasty || screen_.admits_move(chains_[i], batch_[i]);
    }
    if (member_[i]) ask(i, least, !climbs_);
  }
  judge();
  uint64_t accepted = 0;
  for (uint32_t i = 0; i < size_; ++i) {
    if (member_[i]) std::swap(chains_[i], batch_[i]);
    accepted += member_[i];
  }
  return accepted;
}

void Population::look(Visit& visit) {
  for (const Specimen& specimen : chains_) {
    const auto [overlap, ties] = mutator_.nearest_words(specimen);
    visit.overlaps.push_back(overlap);
    visit.syndromes.push_back(specimen.syndrome_weight);
    if (ties) visit.nearest += 1.0 / ties;
  }
}

// Returns the number of new survivors. `kept` stays a uniform sample of them and the `met` before.
// One that a hasty decoding would have missed stands for all those that were missed.
uint32_t Population::try_onward(uint32_t patience, Visit& visit, std::vector<Survivor>& kept,
                                uint64_t met) {
  const Course& least = screen_.least_after_step();
  for (uint32_t i = 0; i < size_; ++i) {
    step(batch_[i] = chains_[i], true);
    if (patience > 1) screen_.follow(chains_[i], batch_[i], mutator_.columns());
    admitted_[i] = patience == 1 || screen_.admits_step(chains_[i], batch_[i]);
    const bool hasty = generator_.below(patience);
    member_[i] = false;
    if (admitted_[i] || !hasty) ask(i, hasty ? least : kToTheEnd, !climbs_);
  }
  judge();
  visit.onward += size_;
  uint32_t found = 0;
  for (uint32_t i = 0; i < size_; ++i) {
    if (!member_[i]) continue;
    const uint32_t stands_for = admitted_[i] && keeps_to(batch_[i].course, least) ? 1 : patience;
    visit.survivors += stands_for;
    if (const uint64_t seen = met + ++found; seen <= batch_.size()) {
      kept.push_back({batch_[i], i, stands_for});
    } else if (const uint64_t at = generator_.next() % seen; at < kept.size()) {
      kept[at] = {batch_[i], i, stands_for};
    }
  }
  return found;
}

Visit Population::visit(const Quotas& quotas) {
  if (chains_.empty()) throw std::logic_error("the population has no members to start from");
  if (quotas.patience > 1) {
    for (Specimen& chain : chains_) screen_.count(chain);
  }
  Visit visit;
  std::vector<Survivor> kept;
  uint64_t tallied = 0, look_every = 1, met = 0;
  for (uint64_t round = 0; round < quotas.most_rounds && !visit.complete; ++round) {
    visit.proposed += size_;
    visit.accepted += move_all(quotas.patience);
    if (visit.accepted < quotas.burn_in) continue;

    if (tallied == 0) look_every += kMovesPerLook * visit.proposed / (visit.accepted + 1);
    if (tallied % look_every == 0) look(visit);
    if (quotas.returns && tallied % quotas.back_every == 0) {
      for (uint32_t i = 0; i < size_; ++i) {
        step(batch_[i] = chains_[i], false);
        ask(i, kToTheEnd, !climbs_);
      }
      judge();
      visit.back += size_;
      visit.returns += std::accumulate(member_.begin(), member_.begin() + size_, 0u);
    }
    if (quotas.survivors && tallied % quotas.onward_every == 0) {
      met += try_onward(quotas.patience, visit, kept, met);
    }
    ++tallied;
    visit.complete = visit.accepted >= quotas.moves && visit.returns >= quotas.returns &&
                     (met >= quotas.survivors || visit.onward >= quotas.most_onward);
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
      step(batch_[i] = survivors[waiting[i]].specimen, false);
      ask(i, kToTheEnd, !climbs_);
    }
    judge();
    for (size_t i = 0; i < waiting.size(); ++i) {
      tries[waiting[i]] += survivors[waiting[i]].stands_for;
      returns[waiting[i]] += member_[i];
    }
    std::erase_if(waiting, [&](uint32_t i) { return returns[i] == kReturnsPerSurvivor; });
  }
  return tries;
}

// Systematic resampling: evenly spaced marks on the survivors' weights, laid end to end.
void Population::advance(const std::vector<Survivor>& survivors, Visit& visit) {
  const std::vector<uint64_t> weights = start_weights(survivors);
  std::vector<uint32_t> order(survivors.size());
  std::iota(order.begin(), order.end(), 0u);
  std::sort(order.begin(), order.end(), [&](uint32_t i, uint32_t j) {
    return std::pair(survivors[i].parent, i) < std::pair(survivors[j].parent, j);
  });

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

  std::vector<Course> courses;
  for (const Survivor& survivor : survivors) courses.push_back(survivor.specimen.course);
  for (const Specimen& specimen : chains_) courses.push_back(specimen.course);
  screen_.settle(courses);
}

}  // namespace gf2ring::mdpc
