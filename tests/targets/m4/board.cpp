#include "board.h"

using std::uint32_t;

extern "C" uint32_t bss_start[], stack_limit[], stack_top[];  // from board.ld

namespace board {
namespace {

void semihost(uint32_t operation, const void* argument) {
  register uint32_t r0 asm("r0") = operation;
  register const void* r1 asm("r1") = argument;
  asm volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

[[noreturn]] void stop(bool success) {
  constexpr uint32_t kExitExtended = 0x20, kApplicationExit = 0x20026;
  const uint32_t arguments[] = {kApplicationExit, !success};
  for (;;) semihost(kExitExtended, arguments);
}

// The board's first timer counts down at 25 MHz, and -icount makes each instruction last 2^7 ns.
struct Timer {
  volatile uint32_t control, value, reload;
};
Timer& timer() { return *reinterpret_cast<Timer*>(0x40000000); }
constexpr uint32_t kTickNs = 40, kInstructionNs = 128;

[[gnu::noipa]] uint32_t instructions_around(void (*function)()) {
  timer().reload = ~uint32_t{0};
  timer().value = ~uint32_t{0};
  timer().control = 1;
  const uint32_t start = timer().value;
  function();
  const std::uint64_t ticks = start - timer().value;
  return (ticks * kTickNs + kInstructionNs / 2) / kInstructionNs;
}

// Exactly 2001 instructions more than an empty function.
[[gnu::naked]] void yardstick() {
  asm("mov r0, #1000\n"
      "1: subs r0, #1\n"
      "bne 1b\n"
      "bx lr");
}

void reset() {
  for (volatile uint32_t* word = bss_start; word < stack_limit; ++word) *word = 0;
  if (measure(yardstick).instructions != 2001) {
    print("The timer does not count instructions: run qemu with -icount shift=7.\n");
    stop(false);
  }
  stop(run());
}

void fault() {
  print("The processor faulted.\n");
  stop(false);
}

struct Vectors {
  uint32_t* stack;
  void (*reset)(), (*nmi)(), (*hard_fault)();
};
[[gnu::used, gnu::section(".vectors")]] const Vectors kVectors = {stack_top, reset, fault, fault};

}  // namespace

void print(const char* text) {
  constexpr uint32_t kWriteString = 0x04;
  semihost(kWriteString, text);
}

void print(uint32_t number, int width) {
  if (number >= 10) {
    print(number / 10, width - 1);
  } else {
    while (--width > 0) print(" ");
  }
  const char digit[] = {char('0' + number % 10), '\0'};
  print(digit);
}

Cost measure(void (*function)()) {
  constexpr uint32_t kPaint = 0xC5AC5AC5;
  volatile uint32_t* top;
  asm volatile("mov %0, sp" : "=r"(top));
  for (volatile uint32_t* word = stack_limit; word < top; ++word) *word = kPaint;

  const uint32_t instructions = instructions_around(function) - instructions_around([] {});

  volatile uint32_t* deepest = stack_limit;
  while (*deepest == kPaint) ++deepest;
  if (deepest == stack_limit) {
    print("The stack overflowed.\n");
    stop(false);
  }
  return {instructions, uint32_t(top - deepest) * 4};
}

}  // namespace board
