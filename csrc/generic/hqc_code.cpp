#include "generic/reed_muller.h"
#include "generic/reed_solomon.h"

namespace gf2ring::GF2RING_ISA {

const hqc::CodeKernels hqc_code_kernels = {parity, find_errors, decode_blocks};

}  // namespace gf2ring::GF2RING_ISA
