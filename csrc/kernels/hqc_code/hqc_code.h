// The kernels of HQC's Reed-Solomon and Reed-Muller codes.
//
// Secret: messages, symbols and words. Branches and addresses depend on the code alone.
#pragma once

#include "base/backend.h"

namespace gf2ring::hqc {

constexpr size_t kMaxN1 = 255;      // the nonzero elements of GF(256)
constexpr size_t kMaxCopies = 255;  // a block's length must fit in 15 bits

// Rows of elements of GF(256), one in each byte, padded with zeros to a multiple of kRowUnit.
constexpr size_t kRowUnit = 64;
struct FieldTable {
  const uint8_t* data;
  size_t stride;
};

// Public constants of the Reed-Solomon code, modulo 0x11B with the generator a = 3. The first
// c = n1 - k symbols are parity, and the rest are the message. delta is c / 2, rounded down.
struct ReedSolomon {
  size_t k, n1, delta;
  FieldTable parity;      // row i < k: Z^(c + i) mod the generator
  FieldTable powers;      // row i < n1, entry j < 2 delta: a^(i (j + 1))
  FieldTable points;      // row j <= delta, entry i < k: z^j, where z = a^-(c + i)
  const uint8_t* forney;  // entry i < k: z^(2 delta + 1)
};

struct CodeKernels {
  // Writes a row of parity symbols, of which the first n1 - k count.
  void (*parity)(uint8_t* out, const uint8_t* message, const ReedSolomon& code);
  // Writes a row of errors, of which the first k are those of the message symbols. With more than
  // delta errors in all, the row is meaningless.
  void (*find_errors)(uint8_t* out, const uint8_t* symbols, const ReedSolomon& code);
  // The nearest symbol to each of n1 blocks; on a tie, the one whose low 7 bits are least.
  void (*decode_blocks)(uint8_t* symbols, const Word* blocks, size_t n1, size_t copies);
};

}  // namespace gf2ring::hqc

namespace gf2ring {
GF2RING_KERNEL_TABLE(hqc::CodeKernels, hqc_code_kernels)
}
