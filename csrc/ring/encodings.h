// Between consecutive elements and rows of bytes: of ceil(r / 8) packed ones, or of r that are each
// 0 or 1. The data steer nothing, except that a result says whether they were valid.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// With `mirrored`, x^0 is the highest bit of its byte. False if an unused bit is set.
bool from_packed(const Ring& ring, Word* out, const uint8_t* rows, size_t count, bool mirrored);
void to_packed(const Ring& ring, uint8_t* rows, const Word* a, size_t count, bool mirrored);

// False if a byte is neither 0 nor 1.
bool from_coefficients(const Ring& ring, Word* out, const uint8_t* rows, size_t count);
void to_coefficients(const Ring& ring, uint8_t* rows, const Word* a, size_t count);

// Whether the bits from r up are zero in every element.
bool unused_bits_are_zero(const Ring& ring, const Word* a, size_t count);

}  // namespace gf2ring
