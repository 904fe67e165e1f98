#include "base/backend.h"

#include <atomic>

#include "base/cpu.h"

namespace gf2ring {
namespace {

bool is_built(Backend backend) {
  switch (backend) {
#ifdef GF2RING_HAVE_AVX512
    case Backend::avx512:
#endif
#ifdef GF2RING_HAVE_AVX2
    case Backend::avx2:
#endif
#ifdef GF2RING_HAVE_NEON
    case Backend::neon:
#endif
    case Backend::m4_ref:
    case Backend::portable:
      return true;
    default:
      return false;
  }
}

bool fits_architecture(Backend backend) {
  if (backend == Backend::avx512 || backend == Backend::avx2) return kIsX86_64;
  return backend != Backend::neon || kIsAArch64;
}

// The backend whose instructions this one is compiled to.
Backend instructions_of(Backend backend) {
#ifdef GF2RING_AVX512_STAND_INS
  if (backend == Backend::avx512) return Backend::avx2;
#endif
  return backend;
}

bool can_use_vpclmul() {
#ifdef GF2RING_HAVE_AVX2_VPCLMUL
  return cpu_runs_avx2_vpclmul(read_cpu_features());
#else
  return false;
#endif
}

std::atomic<bool>& vpclmul_choice() {
  static std::atomic<bool> choice =
      can_use_vpclmul() && backend_status(Backend::avx512) != BackendStatus::usable;
  return choice;
}

}  // namespace

const char* backend_name(Backend backend) {
  constexpr const char* kNames[] = {"avx512", "avx2", "neon", "portable", "m4_ref"};
  return kNames[static_cast<size_t>(backend)];
}

BackendStatus backend_status(Backend backend) {
  static const CpuFeatures cpu = read_cpu_features();
  if (!fits_architecture(backend)) return BackendStatus::other_architecture;
  if (!is_built(backend)) return BackendStatus::left_out;
  return cpu_runs(cpu, instructions_of(backend)) ? BackendStatus::usable
                                                 : BackendStatus::cpu_lacks_it;
}

bool avx2_uses_vpclmul() { return vpclmul_choice().load(std::memory_order_relaxed); }

bool set_avx2_uses_vpclmul(bool wanted) {
  if (wanted && !can_use_vpclmul()) return false;
  vpclmul_choice() = wanted;
  return true;
}

}  // namespace gf2ring
