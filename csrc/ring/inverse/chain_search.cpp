// The search meets in the middle. From 1, it tries every start of a fixed number of steps. From n,
// it works back to the end of that start: by halving, by subtracting one of the start's values, or
// by dividing by 2^k + 1, which undoes k doublings and an addition.
#include "ring/inverse/chain_search.h"

#include <algorithm>
#include <bit>

#include "ring/inverse/addition_chain.h"

namespace gf2ring {
namespace {

constexpr int kMaxStart = 8;

class Search {
 public:
  Search(uint32_t n, int start, int length) : n_(n), start_(start), length_(length) {}

  // The addends of a chain of at most `length` steps, or none.
  std::vector<uint32_t> run() {
    extend(0);
    return addends_;
  }

 private:
  bool extend(int done) {
    if (done >= std::min(start_, kMaxStart)) return reach(n_, length_ - start_);
    for (int j = done; j >= 0; --j) {
      values_[done + 1] = values_[done] + values_[j];
      if (values_[done + 1] << (length_ - done - 1) < n_) break;
      if (extend(done + 1)) return true;
    }
    return false;
  }

  // Whether at most `steps` lead from the start to m. If so, the chain for m is in addends_.
  bool reach(uint32_t m, int steps) {
    const uint32_t top = values_[start_];
    if (m == top) {
      for (int i = 0; i < start_; ++i) addends_.push_back(values_[i + 1] - values_[i]);
      return true;
    }
    if (m < top || m > top << steps) return false;
    const auto after = [&](uint32_t addend) {
      if (!reach(m - addend, steps - 1)) return false;
      addends_.push_back(addend);
      return true;
    };
    if (m % 2 == 0 && after(m / 2)) return true;
    for (int j = start_; j >= 0 && m - values_[j] <= top << (steps - 1); --j) {
      if (after(values_[j])) return true;
    }
    for (int k = 1; k < steps && top << k < m; ++k) {
      const uint32_t factor = (uint32_t{1} << k) + 1;
      if (m > factor * top << (steps - k - 1)) break;
      if (m % factor != 0 || !reach(m / factor, steps - k - 1)) continue;
      for (int i = 0; i < k; ++i) addends_.push_back(m / factor << i);
      addends_.push_back(m / factor);
      return true;
    }
    return false;
  }

  uint32_t n_;
  int start_, length_;
  uint32_t values_[kMaxStart + 1] = {1};
  std::vector<uint32_t> addends_;
};

}  // namespace

std::vector<uint32_t> searched_chain(uint32_t n) {
  std::vector<uint32_t> best = addition_chain(n);
  if (n >= 1 << 18) return best;
  // Knuth and Thurber proved this bound for up to 16 ones.
  const int least = std::bit_width(n) - 1 + std::bit_width(std::popcount(n) - 1u);
  for (int length = static_cast<int>(best.size()) - 1; length >= least; --length) {
    const int start = std::min(length, n < 1 << 16 ? kMaxStart : 5);
    std::vector<uint32_t> found = Search(n, start, length).run();
    if (found.empty()) break;
    best = std::move(found);
    length = static_cast<int>(best.size());
  }
  return best;
}

}  // namespace gf2ring
