// Temporary memory, from a stack that each thread keeps on the heap. Safe in backend code.
#pragma once

#include "base/word.h"

namespace gf2ring {

struct Arena;

// A frame of the thread's stack. What it hands out is aligned to 64 bytes and lasts until the
// frame ends. Only the innermost frame may be used. Throws std::bad_alloc.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  void* bytes(size_t count);         // uninitialised
  Word* words(size_t count);         // uninitialised
  Word* zeroed_words(size_t count);  // zero up to the next multiple of kMaxVecWords

  template <class T>
  GF2RING_INLINE T* array(size_t count) {  // uninitialised
    return static_cast<T*>(bytes(count * sizeof(T)));
  }

 private:
  Arena& arena_;
  size_t block_, offset_;
};

// When it ends, wipes all the scratch memory that this thread used and released during its life.
// Declare it before the frames that it is to cover.
class WipeScratch {
 public:
  WipeScratch();
  ~WipeScratch();
  WipeScratch(const WipeScratch&) = delete;
  WipeScratch& operator=(const WipeScratch&) = delete;

 private:
  Arena& arena_;
};

// The most scratch memory that this thread has used at once since the last call, in bytes.
size_t take_scratch_peak();

}  // namespace gf2ring
