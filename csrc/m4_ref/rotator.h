// Rotation by a secret amount, as a barrel shift of the doubled element (CCK, sections 3.1 and 4).
#pragma once

#include <bit>

#include "m4_ref/word32.h"

namespace gf2ring::m4_ref {

class Rotator {
 public:
  // Outputs are padded to whole groups of this many words, with bits of no meaning.
  static constexpr size_t kGroup = 8;

  static constexpr size_t output_words(size_t r) { return round_up(words32_for(r), kGroup); }
  static constexpr size_t memory_words(size_t r) { return doubled_words(r) + buffer_words(r); }

  // The rotator uses memory_words(r) words at `memory` for as long as it lives.
  Rotator(size_t r, Word32* memory) : r_(r), doubled_(memory), buffer_(memory + doubled_words(r)) {}

  // Takes the secret element to rotate.
  void load(const Word* element);

  // Bit j of out is coefficient (j + amount) mod r, for j < r and amount < r. Secret: amount.
  void rotate(Word32* out, Word32 amount) const;

 private:
  // The barrel's stages move by top_stride(r), half of that, ..., 1 words.
  static constexpr size_t top_stride(size_t r) { return std::bit_floor((r - 1) / 32 | 4); }
  static constexpr size_t buffer_words(size_t r) {
    return output_words(r) + kGroup + top_stride(r);
  }
  static constexpr size_t doubled_words(size_t r) { return buffer_words(r) + top_stride(r); }

  size_t r_;
  Word32 *doubled_, *buffer_;
};

}  // namespace gf2ring::m4_ref
