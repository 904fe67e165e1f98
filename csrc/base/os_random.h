// Randomness from the operating system.
#pragma once

#include "base/word.h"

namespace gf2ring {

// Asks the system each time and keeps no state, so the bytes are fresh after a fork.
// Throws std::system_error.
void os_random(void* out, size_t bytes);

}  // namespace gf2ring
