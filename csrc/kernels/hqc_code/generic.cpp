#include "kernels/hqc_code/reed_muller.h"
#include "kernels/hqc_code/reed_solomon.h"

namespace gf2ring::GF2RING_ISA {

const hqc::CodeKernels hqc_code_kernels = {parity, find_errors, decode_blocks};

}  // namespace gf2ring::GF2RING_ISA
