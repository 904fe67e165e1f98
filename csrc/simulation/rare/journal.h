// The outcomes of the decodings in one stage of a run, so that a slow stage can be stored half-way.
// A stage is deterministic: begun again, it asks the same questions, and is answered from here.
#pragma once

#include <chrono>
#include <cstring>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

namespace gf2ring::mdpc {

struct Paused : std::runtime_error {
  Paused() : std::runtime_error("this stage has used its time") {}
};

class Journal {
 public:
  Journal() = default;
  Journal(std::string entries, double seconds) : entries_(std::move(entries)), left_(seconds) {}

  // Fills the outcomes from the entries, or else by decode(). Throws Paused once those calls have
  // taken the seconds, but never in place of the first.
  template <class T, class Decode>
  void answer(std::span<T> outcomes, Decode decode) {
    const size_t size = outcomes.size_bytes();
    if (size <= entries_.size() - next_) {
      std::memcpy(outcomes.data(), entries_.data() + next_, size);
    } else {
      if (left_.count() < 0) throw Paused();
      const auto began = std::chrono::steady_clock::now();
      decode();
      left_ -= std::chrono::steady_clock::now() - began;
      entries_.append(reinterpret_cast<const char*>(outcomes.data()), size);
    }
    next_ += size;
  }

  const std::string& entries() const { return entries_; }

 private:
  std::string entries_;
  size_t next_ = 0;
  std::chrono::duration<double> left_{std::numeric_limits<double>::infinity()};
};

}  // namespace gf2ring::mdpc
