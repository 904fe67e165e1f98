// Single passes over arrays of words, at any alignment. No branch or address depends on a word.
#pragma once

#include "base/backend.h"

namespace gf2ring {

// Where an output has the length of an input, it may be the same buffer.
struct StringKernels {
  void (*add)(Word* out, const Word* a, const Word* b, size_t words);
  void (*both)(Word* out, const Word* a, const Word* b, size_t words);  // a & b
  // The sum of consecutive rows of a few words each, into a separate buffer.
  void (*sum_rows)(Word* out, const Word* a, size_t rows, size_t words);
  // Reverses the bits of each byte.
  void (*mirror_bytes)(Word* out, const Word* a, size_t words);
  // The position of the highest one, or -1.
  int64_t (*degree)(const Word* a, size_t words);

  // Between the bits of the words and 64 times as many bytes. pack returns whether every byte was
  // 0 or 1.
  bool (*pack)(Word* out, const uint8_t* bytes, size_t words);
  void (*unpack)(uint8_t* bytes, const Word* a, size_t words);

  // Output j, for j < `sums`, is the sum of a[element] x^shift over rotations[bounds[j]] to
  // rotations[bounds[j + 1] - 1], for the `count` elements in a. The rotations are public.
  struct Rotation {
    size_t element, shift;
  };
  void (*sum_rotations)(Word* out, const Word* a, size_t count, size_t r, const Rotation* rotations,
                        const size_t* bounds, size_t sums);
};
GF2RING_KERNEL_TABLE(StringKernels, string_kernels)

}  // namespace gf2ring
