// A product of 64 * 2^L bits is evaluated at the 2^L points v[L + 32] + span(v[0 .. L)) of
// GF(2^64). Their conjugates under squaring are 64 * 2^L distinct points, so the values fix it.
//
// After the radix conversions the bits are 64 rows of 2^L. Encoding turns column i into field
// element i, and layer k of the butterflies then pairs the elements that differ in bit k of i:
//
//   low += w high, high += low,  with w = v[L + 32 - k] + twiddle_offset(i >> (k + 1)).
//
// Elements are stored in tiles of 64 vectors: bits 0 to 5 of i choose the vector, the next bits
// the word in it, and the rest the tile.
#include "kernels/fafft/fafft.h"

#include "base/interrupt.h"
#include "kernels/common/bit_moves.h"
#include "kernels/fafft/basis.h"
#include "kernels/fafft/field.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kTile = 64;
constexpr unsigned kLaneLevels = bit_length(kVecWords) - 1;
constexpr unsigned kTileLevels = 6 + kLaneLevels;

template <size_t step>
GF2RING_INLINE void transpose_half_way(Vec* tile) {
  for (size_t group = 0; group < 8; ++group) {
    Vec* const first = tile + (step == 1 ? 8 * group : group);
    Vec rows[8];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) rows[i] = first[i * step];
    transpose_rounds<step>(rows);
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) first[i * step] = rows[i];
  }
}

// Transposes the 64 x 64 bits in each word lane of a tile.
GF2RING_NOINLINE void transpose_bits(Vec* tile) {
  transpose_half_way<1>(tile);
  transpose_half_way<8>(tile);
}

// Applies a public matrix to the first `rows` vectors of `in`, bit by bit, by the method of the
// four Russians. `sums` has room for 4 `rows` vectors.
template <const BitMatrix& matrix, size_t rows>
GF2RING_NOINLINE void apply_matrix(Vec* out, size_t out_stride, const Vec* in, size_t in_stride,
                                   Vec* sums) {
  for (size_t group = 0; group < rows / 4; ++group) {
    Vec sum[16] = {zero()};
    GF2RING_UNROLL
    for (size_t i = 0; i < 4; ++i) {
      const Vec row = in[(4 * group + i) * in_stride];
      GF2RING_UNROLL
      for (size_t j = 0; j < size_t{1} << i; ++j) sum[(size_t{1} << i) + j] = sum[j] ^ row;
    }
    GF2RING_UNROLL
    for (size_t j = 0; j < 16; ++j) sums[16 * group + j] = sum[j];
  }
  GF2RING_UNROLL
  for (size_t i = 0; i < 64; ++i) {
    const auto term = [=](size_t group) {
      return sums[16 * group + (matrix.at[i] >> 4 * group & 15)];
    };
    Vec total = term(0) ^ term(1);
    GF2RING_UNROLL
    for (size_t group = 2; group < rows / 4; group += 2) {
      total = xor3(total, term(group), term(group + 1));
    }
    out[i * out_stride] = total;
  }
}

// Butterflies between p[i] and p[half + i]. With `turn`, the highest bit of the word index first
// takes the place of the bit that tells the two apart, which becomes the lowest.
template <Direction direction, bool turn = false>
GF2RING_INLINE void butterflies(Vec* p, size_t half, Vec twiddle) {
  for (size_t i = 0; i < half; ++i) {
    Vec low = p[i], high = p[half + i];
    if (turn && direction == kForward) zip(low, high);
    in_order<direction>([&] { low ^= field_mul(high, twiddle); }, [&] { high ^= low; });
    if (turn && direction == kBackward) unzip(low, high);
    p[i] = low;
    p[half + i] = high;
  }
}

// For each layer within a tile, the part of the twiddle that depends on the word.
struct LaneTwiddles {
  Word at[kTileLevels][kVecWords];
};
constexpr LaneTwiddles kLaneTwiddles = [] {
  LaneTwiddles twiddles{};
  for (unsigned k = 0; k < kTileLevels; ++k) {
    for (size_t lane = 0; lane < kVecWords; ++lane) {
      const size_t turned = lane % (size_t{1} << (kTileLevels - 1 - k));
      twiddles.at[k][lane] = twiddle_offset(k > 5 ? turned : lane << (5 - k));
    }
  }
  return twiddles;
}();

