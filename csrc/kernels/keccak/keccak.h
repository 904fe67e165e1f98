// Each backend's Keccak-f[1600], for the hashes of sponge.h.
#pragma once

#include "base/backend.h"
#include "kernels/keccak/sponge.h"

namespace gf2ring {

GF2RING_KERNEL_TABLE_WITH_M4(keccak::Kernels, keccak_kernels)

}  // namespace gf2ring
