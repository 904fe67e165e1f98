// The ring's operations on `count` consecutive elements. Short elements share vectors, and long
// ones are taken one by one. All but division is constant-time, and counts of shifts and squarings
// are public.
#pragma once

#include "ring/ring.h"

namespace gf2ring::batch {

// Whether this many elements are best left to kernels/short_ring.
bool share_vectors(const Ring& ring, size_t count);

// The same for products, which a ring with a named method keeps for that method.
bool share_products(const Ring& ring, size_t count);

// In these, out may be the same buffer as an input.
void mul(const Ring& ring, Word* out, const Word* a, const Word* b, size_t count);
void square(const Ring& ring, Word* out, const Word* a, size_t count, size_t k);  // k squarings
void shift(const Ring& ring, Word* out, const Word* a, size_t count, size_t k);   // k < r
void conjugate(const Ring& ring, Word* out, const Word* a, size_t count);

// In the others it is a separate one.
void ksquare(const Ring& ring, Word* out, const Word* a, size_t count, size_t k);
void substitute(const Ring& ring, Word* out, const Word* a, size_t count, size_t k);  // k < r
Word invert(const Ring& ring, Word* out, const Word* a, size_t count);  // as Ring::invert_many

void weight(const Ring& ring, int64_t* out, const Word* a, size_t count);
void degree(const Ring& ring, int64_t* out, const Word* a, size_t count);
void equal(const Ring& ring, bool* out, const Word* a, const Word* b, size_t count);

// Whether counts below 256 are best left to ShortRingKernels::correlate.
bool share_correlations(const Ring& ring, size_t count);
void correlate(const Ring& ring, int64_t* out, const Word* a, const Word* b, size_t count);

// As in division_vartime.h, and as variable in time, into separate buffers.
void divide_vartime(const Ring& ring, Word* quotients, Word* remainders, const Word* a,
                    const Word* b, size_t count);
void divide_modulus_vartime(const Ring& ring, Word* out, const Word* divisors, size_t count);

// Gathers elements that lie `stride` bytes apart.
void gather(size_t words, Word* out, const char* first, ptrdiff_t stride, size_t count);

}  // namespace gf2ring::batch
