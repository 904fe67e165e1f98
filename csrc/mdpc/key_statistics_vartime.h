// What makes a key weak: columns of its parity-check matrix that share many checks.
#pragma once

#include "ring/ring.h"

namespace gf2ring::mdpc {

inline constexpr size_t kMaxStatisticsWeight = 65535;  // counts have 16 bits

struct KeyStatistics {
  int64_t type2;        // the most pairs of ones at one cyclic distance, in any block
  int64_t type3;        // the most ones that a block shares with a rotation of another
  int64_t four_cycles;  // of the Tanner graph, up to rotation
};

// The blocks are ring.words() words apart, and none is heavier than kMaxStatisticsWeight.
// The caller wipes the scratch space.
KeyStatistics key_statistics_vartime(const Ring& ring, const Word* h, size_t blocks);

}  // namespace gf2ring::mdpc
