// Runs a case on several secrets, and compares what the probes of probes.py saw in the machine code
// that valgrind cannot run. Trials that reveal the same by design must leave the same digests.
//
// Each trial runs in a copy of one process, so that it finds its buffers at the same addresses.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "cases.h"

// A digest for each probe, and as many descriptions.
extern "C" uint32_t __start_probe_digests[], __stop_probe_digests[];
extern "C" const char __start_probe_sites[];

namespace gf2ring::taint {
namespace {

constexpr unsigned kMinPairs = 7, kMaxTrials = 64, kMaxReports = 8;
const size_t probe_count = __stop_probe_digests - __start_probe_digests;

size_t revealed = 0;

size_t hash(const void* data, size_t bytes) {
  return std::hash<std::string_view>()({static_cast<const char*>(data), bytes});
}

template <class T>
T* shared_array(size_t count) {
  return static_cast<T*>(
      mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
}

struct Outcome {
  size_t revealed, result;
};
Outcome* const outcomes = shared_array<Outcome>(kMaxTrials);
uint32_t* const digests = shared_array<uint32_t>(kMaxTrials * probe_count);

void run_trial(const Body& body, unsigned trial) {
  const pid_t child = fork();
  if (child == 0) {
    Inputs inputs(trial);
    const Data result = body(inputs);
    outcomes[trial] = {revealed, hash(result.data(), result.size())};
    std::copy_n(__start_probe_digests, probe_count, digests + trial * probe_count);
    _exit(0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
    std::fputs("the next case crashed\n", stderr);
    std::exit(2);
  }
}

bool report_differences(const uint32_t* a, const uint32_t* b) {
  if (std::equal(a, a + probe_count, b)) return false;
  const char* site = __start_probe_sites;
  for (size_t i = 0, reports = 0; i < probe_count; ++i, site += std::strlen(site) + 1) {
    if (a[i] != b[i] && reports++ < kMaxReports) std::fprintf(stderr, "  differs at %s\n", site);
  }
  return true;
}

}  // namespace

const bool kFollowsSecrets = false;

void mark_secret(const void*, size_t) {
  std::fill_n(__start_probe_digests, probe_count, 0);
  revealed = 0;
}

Verdict watch(const Body& body) {
  Inputs first(0);
  body(first);  // makes the plans once for all trials
  unsigned pairs = 0;
  bool results_differ = false;
  for (unsigned trial = 0; trial < kMaxTrials; ++trial) {
    run_trial(body, trial);
    unsigned like = 0;
    while (outcomes[like].revealed != outcomes[trial].revealed) ++like;
    if (like == trial) continue;
    if (report_differences(digests + like * probe_count, digests + trial * probe_count)) {
      return Verdict::kLeaks;
    }
    results_differ |= outcomes[like].result != outcomes[trial].result;
    if (++pairs >= kMinPairs && results_differ) return Verdict::kClean;
  }
  return Verdict::kBlind;
}

}  // namespace gf2ring::taint

// Public keys and ciphertexts are declassified too, but are allowed to steer nothing here.
extern "C" void gf2ring_declassify(const void* data, size_t bytes) {
  using namespace gf2ring::taint;
  if (bytes <= sizeof(gf2ring::Word)) revealed = 31 * revealed + hash(data, bytes);
}
