// Independent hashes, collected so that they run side by side. Freestanding.
#pragma once

#include <new>

#include "base/contract.h"
#include "kernels/keccak/sponge.h"

namespace gf2ring {

// For a group of rows, and up to kCapacity jobs at a time.
template <size_t kCapacity>
class Hashes {
 public:
  Hashes(const keccak::Kernels& kernels, size_t rows) : kernels_(kernels), rows_(rows) {}

  // Adds the job job_of(i) for each row i.
  template <class JobOf>
  void add(JobOf job_of) {
    GF2RING_REQUIRE(rows_ > 0 && added_ + rows_ <= kCapacity);
    size_t i = 0;
    do new (jobs_ + added_++) keccak::Job(job_of(i));
    while (++i < rows_);
  }

  // The same, and then runs all that were added.
  template <class JobOf>
  void run(JobOf job_of) {
    add(job_of);
    keccak::run(kernels_, jobs_, added_);
    added_ = 0;
  }

 private:
  const keccak::Kernels& kernels_;
  size_t rows_, added_ = 0;
  union {  // so that only the jobs in use are initialised
    keccak::Job jobs_[kCapacity];
  };
};

}  // namespace gf2ring
