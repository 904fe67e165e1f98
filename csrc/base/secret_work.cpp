#include "base/secret_work.h"

#include "base/cpu.h"

namespace gf2ring {

static bool has_dit() {
  static const bool found = kIsAArch64 && read_cpu_features().dit;
  return found;
}

DataIndependentTiming::DataIndependentTiming() : DataIndependentTiming(has_dit()) {}

#if defined(__aarch64__)
namespace {

// The register DIT goes by its number, which assemblers for Armv8.0 accept too.
constexpr uint64_t kDitBit = uint64_t{1} << 24;

uint64_t read_dit() {
  uint64_t value;
  __asm__ __volatile__("mrs %0, s3_3_c4_c2_5" : "=r"(value));
  return value;
}

void write_dit(uint64_t value) {
  __asm__ __volatile__("msr s3_3_c4_c2_5, %0" : : "r"(value) : "memory");
}

}  // namespace

DataIndependentTiming::DataIndependentTiming(bool cpu_has_dit) {
  turned_on_ = cpu_has_dit && !(read_dit() & kDitBit);
  if (!turned_on_) return;
  write_dit(kDitBit);
  __asm__ __volatile__("dsb nsh\n\tisb" : : : "memory");  // so that nothing runs ahead of the bit
}

DataIndependentTiming::~DataIndependentTiming() {
  if (turned_on_) write_dit(0);
}
#else
DataIndependentTiming::DataIndependentTiming(bool) {}
DataIndependentTiming::~DataIndependentTiming() = default;
#endif

}  // namespace gf2ring
