#include "base/os_random.h"

#include <cerrno>
#include <system_error>

#if defined(_WIN32)
#include <windows.h>
// After windows.h, which it needs.
#include <bcrypt.h>
#elif defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>
#else
#include <sys/random.h>
#include <unistd.h>
#endif

namespace gf2ring {
namespace {

[[noreturn]] void fail(int error) {
  throw std::system_error(error, std::generic_category(), "the system gave no random bytes");
}

// Returns how many bytes it wrote.
size_t some_random(unsigned char* out, size_t bytes) {
#if defined(_WIN32)
  const auto count = static_cast<ULONG>(smaller(bytes, size_t{1} << 20));
  if (BCryptGenRandom(nullptr, out, count, BCRYPT_USE_SYSTEM_PREFERRED_RNG) < 0) fail(EIO);
  return count;
#elif defined(__linux__)
  // The system call itself, since old C libraries have no wrapper for it.
  const long count = syscall(SYS_getrandom, out, bytes, 0);
  if (count < 0 && errno != EINTR) fail(errno);
  return count < 0 ? 0 : static_cast<size_t>(count);
#else
  const size_t count = smaller(bytes, 256);
  if (getentropy(out, count) != 0) fail(errno);
  return count;
#endif
}

}  // namespace

void os_random(void* out, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    done += some_random(static_cast<unsigned char*>(out) + done, bytes - done);
  }
}

}  // namespace gf2ring
