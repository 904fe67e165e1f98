// Leaks that every watcher must catch. planted.cpp is compiled into each backend.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// Each takes kMaxVecWords secret words.
struct PlantedLeaks {
  Word (*branch)(const Word* secret);
  Word (*index)(const Word* secret);
  Word (*divisor)(const Word* secret);
  Word (*dividend)(const Word* secret);
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(PlantedLeaks, planted_leaks)

}  // namespace gf2ring
