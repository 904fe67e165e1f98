#include "m4_ref/keccak.h"

#include "kernels/keccak/keccak.h"

const gf2ring::keccak::Kernels gf2ring::m4_ref::keccak_kernels = {keccak_permute};
