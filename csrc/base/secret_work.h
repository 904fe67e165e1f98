// What surrounds a call that handles a scheme's secrets.
#pragma once

#include "base/scratch.h"

namespace gf2ring {

// Sets this thread's data-independent timing (DIT) bit, on an Arm CPU that has one, and restores it
// at the end. Only with that bit does Arm promise that data does not change an instruction's time.
class DataIndependentTiming {
 public:
  DataIndependentTiming();
  explicit DataIndependentTiming(bool cpu_has_dit);  // for an emulator that does not report it
  ~DataIndependentTiming();
  DataIndependentTiming(const DataIndependentTiming&) = delete;
  DataIndependentTiming& operator=(const DataIndependentTiming&) = delete;

 private:
  [[maybe_unused]] bool turned_on_ = false;
};

// Declare it before the scratch frames that it is to wipe.
struct SecretWork {
  SecretWork() {}
  DataIndependentTiming timing;
  WipeScratch wipe;
};

}  // namespace gf2ring
