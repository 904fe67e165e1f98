// Each backend's kernels for what BIKE and HQC share.
#pragma once

#include "core/backend.h"
#include "schemes/keccak.h"
#include "schemes/sampler.h"

namespace gf2ring {

GF2RING_KERNEL_TABLE_WITH_M4(keccak::Kernels, keccak_kernels)
GF2RING_KERNEL_TABLE(sampler::Kernels, sampler_kernels)

}  // namespace gf2ring
