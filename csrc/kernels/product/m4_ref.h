// The product of the Cortex-M4 design, on which every m4_ref plan rests.
#pragma once

#include "base/word.h"

namespace gf2ring::m4_ref {

extern const size_t kMaxProductWords;

// out = a * b, for operands of up to kMaxProductWords words.
void multiply(Word* out, const Word* a, const Word* b, size_t words);

}  // namespace gf2ring::m4_ref
