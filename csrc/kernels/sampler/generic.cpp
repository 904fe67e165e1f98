// The sampler's kernels: the backend's own, or else the plain ones.
#include "kernels/sampler/sampler.h"

#ifdef GF2RING_SAMPLER_VARIANT
#include GF2RING_SAMPLER_VARIANT
const gf2ring::sampler::Kernels gf2ring::GF2RING_ISA::sampler_kernels = kSampler;
#else
const gf2ring::sampler::Kernels gf2ring::GF2RING_ISA::sampler_kernels = sampler::kPlain;
#endif
