#include "simulation/rare/ladder_vartime.h"

#include <numeric>
#include <utility>

#include "base/interrupt.h"

namespace gf2ring::mdpc {

Ladder::Ladder(Mutator& mutator, Generator& generator, Judge judge)
    : mutator_(mutator), generator_(generator), judge_(std::move(judge)) {}

// Fills in member_ for the first `count` of the batch.
void Ladder::judge(size_t count, bool failing) {
  poll_interrupt();
  std::fill_n(member_, count, true);
  if (!failing || count == 0) return;
  judge_({batch_.data(), count}, member_);
  decodings_ += count;
}

const ChainState& Ladder::any_of(const ChainStates& chains) {
  return chains[generator_.below(static_cast<uint32_t>(chains.size()))];
}

template <class Propose>
Harvest Ladder::harvest(bool failing, uint64_t wanted, uint64_t most, Propose propose) {
  Harvest found;
  uint64_t tries_until[kBatch];
  while (found.tries < most) {
    size_t count = 0;
    while (count < kBatch && found.tries < most) {
      tries_until[count] = ++found.tries;
      count += propose(batch_[count]);
      poll_now_and_then(found.tries);
    }
    judge(count, failing);
    for (size_t i = 0; i < count; ++i) {
      if (member_[i]) found.members.push_back(batch_[i]);
      if (found.members.size() == wanted) return {tries_until[i], std::move(found.members)};
    }
  }
  return found;
}

Harvest Ladder::draw(uint32_t weight, uint32_t level, bool failing, uint64_t wanted,
                     uint64_t most) {
  return harvest(failing, wanted, most,
                 [&](ChainState& to) { return mutator_.draw(to, weight, level); });
}

Harvest Ladder::redraw(const ChainStates& chains, uint32_t weight, uint64_t wanted, uint64_t most) {
  return harvest(true, wanted, most, [&](ChainState& to) {
    mutator_.draw_error(to = any_of(chains), weight);
    return true;
  });
}

Harvest Ladder::step(const ChainStates& chains, bool up, bool failing, uint64_t wanted,
                     uint64_t most) {
  return harvest(failing, wanted, most,
                 [&](ChainState& to) { return mutator_.step(any_of(chains), to, up); });
}

std::vector<uint64_t> Ladder::wait(const ChainStates& states, bool up, bool failing,
                                   uint32_t returns, uint64_t most) {
  std::vector<uint64_t> tries(states.size());
  std::vector<uint32_t> missing(states.size(), returns), waiting(states.size());
  std::iota(waiting.begin(), waiting.end(), 0u);
  for (size_t pass = 0; !waiting.empty(); ++pass) {
    // The few that wait long get several places in a batch. Those after the last return are unused.
    const size_t places = waiting.size() * (1 + pass / 4);
    for (size_t first = 0; first < places; first += kBatch) {
      const size_t count = std::min(kBatch, places - first);
      uint64_t spent[kBatch];
      for (size_t i = 0; i < count; ++i) {
        const ChainState& from = states[waiting[(first + i) % waiting.size()]];
        for (spent[i] = 1; !mutator_.step(from, batch_[i], up); ++spent[i]) {
          poll_now_and_then(spent[i]);
        }
      }
      judge(count, failing);
      for (size_t i = 0; i < count; ++i) {
        const uint32_t which = waiting[(first + i) % waiting.size()];
        if (missing[which] == 0) continue;
        tries[which] += spent[i];
        missing[which] -= member_[i];
      }
    }
    std::erase_if(waiting, [&](uint32_t i) { return missing[i] == 0 || tries[i] >= most; });
  }
  return tries;
}

std::vector<Moves> Ladder::mix(ChainStates& chains, bool failing, uint64_t rounds) {
  std::vector<Moves> accepted(chains.size());
  for (uint64_t round = 0; round < rounds; ++round) {
    const bool of_key = mutator_.moves_key() && (round % 2 || chains[0].error.empty());
    for (size_t next = 0; next < chains.size();) {
      size_t count = 0, owners[kBatch];
      for (; count < kBatch && next < chains.size(); ++next) {
        owners[count] = next;
        count += of_key ? mutator_.move_key(chains[next], batch_[count])
                        : mutator_.move_error(chains[next], batch_[count]);
      }
      judge(count, failing);
      for (size_t i = 0; i < count; ++i) {
        if (!member_[i]) continue;
        std::swap(chains[owners[i]], batch_[i]);
        ++(of_key ? accepted[owners[i]].key : accepted[owners[i]].error);
      }
    }
  }
  return accepted;
}

}  // namespace gf2ring::mdpc
