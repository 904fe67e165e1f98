#include "ring/algebra/sparse_matrix_vartime.h"

#include <bit>

#include "base/interrupt.h"

namespace gf2ring {

SparseMatrixVartime::SparseMatrixVartime(const Ring& ring, const Word* blocks, size_t rows,
                                         size_t columns)
    : ring_(ring), rows_(rows), bounds_{0} {
  const size_t n = ring.words();
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      const Word* const block = blocks + (row * columns + column) * n;
      for (size_t i = 0; i < n; ++i) {
        for (Word rest = block[i]; rest; rest &= rest - 1) {
          terms_.push_back({row, i * kWordBits + std::countr_zero(rest)});
        }
      }
    }
    bounds_.push_back(terms_.size());
    poll_now_and_then(column);
  }
}

void SparseMatrixVartime::multiply(Word* out, const Word* v) const {
  string_kernels_for(ring_.backend())
      .sum_rotations(out, v, rows_, ring_.r(), terms_.data(), bounds_.data(), bounds_.size() - 1);
}

}  // namespace gf2ring
