// Carving buffers out of memory that something else owns. Freestanding.
#pragma once

#include "base/word.h"

namespace gf2ring {

// Hands out the caller's memory in multiples of 64 bytes. A copy starts again where it was made.
class Workspace {
 public:
  explicit Workspace(Word* memory) : next_(memory) {}

  static constexpr size_t words_of(size_t bytes) { return round_up(bytes, 64) / sizeof(Word); }

  // Uninitialised, as those of a Scratch are.
  template <class T>
  T* array(size_t count) {
    Word* const taken = next_;
    next_ += words_of(count * sizeof(T));
    return reinterpret_cast<T*>(taken);
  }

 private:
  Word* next_;
};

// Arrays of one length, one after another, from a Workspace or a Scratch.
template <class T>
class Table {
 public:
  template <class Memory>
  Table(Memory& memory, size_t count, size_t length)
      : data_(memory.template array<T>(count * length)), length_(length) {}

  T* operator[](size_t row) const { return data_ + row * length_; }

 private:
  T* data_;
  size_t length_;
};

}  // namespace gf2ring
