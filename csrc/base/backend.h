// Backends, and the tables through which baseline code calls their kernels.
//
// A family of kernels is a struct of function pointers, declared in kernels/NAME/NAME.h with
//
//   struct SquareKernels { void (*square)(...); };
//   GF2RING_KERNEL_TABLE(SquareKernels, square_kernels)
//
// kernels/NAME/generic.cpp includes "vec.h", writes the kernels in an unnamed namespace, and ends
//
//   const SquareKernels square_kernels = {square};
//
// all inside namespace gf2ring::GF2RING_ISA. The build compiles it once for each backend, and
// square_kernels_for(backend) picks the table. Such a file uses no library container, no shared
// inline function and no dynamic initialiser (see word.h). Code for one instruction set lies beside
// it, in a variant such as kernels/NAME/avx2.h, which CMakeLists.txt names.
//
// m4_ref borrows the portable table, unless the family is declared with
// GF2RING_KERNEL_TABLE_WITH_M4 and kernels/NAME/m4_ref.cpp defines its own. A family that is bound
// by carry-less products is declared with GF2RING_KERNEL_TABLE_WITH_VPCLMUL, and gets a second
// table for avx2.
#pragma once

#include "base/word.h"

namespace gf2ring {

// Best first.
enum class Backend : uint8_t { avx512, avx2, neon, portable, m4_ref };
constexpr Backend kBackends[] = {Backend::avx512, Backend::avx2, Backend::neon, Backend::portable,
                                 Backend::m4_ref};

enum class BackendStatus : uint8_t { usable, cpu_lacks_it, left_out, other_architecture };

const char* backend_name(Backend backend);
BackendStatus backend_status(Backend backend);

// Whether avx2 multiplies with VPCLMULQDQ. It does where the CPU has that and avx2 is its best
// backend. Beside avx512 it keeps to PCLMULQDQ, which is what the two are compared for.
bool avx2_uses_vpclmul();

// For tests and benchmarks: sets that for later plans. Returns false if the CPU or the build
// cannot do it.
bool set_avx2_uses_vpclmul(bool wanted);

}  // namespace gf2ring

#define GF2RING_TABLE_CASE(isa, name) \
  if (backend == Backend::isa) return isa::name;

#ifdef GF2RING_HAVE_AVX512
#define GF2RING_CASE_AVX512(name) GF2RING_TABLE_CASE(avx512, name)
#else
#define GF2RING_CASE_AVX512(name)
#endif
#ifdef GF2RING_HAVE_AVX2
#define GF2RING_CASE_AVX2(name) GF2RING_TABLE_CASE(avx2, name)
#else
#define GF2RING_CASE_AVX2(name)
#endif
#ifdef GF2RING_HAVE_AVX2_VPCLMUL
#define GF2RING_CASE_VPCLMUL(name) \
  if (backend == Backend::avx2 && avx2_uses_vpclmul()) return avx2_vpclmul::name;
#else
#define GF2RING_CASE_VPCLMUL(name)
#endif
#ifdef GF2RING_HAVE_NEON
#define GF2RING_CASE_NEON(name) GF2RING_TABLE_CASE(neon, name)
#else
#define GF2RING_CASE_NEON(name)
#endif

// clang-format off
#define GF2RING_KERNEL_TABLE_WITH(Type, name, more_cases)                   \
  namespace avx512 { extern const Type name; }                              \
  namespace avx2 { extern const Type name; }                                \
  namespace avx2_vpclmul { extern const Type name; }                        \
  namespace neon { extern const Type name; }                                \
  namespace portable { extern const Type name; }                            \
  namespace m4_ref { extern const Type name; }                              \
  static inline const Type& name##_for([[maybe_unused]] Backend backend) {  \
    more_cases                                                              \
    GF2RING_CASE_AVX512(name)                                               \
    GF2RING_CASE_AVX2(name)                                                 \
    GF2RING_CASE_NEON(name)                                                 \
    return portable::name;                                                  \
  }
// clang-format on

#define GF2RING_KERNEL_TABLE(Type, name) GF2RING_KERNEL_TABLE_WITH(Type, name, )
#define GF2RING_KERNEL_TABLE_WITH_M4(Type, name) \
  GF2RING_KERNEL_TABLE_WITH(Type, name, GF2RING_TABLE_CASE(m4_ref, name))
#define GF2RING_KERNEL_TABLE_WITH_VPCLMUL(Type, name) \
  GF2RING_KERNEL_TABLE_WITH(Type, name, GF2RING_CASE_VPCLMUL(name))
