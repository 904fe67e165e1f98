// What a bare-metal test needs of qemu's mps2-an386: output, and a measure of work and of stack.
#pragma once

#include <cstdint>

namespace board {

// The test itself. Its result becomes qemu's exit status.
bool run();

void print(const char* text);
void print(std::uint32_t number, int width);

struct Cost {
  std::uint32_t instructions, stack_bytes;

  bool operator==(const Cost&) const = default;
};

// Call a function and measure it. qemu must run with -icount shift=7.
Cost measure(void (*function)());

}  // namespace board