// The twiddle of layer k for element `first`, out of 2^levels.
GF2RING_INLINE Vec twiddle(unsigned levels, unsigned k, size_t first) {
  return broadcast(kCantor.at[levels + 32 - k] ^ twiddle_offset(first >> (k + 1)));
}

// Layers k and below of a tile. Those from 5 up work on the same pairs of vectors, with a turn
// before each; the last turn puts every word back in its place.
template <Direction direction, unsigned k = kTileLevels - 1>
GF2RING_INLINE void tile_layers(Vec* tile, unsigned levels, size_t first) {
  const auto layer = [=] {
    const Vec base = twiddle(levels, k, first) ^ load(kLaneTwiddles.at[k]);
    if constexpr (k >= 5) {
      butterflies<direction, true>(tile, kTile / 2, base);
    } else {
      for (size_t j = 0; j < kTile >> (k + 1); ++j) {
        butterflies<direction>(tile + (j << (k + 1)), 1 << k, base ^ broadcast(kSpan<1>.at[j]));
      }
    }
  };
  in_order<direction>(layer, [=] {
    if constexpr (k > 0) tile_layers<direction, k - 1>(tile, levels, first);
  });
}

// The butterflies of a and of b, their product, and the inverse butterflies, on the 2^top
// elements from `first`. Depth first, so that the lower layers stay in the cache.
void convolve(Vec* a, Vec* b, unsigned levels, unsigned top, size_t first) {
  Vec* const operands[] = {a + first / kVecWords, b + first / kVecWords};
  if (top == kTileLevels) {
    for (Vec* tile : operands) tile_layers<kForward>(tile, levels, first);
    for (size_t i = 0; i < kTile; ++i) operands[0][i] = field_mul(operands[0][i], operands[1][i]);
    return tile_layers<kBackward>(operands[0], levels, first);
  }
  if (top == 13) poll_interrupt();
  const size_t half = size_t{1} << (top - 1);
  const Vec w = twiddle(levels, top - 1, first);
  for (Vec* p : operands) butterflies<kForward>(p, half / kVecWords, w);
  convolve(a, b, levels, top - 1, first);
  convolve(a, b, levels, top - 1, first + half);
  butterflies<kBackward>(operands[0], half / kVecWords, w);
}

// L, for operands of this many words.
constexpr unsigned levels_for(size_t words) {
  return static_cast<unsigned>(larger(kTileLevels, bit_length(2 * words - 1)));
}

void multiply(Word* out, const Word* a, const Word* b, size_t words) {
  const unsigned levels = levels_for(words);
  const size_t count = (size_t{1} << levels) / kVecWords, tiles = count / kTile;
  Scratch scratch;
  Vec* sums = vectors(scratch, 4 * kTile);
  Vec* a_values = vectors(scratch, count);
  Vec* b_values = vectors(scratch, count);
  Vec* operand = vectors(scratch, count / 2);

  const auto encode = [=](Vec* values, const Word* from) {
    copy_padded(operand, count / 2, from, words);
    convert_basis<kForward>(operand, ceil_div(words, kVecWords));
    for (size_t t = 0; t < tiles; ++t) {
      apply_matrix<kEncode, kTile / 2>(values + t * kTile, 1, operand + t, tiles, sums);
      transpose_bits(values + t * kTile);
    }
  };
  encode(a_values, a);
  encode(b_values, b);
  convolve(a_values, b_values, levels, levels, 0);

  Vec* product = b_values;
  for (size_t t = 0; t < tiles; ++t) {
    transpose_bits(a_values + t * kTile);
    apply_matrix<kDecode, kTile>(product + t, tiles, a_values + t * kTile, 1, sums);
  }
  convert_basis<kBackward>(product, ceil_div(2 * words, kVecWords));
  fill_words(out, 2 * words, [=](size_t i) { return product[i / kVecWords]; });
}

double cost(size_t words) {
  const unsigned levels = levels_for(words);
  const double butterfly = kWideMulCost + 12 * kOpCost;
  return ((1.5 * levels + 1) * butterfly + 300 * kOpCost) * ((size_t{1} << levels) / kVecWords);
}

}  // namespace

const FafftKernels fafft_kernels = {multiply, cost};

}  // namespace gf2ring::GF2RING_ISA
