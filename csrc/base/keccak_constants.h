// The constants of Keccak-f[1600], computed as FIPS 202 defines them. Freestanding.
#pragma once

#include "base/word.h"

namespace gf2ring::keccak {

inline constexpr size_t kLanes = 25;  // lane (x, y) has index x + 5y
inline constexpr size_t kRounds = 24;

struct Constants {
  uint64_t iota[kRounds] = {};  // added to lane 0 at the end of each round
  int rho[kLanes] = {};         // how far each lane is rotated to the left

  constexpr Constants() {
    unsigned lfsr = 1;  // Algorithm 5
    for (uint64_t& constant : iota) {
      for (int j = 0; j < 7; ++j) {
        constant |= uint64_t{lfsr & 1} << ((1 << j) - 1);
        lfsr = (lfsr << 1) ^ (lfsr >> 7) * 0x171;
      }
    }
    for (int t = 0, x = 1, y = 0; t < 24; ++t) {  // Algorithm 2
      rho[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
      const int next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    }
  }
};

constexpr Constants kConstants;

}  // namespace gf2ring::keccak
