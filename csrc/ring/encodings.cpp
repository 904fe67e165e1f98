#include "ring/encodings.h"

#include <algorithm>
#include <cstring>

#include "base/bytes.h"
#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/strings/strings.h"

namespace gf2ring {
namespace {

constexpr size_t kBlockWords = 128;             // whose coefficients wait in the first-level cache
constexpr size_t kWordsBetweenPolls = 1 << 16;  // between two looks for Ctrl-C

// Copies rows between two strides, the longer of which is the shorter rounded up to kChunk bytes.
// Whole chunks are copied where there is room, since a copy of a constant length needs no call. So
// what follows a row in a longer one is the start of the next row, or else zero.
template <size_t kChunk>
void restride(uint8_t* to, size_t to_stride, const uint8_t* from, size_t from_stride,
              size_t count) {
  const size_t length = smaller(to_stride, from_stride), padded = larger(to_stride, from_stride);
  const size_t roomy = padded > 4 * kChunk ? 0 : count - smaller(count, padded / length);
  for (size_t at = padded; at > 0 && roomy > 0; at -= kChunk) {  // the last chunks spill over
    for (size_t i = 0; i < roomy; ++i) {
      std::memcpy(to + i * to_stride + at - kChunk, from + i * from_stride + at - kChunk, kChunk);
    }
  }
  for (size_t i = roomy; i < count; ++i) {
    if (to_stride > length) std::memset(to + (i + 1) * to_stride - kChunk, 0, kChunk);
    std::memcpy(to + i * to_stride, from + i * from_stride, length);
  }
}

void keep_low_bits(Word* a, size_t count, size_t bits) {
  const size_t n = words_for(bits);
  const Word mask = top_word_mask(bits);
  for (size_t i = 0; i < count; ++i) a[i * n + n - 1] &= mask;
}

}  // namespace

bool unused_bits_are_zero(const Ring& ring, const Word* a, size_t count) {
  const size_t n = ring.words();
  Word tops = 0;
  for (size_t i = 0; i < count; ++i) tops |= a[i * n + n - 1];
  return (tops & ~top_word_mask(ring.r())) == 0;
}

bool from_packed(const Ring& ring, Word* out, const uint8_t* rows, size_t count, bool mirrored) {
  const size_t n = ring.words(), length = bytes_for(ring.r());
  restride<sizeof(Word)>(as_bytes(out), n * sizeof(Word), rows, length, count);
  keep_low_bits(out, count, 8 * length);
  if (mirrored) string_kernels_for(ring.backend()).mirror_bytes(out, out, count * n);
  return unused_bits_are_zero(ring, out, count);
}

void to_packed(const Ring& ring, uint8_t* rows, const Word* a, size_t count, bool mirrored) {
  const size_t n = ring.words();
  Scratch scratch;
  if (mirrored) {
    Word* const mirror = scratch.words(count * n);
    string_kernels_for(ring.backend()).mirror_bytes(mirror, a, count * n);
    a = mirror;
  }
  restride<sizeof(Word)>(rows, bytes_for(ring.r()), reinterpret_cast<const uint8_t*>(a),
                         n * sizeof(Word), count);
}

// Short rows are padded to whole words, a block at a time. Of a long row, only the last word is.
bool from_coefficients(const Ring& ring, Word* out, const uint8_t* rows, size_t count) {
  const auto pack = string_kernels_for(ring.backend()).pack;
  const size_t r = ring.r(), n = ring.words(), block = 2 * n > kBlockWords ? 0 : kBlockWords / n;
  Scratch scratch;
  uint8_t* const padded = scratch.array<uint8_t>(kBlockWords * kWordBits);
  bool valid = true;
  for (size_t i = 0; i < count; i += larger(block, 1)) {
    const uint8_t* const row = rows + i * r;
    if (const size_t some = smaller(block, count - i)) {
      restride<kWordBits>(padded, n * kWordBits, row, r, some);
      valid &= pack(out + i * n, padded, some * n);
      keep_low_bits(out + i * n, some, r);
      continue;
    }
    for (size_t at = 0; at < n - 1; at += kWordsBetweenPolls) {
      if (at > 0) poll_interrupt();
      valid &=
          pack(out + i * n + at, row + at * kWordBits, smaller(kWordsBetweenPolls, n - 1 - at));
    }
    const size_t last = (n - 1) * kWordBits;
    restride<kWordBits>(padded, kWordBits, row + last, r - last, 1);
    valid &= pack(out + i * n + n - 1, padded, 1);
  }
  return valid;
}

void to_coefficients(const Ring& ring, uint8_t* rows, const Word* a, size_t count) {
  const auto unpack = string_kernels_for(ring.backend()).unpack;
  const size_t r = ring.r(), n = ring.words(), block = 2 * n > kBlockWords ? 0 : kBlockWords / n;
  Scratch scratch;
  uint8_t* const padded = scratch.array<uint8_t>(kBlockWords * kWordBits);
  for (size_t i = 0; i < count; i += larger(block, 1)) {
    uint8_t* const row = rows + i * r;
    if (const size_t some = smaller(block, count - i)) {
      unpack(padded, a + i * n, some * n);
      restride<kWordBits>(row, r, padded, n * kWordBits, some);
      continue;
    }
    for (size_t at = 0; at < n - 1; at += kWordsBetweenPolls) {
      if (at > 0) poll_interrupt();
      unpack(row + at * kWordBits, a + i * n + at, smaller(kWordsBetweenPolls, n - 1 - at));
    }
    const size_t last = (n - 1) * kWordBits;
    unpack(padded, a + i * n + n - 1, 1);
    std::memcpy(row + last, padded, r - last);
  }
}

}  // namespace gf2ring
