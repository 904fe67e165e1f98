// Bernstein and Yang's constant-time gcd (BP, section 3.2). docs/inverse.md derives it.
#pragma once

#include "base/backend.h"

namespace gf2ring {

struct DivstepKernels {
  // Finds elements u and v with u f + v g = gcd(f, g). The element f has a constant term, or
  // is zero, which stands for x^r - 1. u and v are the residues of a pair for which this holds in
  // GF(2)[x, 1/x]. A null u or v is not computed. The outputs may overlap the inputs.
  // If f is zero, returns the mask of "g is a unit". All is secret but r.
  Word (*bezout)(Word* u, Word* v, const Word* f, const Word* g, size_t r);
  // The predicted time, with v alone.
  double (*cost)(size_t r);
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(DivstepKernels, divstep_kernels)

}  // namespace gf2ring
