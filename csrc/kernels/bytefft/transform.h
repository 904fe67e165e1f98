// The transform of a column, in registers.
//
// With w = z^16 + z, a column is the sum of F_q(z) w^q, where each F_q has 16 coefficients: a lane.
// A transform of size 16 across the q gives its remainders at the 16 values of w. After a
// transposition, a second one gives each remainder's values at the 16 roots z for its w.
#pragma once

#include "kernels/bytefft/table.h"
#include "kernels/common/bit_moves.h"

namespace gf2ring::avx512 {
namespace {

// Moves each lane up by n bytes, and fills it from the top of the same lane of `below`.
template <size_t n>
GF2RING_INLINE Vec bytes_up(Vec a, Vec below) {
  return {_mm512_alignr_epi8(a.v, below.v, 16 - n)};
}

// Divides each run of 2k lanes by w^k = z^(16 k) + z^k, for k from the given one down, or undoes
// it.
template <size_t k, bool undo, size_t size>
GF2RING_INLINE void expand_in_w(Vec (&f)[size]) {
  if constexpr (undo && k > 1) expand_in_w<k / 2, undo>(f);
  GF2RING_UNROLL
  for (size_t first = 0; first < size; first += 2 * k) {
    Vec *const low = f + first, *const high = low + k;
    if (!undo) high[0] ^= bytes_up<k>(zero(), high[k - 1]);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) low[i] ^= bytes_up<k>(high[i], i ? high[i - 1] : zero());
    if (undo) high[0] ^= bytes_up<k>(zero(), high[k - 1]);
  }
  if constexpr (!undo && k > 1) expand_in_w<k / 2, undo>(f);
}

// The additions that take 16 coefficients to the basis of the butterflies: divisions by t^8 + t^2
// and t^4 + t, then by t^2 + t at strides 1 and 4. Those with from < 8 serve 8 coefficients.
struct Additions {
  struct {
    size_t to, from;
  } at[32];
};
constexpr Additions kToBasis = [] {
  Additions all{};
  size_t count = 0;
  const auto divide = [&](size_t high, size_t low) {
    for (size_t i = 16; i-- > 0;) {
      if (i & high) all.at[count++] = {i - high + low, i};
    }
  };
  divide(8, 2), divide(4, 1), divide(2, 1), divide(8, 4);
  return all;
}();

template <bool undo, size_t size>
GF2RING_INLINE void change_basis(Vec (&f)[size]) {
  GF2RING_UNROLL
  for (size_t i = 0; i < 32; ++i) {
    const auto [to, from] = kToBasis.at[undo ? 31 - i : i];
    if (from < size) f[to] ^= f[from];
  }
}

// The butterflies that are n apart and less. The first twiddle of a coarse level is zero.
template <size_t n, bool fine, bool undo>
GF2RING_INLINE void butterflies(Vec (&f)[16]) {
  if constexpr (undo && n > 1) butterflies<n / 2, fine, undo>(f);
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; ++i) {
    const size_t g = i / n;
    Vec &low = f[2 * n * g + i % n], &high = f[2 * n * g + i % n + n];
    if (undo) high ^= low;
    if (fine || g > 0) low ^= times(high, fine ? kTwiddles.fine[8 / n + g] : kTwiddles.coarse[g]);
    if (!undo) high ^= low;
  }
  if constexpr (!undo && n > 1) butterflies<n / 2, fine, undo>(f);
}

// Of 16 x 16 bytes, in each lane.
GF2RING_INLINE void transpose_bytes(Vec (&f)[16]) {
  GF2RING_UNROLL
  for (size_t round = 0; round < 4; ++round) {
    Vec next[16];
    GF2RING_UNROLL
    for (size_t i = 0; i < 8; ++i) {
      next[2 * i].v = _mm512_unpacklo_epi8(f[i].v, f[i + 8].v);
      next[2 * i + 1].v = _mm512_unpackhi_epi8(f[i].v, f[i + 8].v);
    }
    GF2RING_UNROLL
    for (size_t i = 0; i < 16; ++i) f[i].v = next[i].v;
  }
}

// One lane from memory, in all four, times each lane's matrix.
GF2RING_INLINE Vec map_lane(const Vec* vectors, size_t lane, Vec matrices) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(vectors) + lane);
  return {times_matrices(_mm512_broadcast_i64x2(bytes), matrices.v)};
}

template <size_t size>
GF2RING_INLINE void load_column(Vec (&f)[size], Grid grid, size_t j) {
  GF2RING_UNROLL
  for (size_t q = 0; q < size; ++q) f[q].v = grid[q][j].v;
}
template <size_t size>
GF2RING_INLINE void store_column(Grid grid, size_t j, const Vec (&f)[size]) {
  GF2RING_UNROLL
  for (size_t q = 0; q < size; ++q) grid[q][j].v = f[q].v;
}

