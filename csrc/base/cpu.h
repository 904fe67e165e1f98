// CPU detection, split so that the decision can be tested on made-up feature bits.
#pragma once

#include "base/backend.h"

namespace gf2ring {

#if defined(__x86_64__) || defined(_M_X64)
#define GF2RING_X86_64
constexpr bool kIsX86_64 = true;
#else
constexpr bool kIsX86_64 = false;
#endif

#if defined(__aarch64__)
constexpr bool kIsAArch64 = true;
#else
constexpr bool kIsAArch64 = false;
#endif

struct CpuFeatures {
  uint32_t leaf1_ecx = 0;  // CPUID
  uint32_t leaf7_ebx = 0;
  uint32_t leaf7_ecx = 0;
  uint64_t xcr0 = 0;  // the registers that the operating system saves
  bool pmull = false;
  uint32_t darwin = 0;  // on an Intel Mac, darwin_version() of its kernel
  bool dit = false;     // Arm's data-independent timing
};

// 2103 for the kernel release "21.3.0". Text of another form counts as the oldest release, 1.
uint32_t darwin_version(const char* release);

CpuFeatures read_cpu_features();

// The CPUs on which another plan or kernel is faster than the usual one. No result depends on it.
enum class Tuning { usual, intel, zen5 };

// That of this CPU, unless a test or a benchmark has set another. Plans that exist keep theirs.
Tuning tuning();
void set_tuning(Tuning wanted);

// Whether these features include all that the backend's compiler flags allow.
bool cpu_runs(const CpuFeatures& cpu, Backend backend);
bool cpu_runs_avx2_vpclmul(const CpuFeatures& cpu);

}  // namespace gf2ring
