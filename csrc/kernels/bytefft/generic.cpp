#include "kernels/bytefft/bytefft.h"

#ifdef GF2RING_BYTEFFT_VARIANT
#include GF2RING_BYTEFFT_VARIANT
#else
const gf2ring::ByteFftKernels gf2ring::GF2RING_ISA::bytefft_kernels = {};
#endif
