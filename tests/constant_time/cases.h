// A case calls the library on secrets. A watcher runs it, and says whether a secret steered it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/backend.h"

namespace gf2ring::taint {

using Words = std::vector<Word>;
using Data = std::vector<uint8_t>;

// The inputs of one run of a case. Each trial has others.
class Inputs {
 public:
  explicit Inputs(unsigned trial) : trial_(trial), state_(trial) {}

  unsigned trial() const { return trial_; }
  Data bytes(size_t count);
  // Random, but for zero, one and all ones in trials 1 to 3.
  Words element(size_t r);
  Words element(size_t r, size_t weight);

 private:
  Word next();
  unsigned trial_;
  Word state_;
};

// Returns a result that depends on the secrets.
using Body = std::function<Data(Inputs&)>;

struct Case {
  std::string name;
  Body body;
  bool leaks = false;
};
using Cases = std::vector<Case>;

void add_decoder_cases(Cases& cases, Backend backend);
void add_ring_cases(Cases& cases, Backend backend);
void add_scheme_cases(Cases& cases, Backend backend);

// Each watcher defines what follows, and gf2ring_declassify.

// Whether it follows secrets through a run, or else compares runs.
extern const bool kFollowsSecrets;

enum class Verdict {
  kClean,
  kLeaks,
  kBlind,  // the result shows no sign of the secrets, so a leak could have gone unseen
};
Verdict watch(const Body& body);
// What a case does before it marks its last secret is preparation, and may go unwatched.
void mark_secret(const void* data, size_t bytes);

template <class T>
std::vector<T> secret(std::vector<T> values) {
  mark_secret(values.data(), values.size() * sizeof(T));
  return values;
}

template <class T>
Data as_data(const std::vector<T>& values) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  return Data(bytes, bytes + values.size() * sizeof(T));
}

}  // namespace gf2ring::taint
