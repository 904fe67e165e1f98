// HQC's levels and versions, as rows of parameters over one implementation.
#pragma once

#include "kernels/hqc_code/hqc_code.h"

namespace gf2ring::hqc {

struct Level {
  int number;     // 0 for sizes of the user's own
  size_t n;       // the ring's degree
  size_t k;       // message bytes
  size_t n1;      // Reed-Solomon symbols
  size_t copies;  // of each 128-bit Reed-Muller word

  constexpr size_t delta() const { return (n1 - k) / 2; }  // symbol errors that can be corrected
  constexpr size_t code_words() const { return 2 * copies * n1; }
};

constexpr Level kLevels[] = {{1, 17669, 16, 46, 3}, {3, 35851, 24, 56, 5}, {5, 57637, 32, 90, 5}};

struct Version {
  const char* name;
  size_t w[3];   // the weight of x and y, at each level
  size_t wr[3];  // of r1, r2 and e

  // Streams are SHAKE256(seed), and that of the key's seed SHAKE256(seed, k). Otherwise all are
  // SHAKE256(seed, 1).
  bool bare_streams = false;
  // Each read of a stream skips to a multiple of 8 bytes. The key sampler reads w big-endian
  // triples at a time, and drops those left over.
  bool block_reads = false;
  // GF(256) is modulo 0x11B, with generator 3. Otherwise it is modulo 0x11D, with generator 2.
  bool aes_field = false;
  // The bits of each byte of a Reed-Muller word are in reverse order.
  bool reversed_bytes = false;
  // The secret key is its seed alone.
  bool seed_only = false;
};

constexpr Version kVersions[] = {
    {.name = "5.1",
     .w = {67, 101, 132},
     .wr = {76, 114, 150},
     .bare_streams = true,
     .aes_field = true,
     .reversed_bytes = true,
     .seed_only = true},
    {.name = "5.0", .w = {66, 100, 131}, .wr = {75, 114, 149}, .block_reads = true},
    {.name = "2026-02", .w = {66, 100, 131}, .wr = {75, 114, 149}},
};

}  // namespace gf2ring::hqc
