// Cyclic correlation over the integers.
#pragma once

#include "ring/ring.h"

namespace gf2ring {

// out[j] = the sum over i of a[i] b[(i + j) mod r], for j < r. Constant time.
void correlate(const Ring& ring, int64_t* out, const Word* a, const Word* b);

double correlate_cost(const Ring& ring);

// out[j] = the number of unordered pairs of ones at cyclic distance j, for j <= r / 2.
void distance_spectrum_vartime(const Ring& ring, int64_t* out, const Word* a);

}  // namespace gf2ring
