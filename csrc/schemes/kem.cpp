#include "schemes/kem.h"

#include "schemes/encoding.h"

namespace gf2ring {

void refuse_padding(size_t count, Rows rows, size_t offset, size_t r, const char* what) {
  for (size_t row = 0; row < count; ++row) {
    // The element is public, even within a secret key, and no honest one has such a bit.
    if (!ct::declassified(padding_mask(rows[row] + offset, r))) continue;
    throw BadRow(row, std::string(what) + " has a padding bit set: with r=" + std::to_string(r) +
                          ", the top " + std::to_string(8 * bytes_for(r) - r) + " bits of byte " +
                          std::to_string(offset + bytes_for(r) - 1) + " must be zero");
  }
}

}  // namespace gf2ring
