// Secrets are undefined memory to valgrind, which reports a branch or an address that depends on
// one.
#include <valgrind/memcheck.h>

#include <cstring>

#include "base/os_random.h"
#include "cases.h"

extern "C" void gf2ring_declassify(const void* data, size_t bytes) {
  VALGRIND_MAKE_MEM_DEFINED(data, bytes);
}

namespace gf2ring::taint {

const bool kFollowsSecrets = true;

void mark_secret(const void* data, size_t bytes) { VALGRIND_MAKE_MEM_UNDEFINED(data, bytes); }

Verdict watch(const Body& body) {
  const unsigned errors = VALGRIND_COUNT_ERRORS;
  Inputs inputs(0);
  const Data result = body(inputs);
  if (VALGRIND_COUNT_ERRORS != errors) return Verdict::kLeaks;
  Data undefined(result.size());
  (void)VALGRIND_GET_VBITS(result.data(), undefined.data(), result.size());
  return undefined == Data(result.size()) ? Verdict::kBlind : Verdict::kClean;
}

}  // namespace gf2ring::taint

// In place of the library's, so that what it draws is secret too.
void gf2ring::os_random(void* out, size_t bytes) {
  static taint::Inputs source(0);
  std::memcpy(out, source.bytes(bytes).data(), bytes);
  taint::mark_secret(out, bytes);
}
