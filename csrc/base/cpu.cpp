#include "base/cpu.h"

#include <atomic>
#include <cstdio>

#if defined(GF2RING_X86_64) && !defined(GF2RING_GNU_DIALECT)
#include <immintrin.h>
#include <intrin.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif
#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace gf2ring {
namespace {

template <class... Positions>
constexpr uint64_t bits(Positions... positions) {
  return ((uint64_t{1} << positions) | ...);
}

constexpr bool has_all(uint64_t found, uint64_t needed) { return (found & needed) == needed; }

constexpr uint64_t kOsxsave = bits(27);
// SSE3, PCLMULQDQ, SSSE3, SSE4.1, SSE4.2, POPCNT, AVX
constexpr uint64_t kAvx2Leaf1 = bits(0, 1, 9, 19, 20, 23, 28) | kOsxsave;
constexpr uint64_t kAvx2Leaf7Ebx = bits(3, 5, 8);  // BMI1, AVX2, BMI2
constexpr uint64_t kAvx2State = bits(1, 2);        // xmm, ymm
constexpr uint64_t kVpclmulLeaf7Ecx = bits(10);
constexpr uint64_t kAvx512Leaf7Ebx = bits(16, 17, 30, 31);   // F, DQ, BW, VL
constexpr uint64_t kAvx512Leaf7Ecx = bits(1, 6, 8, 10, 14);  // VBMI, VBMI2, GFNI, VPCLMUL, VPOPCNT
constexpr uint64_t kAvx512State = bits(5, 6, 7);             // masks, zmm 0-15, zmm 16-31

// Before this kernel, that of macOS 12.2, a return from a signal handler could lose the contents
// of AVX-512's mask registers (https://github.com/golang/go/issues/49233).
constexpr uint32_t kDarwinThatKeepsMasks = 2103;

#ifdef GF2RING_X86_64
struct Registers {
  uint32_t eax, ebx, ecx, edx;
};

Registers cpuid(int leaf) {
#ifndef GF2RING_GNU_DIALECT
  int out[4];
  __cpuidex(out, leaf, 0);
  return {uint32_t(out[0]), uint32_t(out[1]), uint32_t(out[2]), uint32_t(out[3])};
#else
  // Not by <cpuid.h>, whose macros break the <intrin.h> that Microsoft's headers include.
  Registers out;
  __asm__("cpuid" : "=a"(out.eax), "=b"(out.ebx), "=c"(out.ecx), "=d"(out.edx) : "a"(leaf), "c"(0));
  return out;
#endif
}

uint64_t read_xcr0() {
#ifndef GF2RING_GNU_DIALECT
  return _xgetbv(0);
#else
  uint32_t low, high;
  __asm__ __volatile__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return uint64_t{high} << 32 | low;
#endif
}
#endif

#ifdef __APPLE__
bool sysctl_flag(const char* name, bool if_unknown) {
  int value = 0;
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, nullptr, 0) == 0 ? value != 0 : if_unknown;
}
#endif

}  // namespace

uint32_t darwin_version(const char* release) {
  unsigned major = 0, minor = 0;
  if (std::sscanf(release, "%4u.%2u", &major, &minor) != 2 || major == 0) return 1;
  return 100 * major + minor;
}

CpuFeatures read_cpu_features() {
  CpuFeatures cpu;
#if defined(GF2RING_X86_64)
  cpu.leaf1_ecx = cpuid(1).ecx;
  if (cpuid(0).eax >= 7) {
    const Registers leaf7 = cpuid(7);
    cpu.leaf7_ebx = leaf7.ebx;
    cpu.leaf7_ecx = leaf7.ecx;
  }
  if (has_all(cpu.leaf1_ecx, kOsxsave)) cpu.xcr0 = read_xcr0();
#ifdef __APPLE__
  // macOS turns on the AVX-512 state at a thread's first use of it.
  if (sysctl_flag("hw.optional.avx512f", false)) cpu.xcr0 |= kAvx512State;
  char release[64] = {};
  size_t size = sizeof release - 1;
  sysctlbyname("kern.osrelease", release, &size, nullptr, 0);  // a failure leaves it empty
  cpu.darwin = darwin_version(release);
#endif
#elif defined(__aarch64__) && defined(__linux__)
  cpu.pmull = getauxval(AT_HWCAP) & HWCAP_PMULL;
#ifdef GF2RING_NEON_SHA3
  cpu.pmull &= (getauxval(AT_HWCAP) & HWCAP_SHA3) != 0;
#endif
  cpu.dit = getauxval(AT_HWCAP) & bits(24);  // HWCAP_DIT, which old headers lack
#elif defined(__aarch64__) && defined(__APPLE__)
  // Every Apple CPU has PMULL, but old systems do not have this name for it.
  cpu.pmull = sysctl_flag("hw.optional.arm.FEAT_PMULL", true);
  cpu.dit = sysctl_flag("hw.optional.arm.FEAT_DIT", false);
#endif
  return cpu;
}

static Tuning tuning_of_cpu() {
#ifdef GF2RING_X86_64
  const uint32_t maker = cpuid(0).ebx, signature = cpuid(1).eax;
  const uint32_t family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
  if (maker == 0x756e6547) return Tuning::intel;                   // "Genu", of "GenuineIntel"
  if (maker == 0x68747541 && family == 0x1a) return Tuning::zen5;  // "Auth", of "AuthenticAMD"
#endif
  return Tuning::usual;
}

static std::atomic<Tuning>& chosen_tuning() {
  static std::atomic<Tuning> chosen = tuning_of_cpu();
  return chosen;
}

Tuning tuning() { return chosen_tuning().load(std::memory_order_relaxed); }
void set_tuning(Tuning wanted) { chosen_tuning() = wanted; }

bool cpu_runs(const CpuFeatures& cpu, Backend backend) {
  const bool avx2 = has_all(cpu.leaf1_ecx, kAvx2Leaf1) && has_all(cpu.leaf7_ebx, kAvx2Leaf7Ebx) &&
                    has_all(cpu.xcr0, kAvx2State);
  switch (backend) {
    case Backend::avx512:
      return avx2 && has_all(cpu.leaf7_ebx, kAvx512Leaf7Ebx) &&
             has_all(cpu.leaf7_ecx, kAvx512Leaf7Ecx) && has_all(cpu.xcr0, kAvx512State) &&
             (cpu.darwin == 0 || cpu.darwin >= kDarwinThatKeepsMasks);
    case Backend::avx2:
      return avx2;
    case Backend::neon:
      return cpu.pmull;
    default:
      return true;
  }
}

bool cpu_runs_avx2_vpclmul(const CpuFeatures& cpu) {
  return cpu_runs(cpu, Backend::avx2) && has_all(cpu.leaf7_ecx, kVpclmulLeaf7Ecx);
}

}  // namespace gf2ring
