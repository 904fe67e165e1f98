#include "core/backend.h"

#include "core/cpu.h"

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
#ifdef GF2RING_HAVE_M4_REF
    case Backend::m4_ref:
#endif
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

CpuFeatures usable_features() {
  CpuFeatures cpu = read_cpu_features();
#ifdef GF2RING_AVX512_STAND_INS
  cpu.leaf7_ecx = ~uint32_t{0};  // the features that this test build does without
#endif
  return cpu;
}

}  // namespace

const char* backend_name(Backend backend) {
  constexpr const char* kNames[] = {"avx512", "avx2", "neon", "portable", "m4_ref"};
  return kNames[static_cast<size_t>(backend)];
}

BackendStatus backend_status(Backend backend) {
  static const CpuFeatures cpu = usable_features();
  if (!fits_architecture(backend)) return BackendStatus::other_architecture;
  if (!is_built(backend)) return BackendStatus::left_out;
  return cpu_runs(cpu, backend) ? BackendStatus::usable : BackendStatus::cpu_lacks_it;
}

}  // namespace gf2ring
