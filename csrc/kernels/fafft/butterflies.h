// The butterflies on 2^levels field elements. Layer k pairs those whose indices i differ in bit k:
//
//   low += w high, high += low,  with w = v[levels + 32 - k] + twiddle_offset(i >> (k + 1)).
//
// Bits 0 to 5 of i choose the vector in a tile, the next bits the word in it, and the rest the
// tile.
#pragma once

#include "base/interrupt.h"
#include "kernels/fafft/basis.h"
#include "kernels/fafft/rows.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr unsigned kTileLevels = 6 + bit_length(kVecWords) - 1;
constexpr size_t kAtOnce = kVecWords == 8 ? 4 : kVecWords == 1 ? 1 : 2;  // as the registers allow
constexpr size_t kFoursAtOnce = kVecWords == 8 ? 2 : 1;
constexpr double kButterflyCost = kWideMulCost + 9 * kOpCost;

// Butterflies between p[i] and p[half + i] for i < count, with one twiddle.
//
// Butterflies need whole vectors, so a bit that chooses the word must first come to choose the
// vector. With `turn`, interleaving the pair does that: its highest word bit now tells the two
// apart, and the bit that did so becomes the lowest word bit.
template <Direction direction, bool turn>
GF2RING_INLINE void butterflies(Vec* p, size_t count, size_t half, Vec w) {
  for (Vec* const end = p + count; p < end; p += kAtOnce) {
    Vec low[kAtOnce], high[kAtOnce];
    GF2RING_UNROLL
    for (size_t i = 0; i < kAtOnce; ++i) {
      low[i].v = p[i].v, high[i].v = p[half + i].v;
      if (direction == kBackward) high[i] ^= low[i];
      if (direction == kForward && turn) zip(low[i], high[i]);
    }
    Wide products[kAtOnce];
    GF2RING_UNROLL
    for (size_t i = 0; i < kAtOnce; ++i) products[i] = wide_mul(high[i], w);
    add_reduced(low, products);
    GF2RING_UNROLL
    for (size_t i = 0; i < kAtOnce; ++i) {
      if (direction == kForward) high[i] ^= low[i];
      if (direction == kBackward && turn) unzip(low[i], high[i]);
      p[i].v = low[i].v, p[half + i].v = high[i].v;
    }
  }
}

template <Direction direction, bool turn = false>
GF2RING_NOINLINE void between_halves(Vec* p, size_t count, size_t half, Vec w) {
  butterflies<direction, turn>(p, count, half, w);
}

// The twiddles of two layers: that of the upper, and those of the lower in each half.
struct TwoLayers {
  Vec upper, first, second;
};

// Two layers on p[i + j quarter], for j < 4 and i < count. One product need not be reduced by
// itself, since it is only added to others: three reductions serve four butterflies.
template <Direction direction>
GF2RING_INLINE void double_butterflies(Vec* p, size_t count, size_t quarter, const TwoLayers& w) {
  constexpr size_t n = kFoursAtOnce;
  const auto each = [](auto step) GF2RING_INLINE_LAMBDA {
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) step(i);
  };
  for (Vec* const end = p + count; p < end; p += n) {
    Vec *const p1 = p + quarter, *const p2 = p1 + quarter, *const p3 = p2 + quarter;
    Vec one[n], two[2 * n], x1[n], x3[n];
    Wide first[n], second[2 * n];
    if constexpr (direction == kForward) {
      each([&](size_t i) { one[i].v = p1[i].v, first[i] = wide_mul(p3[i], w.upper); });
      add_reduced(one, first);
      each([&](size_t i) {
        const Wide shared = wide_mul(p2[i], w.upper);
        x3[i].v = (p3[i] ^ one[i]).v;
        two[i].v = p[i].v, second[i] = shared ^ wide_mul(one[i], w.first);
        two[n + i].v = (p[i] ^ p2[i]).v, second[n + i] = shared ^ wide_mul(x3[i], w.second);
      });
      add_reduced(two, second);
      each([&](size_t i) {
        p[i].v = two[i].v, p1[i].v = (two[i] ^ one[i]).v;
        p2[i].v = two[n + i].v, p3[i].v = (two[n + i] ^ x3[i]).v;
      });
    } else {
      Wide shared[n];
      each([&](size_t i) {
        x1[i].v = (p[i] ^ p1[i]).v, x3[i].v = (p2[i] ^ p3[i]).v;
        shared[i] = wide_mul(x1[i], w.first);
        one[i].v = (p[i] ^ p2[i]).v, first[i] = shared[i] ^ wide_mul(x3[i], w.second);
      });
      add_reduced(one, first);
      each([&](size_t i) {
        x3[i].v = (x3[i] ^ x1[i]).v;
        two[n + i].v = x1[i].v, second[n + i] = wide_mul(x3[i], w.upper);
        two[i].v = p[i].v, second[i] = shared[i] ^ wide_mul(one[i], w.upper);
      });
      add_reduced(two, second);
      each([&](size_t i) {
        p[i].v = two[i].v, p1[i].v = two[n + i].v, p2[i].v = one[i].v, p3[i].v = x3[i].v;
      });
    }
  }
}

