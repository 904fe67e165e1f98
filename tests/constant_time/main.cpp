// Usage: <watcher> BACKEND [PART OF A CASE'S NAME]
//
// BACKEND may also be avx2_vpclmul, for avx2 with its second multiplier.
// Prints "verdict: name" for each case. A watcher's reports on a case come just before that line.
#include <cstdio>
#include <string_view>

#include "cases.h"
#include "planted.h"
#include "ring/ring.h"

namespace gf2ring::taint {

// SplitMix64.
Word Inputs::next() {
  Word z = state_ += 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

Data Inputs::bytes(size_t count) {
  Data data(count);
  for (uint8_t& byte : data) byte = static_cast<uint8_t>(next());
  return data;
}

Words Inputs::element(size_t r) {
  Words a(words_for(r), trial_ == 3 ? ~Word{0} : 0);
  if (trial_ == 2) a[0] = 1;
  if (trial_ == 0 || trial_ > 3) {
    for (Word& word : a) word = next();
  }
  a.back() &= top_word_mask(r);
  return a;
}

Words Inputs::element(size_t r, size_t weight) {
  Words a(words_for(r));
  while (weight > 0) {
    const size_t at = trial_ == 1 ? weight - 1 : trial_ == 2 ? r - weight : next() % r;
    weight -= ~a[at / 64] >> at % 64 & 1;
    a[at / 64] |= Word{1} << at % 64;
  }
  return a;
}

namespace {

// The leaks see a product, so the taint has to come through the backend's own kernels.
void add_planted_cases(Cases& cases, Backend backend) {
  const auto add = [&](const std::string& name, Word (*leak)(const Word*)) {
    const auto body = [=](Inputs& inputs) {
      const Ring ring(12323, backend);
      const Words b = Inputs(0).element(ring.r());
      Words a = secret(inputs.element(ring.r()));
      ring.mul(a.data(), a.data(), b.data());
      return as_data(Words{leak(a.data())});
    };
    cases.push_back({"planted " + name, body, true});
  };
  const PlantedLeaks& leaks = planted_leaks_for(backend);
  add("branch", leaks.branch);
  add("index", leaks.index);
  add("divisor", leaks.divisor);
  add("dividend", leaks.dividend);
}

int run(Backend backend, std::string_view part) {
  Cases cases;
  add_planted_cases(cases, backend);
  add_ring_cases(cases, backend);
  add_scheme_cases(cases, backend);
  bool failed = false;
  for (const Case& c : cases) {
    if (c.name.find(part) == std::string::npos) continue;
    const Verdict verdict = watch(c.body);
    const char* word = verdict == Verdict::kLeaks   ? (c.leaks ? "caught" : "LEAKS")
                       : c.leaks                    ? "MISSED"
                       : verdict == Verdict::kClean ? "clean"
                                                    : "BLIND";
    std::fprintf(stderr, "%s: %s\n", word, c.name.c_str());
    failed |= verdict != (c.leaks ? Verdict::kLeaks : Verdict::kClean);
  }
  return failed;
}

}  // namespace
}  // namespace gf2ring::taint

int main(int count, char** arguments) {
  using namespace gf2ring;
  std::string_view name = count > 1 ? arguments[1] : "";
  if (set_avx2_uses_vpclmul(name == "avx2_vpclmul") && avx2_uses_vpclmul()) name = "avx2";
  for (const Backend backend : kBackends) {
    if (name == backend_name(backend) && backend_status(backend) == BackendStatus::usable) {
      return taint::run(backend, count > 2 ? arguments[2] : "");
    }
  }
  std::fputs("the first argument must be a usable backend\n", stderr);
  return 2;
}
