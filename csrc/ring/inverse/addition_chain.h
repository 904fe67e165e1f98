// Short addition chains.
#pragma once

#include <vector>

#include "base/word.h"

namespace gf2ring {

// The addends of a chain from 1 to n >= 1. Each is added to the latest value, and is itself that
// value or an earlier one. The chain is never longer than the binary one, and is usually shortest.
std::vector<uint32_t> addition_chain(uint32_t n);

// Its length, without building it.
size_t addition_chain_length(uint32_t n);

}  // namespace gf2ring
