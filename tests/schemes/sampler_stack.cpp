// Scatters the positions on standard input with avx512's sampler, and writes the dead stack.
#include <cstdio>

#include "kernels/sampler/avx512.h"

namespace {

uint32_t positions[64];
uint64_t words[512];
unsigned char dead[1 << 14];

GF2RING_NOINLINE void copy_dead_stack() {
  unsigned char stack[sizeof dead];
  __asm__ __volatile__("" : "=m"(stack));
  memcpy(dead, stack, sizeof dead);
}

}  // namespace

int main() {
  const size_t count = std::fread(positions, sizeof *positions, 64, stdin);
  const volatile auto add_support = gf2ring::avx512::kSampler.add_support;
  add_support(words, 512, positions, count, 0);
  copy_dead_stack();
  return std::fwrite(dead, sizeof dead, 1, stdout) != 1;
}
