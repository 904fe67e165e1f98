// Arithmetic on public integers modulo r.
#pragma once

#include "base/word.h"

namespace gf2ring {

size_t power_mod(size_t base, size_t exponent, size_t modulus);

// For a value that is coprime to the modulus.
size_t inverse_mod(size_t value, size_t modulus);

// The least m > 0 with 2^m = 1 modulo the odd part of r.
size_t order_of_two(size_t r);

}  // namespace gf2ring