template <Direction direction>
GF2RING_NOINLINE void between_quarters(Vec* p, size_t count, size_t quarter, const TwoLayers& w) {
  double_butterflies<direction>(p, count, quarter, TwoLayers(w));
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

// Layers k down to 2 of a tile, whose first vector has the twiddle w[k] in layer k. Those from 5 up
// work on the same pairs of vectors, with a turn before each; the last turn puts every word back in
// its place.
template <Direction direction, unsigned k = kTileLevels - 1>
GF2RING_INLINE void tile_layers(Vec* tile, const Vec* w) {
  const auto at = [=](unsigned layer, size_t block)
                      GF2RING_INLINE_LAMBDA { return w[layer] ^ broadcast(kSpan<1>.at[block]); };
  const auto layers = [=]() GF2RING_INLINE_LAMBDA {
    if constexpr (k >= 5) {
      between_halves<direction, (kVecWords > 1)>(tile, kTile / 2, kTile / 2, w[k]);
    } else if constexpr (k == 4) {
      for (size_t j = 0; j < 2; ++j) {
        double_butterflies<direction>(tile + 32 * j, 8, 8,
                                      {at(4, j), at(3, 2 * j), at(3, 2 * j + 1)});
      }
    } else {
      for (size_t j = 0; j < 8; ++j) butterflies<direction, false>(tile + 8 * j, 4, 4, at(2, j));
    }
  };
  in_order<direction>(layers, [=]() GF2RING_INLINE_LAMBDA {
    if constexpr (k > 2) tile_layers<direction, k == 4 ? 2 : k - 1>(tile, w);
  });
}

template <Direction direction>
GF2RING_NOINLINE void transform_tile(Vec* tile, const Vec* w) {
  tile_layers<direction>(tile, w);
}

// After layer 2, each four elements are a polynomial modulo x^4 + x + c, and multiplying those
// costs less than two more layers. The matrix of the product by q, once its last row is added to
// its first, has constant diagonals. From the bottom they are q[3], q[2], q[1], q[0] + q[3] and
// these.
GF2RING_INLINE void find_diagonals(Vec* upper, const Vec* q, Vec c) {
  Vec sum[] = {q[2], q[1], q[0] ^ q[3]};
  add_reduced(sum, {wide_mul(q[3], c), wide_mul(q[2], c), wide_mul(q[1], c)});
  GF2RING_UNROLL
  for (size_t i = 0; i < 3; ++i) upper[i].v = sum[i].v;
}

// p[0 .. 4) becomes its product with q. Such a matrix times a vector takes three products of
// halves.
GF2RING_INLINE void multiply_fours(Vec* p, const Vec* q, const Vec* upper) {
  // Of a 2 x 2 matrix with these diagonals: the rows give both + first and both + second.
  struct Three {
    Wide both, first, second;
  };
  const auto twos = [](Vec below, Vec main, Vec above, Vec p0, Vec p1) GF2RING_INLINE_LAMBDA {
    return Three{wide_mul(main, p0 ^ p1), wide_mul(main ^ above, p1), wide_mul(main ^ below, p0)};
  };
  const Vec main = q[0] ^ q[3], shared = q[1] ^ upper[0];
  const Three all = twos(q[1], main, upper[0], p[0] ^ p[2], p[1] ^ p[3]);
  const Three top = twos(shared, main ^ upper[1], upper[0] ^ upper[2], p[2], p[3]);
  const Three bottom = twos(q[1] ^ q[3], main ^ q[2], shared, p[0], p[1]);
  const Wide even = all.both ^ all.first, odd = all.both ^ all.second;
  Vec sum[] = {zero(), zero(), zero(), zero()};
  add_reduced(sum, {xor3(even, top.both, top.first), xor3(odd, top.both, top.second),
                    xor3(even, bottom.both, bottom.first), xor3(odd, bottom.both, bottom.second)});
  p[0] = sum[0] ^ sum[3], p[1] = sum[1], p[2] = sum[2], p[3] = sum[3];
}

// Replaces a by the inverse transform of the product of two transforms.
struct Convolution {
  Vec *a, *b;
  Vec* diagonals;  // if not null, keeps three vectors for each four of b
  bool b_is_transformed;
  unsigned levels;

  // On the 2^top elements from `first`. Depth first, so that the lower layers stay in the cache.
  GF2RING_NOINLINE void run(unsigned top, size_t first, size_t threads) const {
    Vec *const x = a + first / kVecWords, *const y = b + first / kVecWords;
    if (top == kTileLevels) return on_tiles(x, y, first);
    if (top == 13 || top == 14) poll_interrupt();
    const unsigned layers = top == kTileLevels + 1 ? 1 : 2;
    const size_t part = size_t{1} << (top - layers), parts = size_t{1} << layers;
    const auto below = [=, this](size_t i) {
      run(top - layers, first + i * part, ceil_div(threads, parts));
    };
    top_layers<kForward>(x, top, first, threads);
    if (!b_is_transformed) top_layers<kForward>(y, top, first, threads);
    each_part(parts, 1.5 * top * part / kVecWords * kButterflyCost, threads, below);
    top_layers<kBackward>(x, top, first, threads);
  }

 private:
  // Layers top - 1 and top - 2, unless the second belongs to the tiles.
  template <Direction direction>
  void top_layers(Vec* p, unsigned top, size_t first, size_t threads) const {
    const Vec upper = twiddle(levels, top - 1, first);
    if (top == kTileLevels + 1) return between_halves<direction>(p, kTile, kTile, upper);
    const Vec lower = twiddle(levels, top - 2, first);
    const TwoLayers w{upper, lower, lower ^ broadcast(kCantor.at[1])};
    const size_t quarter = (size_t{1} << (top - 2)) / kVecWords;
    constexpr size_t kTask = 1 << 11;
    if (quarter <= kTask) return between_quarters<direction>(p, quarter, quarter, w);
    for_each_task(quarter / kTask, 4 * kTask * kButterflyCost, threads,
                  [&](size_t i) { between_quarters<direction>(p + i * kTask, kTask, quarter, w); });
  }

  void on_tiles(Vec* x, Vec* y, size_t first) const {
    Vec w[kTileLevels];
    for (unsigned k = 2; k < kTileLevels; ++k) {
      w[k] = twiddle(levels, k, first) ^ load(kLaneTwiddles.at[k]);
    }
    transform_tile<kForward>(x, w);
    Scratch scratch;
    Vec* const upper = diagonals ? diagonals + (y - b) / 4 * 3 : vectors(scratch, kTile / 4 * 3);
    if (!b_is_transformed) {
      transform_tile<kForward>(y, w);
      // c is the twiddle of layer 2 in the lower half of each eight, and one more in the upper.
      for (size_t j = 0; j < kTile / 4; ++j) {
        find_diagonals(upper + 3 * j, y + 4 * j, w[2] ^ broadcast(kSpan<0>.at[j]));
      }
    }
    for (size_t j = 0; j < kTile / 4; ++j) multiply_fours(x + 4 * j, y + 4 * j, upper + 3 * j);
    transform_tile<kBackward>(x, w);
  }
};

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
