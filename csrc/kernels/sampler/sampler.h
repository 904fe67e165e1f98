// Each backend's kernels for the sampler of fixed_weight.h.
#pragma once

#include "base/backend.h"
#include "kernels/sampler/fixed_weight.h"

namespace gf2ring {

GF2RING_KERNEL_TABLE(sampler::Kernels, sampler_kernels)

}  // namespace gf2ring
