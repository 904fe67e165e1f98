// The radix conversions of the additive FFT, on polynomials over GF(2).
//
// Cantor's polynomials are s_0 = x and s_(i+1) = s_i^2 + s_i. The novel basis of Lin, Chung and Han
// has as element j the product of s_i over the set bits i of j. It has degree j, so a conversion
// leaves high zeros as they are.
#pragma once

#include "m4_ref/word32.h"

namespace gf2ring::m4_ref {

// f has 8 to 4096 words, a power of two, and is zero from word `used` on. Secret: f.
void to_novel_basis(Word32* f, size_t used);
void from_novel_basis(Word32* f, size_t used);

}  // namespace gf2ring::m4_ref
