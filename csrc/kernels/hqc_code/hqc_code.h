// The kernels of HQC's Reed-Solomon and Reed-Muller codes.
//
// Secret: messages, symbols and words. Branches and addresses depend on the code alone.
#pragma once

#include "base/backend.h"

namespace gf2ring::hqc {

constexpr size_t kMaxK = 32;
constexpr size_t kMaxN1 = 90;
constexpr size_t kMaxDelta = 29;
constexpr size_t kMaxCopies = 5;

// Public constants of the Reed-Solomon code, modulo 0x11B with the generator a = 3. A row holds an
// element in each byte. Symbols 2 delta and up are the message.
struct ReedSolomon {
  static constexpr size_t kRow = 64;

  size_t k, n1, delta;
  alignas(64) uint8_t parity[kMaxK][kRow];          // [i]: Z^(2 delta + i) mod the generator
  alignas(64) uint8_t powers[kMaxN1][kRow];         // [i][j] = a^(i (j + 1)), for j < 2 delta
  alignas(64) uint8_t points[kMaxDelta + 1][kRow];  // [j][i] = z^j, where z = a^-(2 delta + i)
  alignas(64) uint8_t forney[kRow];                 // [i] = z^(2 delta + 1)
};

// Buffers of symbols have this size, whatever the level.
constexpr size_t kSymbolBuffer = 128;

struct CodeKernels {
  // Writes a row of parity symbols, of which the first 2 delta count.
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
