// Keccak-f[1600] on 32-bit words.
#pragma once

#include "base/word.h"

namespace gf2ring::m4_ref {

// Permute 25 ordinary lanes in place. Secret: state.
void keccak_permute(Word* state);

}  // namespace gf2ring::m4_ref
