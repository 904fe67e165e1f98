// Runs the example of docs/firmware.md.
#include <cstddef>

#include "board.h"

extern "C" int exchange();

// The example's source of randomness. A test needs no real one.
extern "C" void get_random_bytes(std::uint8_t* out, std::size_t count) {
  static std::uint8_t next;
  while (count-- > 0) *out++ = next++;
}

bool board::run() {
  const bool agreed = exchange();
  print(agreed ? "The manual's example works.\n" : "The manual's example FAILED.\n");
  return agreed;
}
