// A slower search for addition chains, for callers that can spend a millisecond to save a step.
#pragma once

#include <vector>

#include "base/word.h"

namespace gf2ring {

// As addition_chain, and never longer. It searches for n below 2^18, and harder below 2^16. It does
// not try every chain, so a shorter one may exist.
std::vector<uint32_t> searched_chain(uint32_t n);

}  // namespace gf2ring