// Leaves the values of column j in grid[0][j] to grid[15][j].
GF2RING_NOINLINE void evaluate(Grid grid, size_t m, const Word* a, size_t words) {
  transposer_for(m).gather(grid, 9, m, reinterpret_cast<const char*>(a), words * sizeof(Word));
  for (size_t pair = 0; 2 * pair < m; ++pair) {
    Vec f[8];
    load_column(f, grid, pair);
    // For the ninth block, z^128 is z^8 plus the basis polynomials 1, 2, 4 and 8 of w.
    const Vec ninth = grid[8][pair];
    f[0] ^= bytes_up<8>(ninth, zero()), f[1] ^= bytes_up<8>(zero(), ninth);
    expand_in_w<4, false>(f);
    change_basis<false>(f);
    f[1] ^= ninth, f[2] ^= ninth, f[4] ^= ninth;
    store_column(grid, pair, f);
  }
  for (size_t j = m; j-- > 0;) {
    const auto residues = [=](size_t q) GF2RING_INLINE_LAMBDA {
      return map_lane(grid[q], 2 * j, kResidues.of_byte[0]) ^
             map_lane(grid[q], 2 * j + 1, kResidues.of_byte[1]);
    };
    Vec f[16];
    GF2RING_UNROLL
    for (size_t q = 0; q < 8; ++q) f[q].v = f[8 + q].v = residues(q).v;
    f[8] ^= residues(8);
    butterflies<4, false, false>(f);
    transpose_bytes(f);
    change_basis<false>(f);
    butterflies<8, true, false>(f);
    store_column(grid, j, f);
  }
}

// A product of digits has four bytes, of which the upper two go to the next column. From the values
// of a column and of the one before, gives its two bytes as the sum of a vector's halves.
// Past the last column, there are only those of the one before.
template <bool past_last = false>
GF2RING_INLINE Vec digit_halves(Vec values, Vec before) {
  const auto part = [](Vec of, size_t k) GF2RING_INLINE_LAMBDA {
    return Vec{times_matrices(of.v, Vec(kResidues.to_byte[k]).v)};
  };
  const __m512i crossing = (past_last ? part(before, 3) : part(values, 1) ^ part(before, 3)).v;
  const Vec crossed{_mm512_shuffle_i64x2(crossing, crossing, 0xb1)};
  return past_last ? part(before, 2) ^ crossed : xor3(part(values, 0), part(before, 2), crossed);
}

// From the 16 products, of 2 m vectors each, to the first `words` of the whole one modulo
// z^256 + z.
GF2RING_NOINLINE void interpolate(Word* out, size_t words, Grid grid, size_t m) {
  for (size_t j = 0; j < m; ++j) {
    Vec f[16];
    GF2RING_UNROLL
    for (size_t s = 0; s < 16; ++s) f[s] = grid[s][j] ^ times(grid[s][m + j], kTwiddles.points[s]);
    butterflies<8, true, true>(f);
    change_basis<true>(f);
    transpose_bytes(f);
    butterflies<8, false, true>(f);
    const size_t before = m + (j > 0 ? j : m) - 1;  // a product's top term is zero
    GF2RING_UNROLL
    for (size_t q = 0; q < 16; ++q) {
      grid[q][j] = digit_halves(f[q], grid[q][before]);
      grid[q][m + j].v = f[q].v;
    }
  }
  for (size_t q = 0; q < 16; ++q) grid[q][m] = digit_halves<true>(zero(), grid[q][2 * m - 1]);

  for (size_t pair = 0; pair <= m / 2; ++pair) {
    Vec f[16];
    GF2RING_UNROLL
    for (size_t q = 0; q < 16; ++q) {
      const Vec even = grid[q][2 * pair], odd = grid[q][2 * pair + 1];
      f[q] = select(lower_halves<256>(), even, odd) ^ align<4>(even, odd);
    }
    change_basis<true>(f);
    expand_in_w<8, true>(f);
    store_column(grid, pair, f);
  }

  // Column m is column 0 of the next row, and row 256 is row 1.
  const auto beyond = [=](size_t q) GF2RING_INLINE_LAMBDA {
    return load_partial(as_words(grid[q] + m / 2) + m % 2 * 4, 4);
  };
  Vec before = zero();
  for (size_t q = 0; q < 16; ++q) {
    const Vec now = beyond(q);
    grid[q][0] ^= bytes_up<1>(now, before);
    before = now;
  }
  grid[0][0] ^= bytes_up<1>(bytes_up<1>(zero(), before), zero());
  transposer_for(m).scatter(reinterpret_cast<char*>(out), words * sizeof(Word), grid, m);
}

}  // namespace
}  // namespace gf2ring::avx512
