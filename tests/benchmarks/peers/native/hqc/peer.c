// The product of HQC's AVX2 code, with the interface of the ring operations in liboqs/lib.rs.
#include <stddef.h>

#define PRODUCT(level, name)                                                  \
  void name(void* out, const void* a, const void* b);                         \
  void peer_mul_l##level(size_t n, void* out, const void* a, const void* b) { \
    while (n-- > 0) name(out, a, b);                                          \
  }

PRODUCT(1, PQCLEAN_HQCRMRS128_AVX2_vect_mul)
PRODUCT(3, PQCLEAN_HQCRMRS192_AVX2_vect_mul)
PRODUCT(5, PQCLEAN_HQCRMRS256_AVX2_vect_mul)
