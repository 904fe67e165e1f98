// Products with a matrix whose blocks have few terms, such as that of a quasi-cyclic LDPC code.
#pragma once

#include <vector>

#include "kernels/strings/strings.h"
#include "ring/ring.h"

namespace gf2ring {

// The matrix steers branches and addresses. The vectors that it multiplies stay secret.
class SparseMatrixVartime {
 public:
  // The terms of a matrix that is stored row by row.
  SparseMatrixVartime(const Ring& ring, const Word* blocks, size_t rows, size_t columns);

  // out = v times the matrix, into a separate buffer.
  void multiply(Word* out, const Word* v) const;

 private:
  const Ring& ring_;
  size_t rows_;
  std::vector<StringKernels::Rotation> terms_;  // column by column
  std::vector<size_t> bounds_;
};

}  // namespace gf2ring
