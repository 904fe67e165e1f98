// The sampler's kernels: the backend's own, or else the plain ones.
#include "schemes/shared_kernels.h"

#if __has_include("sampler_leaves.h")
#include "sampler_leaves.h"
const gf2ring::sampler::Kernels gf2ring::GF2RING_ISA::sampler_kernels = kSampler;
#else
const gf2ring::sampler::Kernels gf2ring::GF2RING_ISA::sampler_kernels = sampler::kPlain;
#endif
