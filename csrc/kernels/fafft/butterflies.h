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
constexpr double kButterflyCost = kWideMulCost + 12 * kOpCost;

// Butterflies between p[place(q)] and the vector `half` further on, for q < count.
//
// Butterflies need whole vectors, so a bit that chooses the word must first come to choose the
// vector. With `turn`, interleaving the pair does that: its highest word bit now tells the two
// apart, and the bit that did so becomes the lowest word bit.
template <Direction direction, bool turn, class Place, class Twiddle>
GF2RING_INLINE void butterflies(Vec* p, size_t count, size_t half, Place place, Twiddle twiddle) {
  for (size_t q = 0; q < count; q += kAtOnce) {
    Vec low[kAtOnce], high[kAtOnce], w[kAtOnce];
    GF2RING_UNROLL
    for (size_t i = 0; i < kAtOnce; ++i) {
      low[i] = p[place(q) + place(i)], high[i] = p[place(q) + place(i) + half];
      w[i] = twiddle(q, i);
      if (direction == kBackward) high[i] ^= low[i];
      if (direction == kForward && turn) zip(low[i], high[i]);
    }
    Wide products[kAtOnce];
    GF2RING_UNROLL
    for (size_t i = 0; i < kAtOnce; ++i) products[i] = wide_mul(high[i], w[i]);
    add_reduced(low, products);
    GF2RING_UNROLL
    for (size_t i = 0; i < kAtOnce; ++i) {
      if (direction == kForward) high[i] ^= low[i];
      if (direction == kBackward && turn) unzip(low[i], high[i]);
      p[place(q) + place(i)] = low[i], p[place(q) + place(i) + half] = high[i];
    }
  }
}

// Butterflies between p[i] and p[half + i] for i < count, with one twiddle.
template <Direction direction, bool turn = false>
GF2RING_NOINLINE void between_halves(Vec* p, size_t count, size_t half, Vec w) {
  butterflies<direction, turn>(
      p, count, half, [](size_t q) { return q; }, [=](size_t, size_t) { return w; });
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

// Layers k down to 2 of a tile. Those from 5 up work on the same pairs of vectors, with a turn
// before each; the last turn puts every word back in its place.
template <Direction direction, unsigned k = kTileLevels - 1>
GF2RING_INLINE void tile_layers(Vec* tile, unsigned levels, size_t first) {
  const auto layer = [=]() GF2RING_INLINE_LAMBDA {
    const Vec base = twiddle(levels, k, first) ^ load(kLaneTwiddles.at[k]);
    if constexpr (k >= 5) {
      between_halves<direction, (kVecWords > 1)>(tile, kTile / 2, kTile / 2, base);
    } else {
      butterflies<direction, false>(
          tile, kTile / 2, 1 << k, [](size_t q) { return q + (q >> k << k); },
          [=](size_t q, size_t i) { return base ^ broadcast(kSpan<1>.at[(q >> k) + (i >> k)]); });
    }
  };
  in_order<direction>(layer, [=]() GF2RING_INLINE_LAMBDA {
    if constexpr (k > 2) tile_layers<direction, k - 1>(tile, levels, first);
  });
}

template <Direction direction>
GF2RING_NOINLINE void transform_tile(Vec* tile, unsigned levels, size_t first) {
  tile_layers<direction>(tile, levels, first);
}

// After layer 2, each four elements are a polynomial modulo x^4 + x + c, and one Karatsuba product
// costs less than two more layers. p[0 .. 4) gets that of p and q.
GF2RING_INLINE void multiply_fours(Vec* p, const Vec* q, Vec c) {
  struct Three {
    Wide at0, at1, at2;
  };
  const auto twos = [](Vec a0, Vec a1, Vec b0, Vec b1) GF2RING_INLINE_LAMBDA {
    const Wide bottom = wide_mul(a0, b0), top = wide_mul(a1, b1);
    return Three{bottom, xor3(wide_mul(a0 ^ a1, b0 ^ b1), bottom, top), top};
  };
  const Three l = twos(p[0], p[1], q[0], q[1]), h = twos(p[2], p[3], q[2], q[3]);
  const Three m = twos(p[0] ^ p[2], p[1] ^ p[3], q[0] ^ q[2], q[1] ^ q[3]);
  const Wide shared = l.at2 ^ h.at0;
  Vec over[] = {zero(), zero(), zero()};  // the coefficients of x^4, x^5 and x^6
  add_reduced(over, {xor3(shared, m.at2, h.at2), h.at1, h.at2});
  Vec sum[] = {zero(), over[0], over[1], over[2]};
  add_reduced(sum, {l.at0 ^ wide_mul(over[0], c), l.at1 ^ wide_mul(over[1], c),
                    xor3(shared, m.at0, l.at0) ^ wide_mul(over[2], c), xor3(m.at1, l.at1, h.at1)});
  GF2RING_UNROLL
  for (size_t i = 0; i < 4; ++i) p[i] = sum[i];
}

// Replaces a by the inverse transform of the product of two transforms.
struct Convolution {
  Vec *a, *b;
  bool b_is_transformed;
  unsigned levels;

  // On the 2^top elements from `first`. Depth first, so that the lower layers stay in the cache.
  GF2RING_NOINLINE void run(unsigned top, size_t first, size_t threads) const {
    Vec *const x = a + first / kVecWords, *const y = b + first / kVecWords;
    if (top == kTileLevels) return on_tiles(x, y, first);
    if (top == 13) poll_interrupt();
    const size_t half = size_t{1} << (top - 1), count = half / kVecWords;
    const Vec w = twiddle(levels, top - 1, first);
    const auto below = [=, this](size_t upper) {
      run(top - 1, first + upper * half, ceil_div(threads, 2));
    };
    layer<kForward>(x, count, w, threads);
    if (!b_is_transformed) layer<kForward>(y, count, w, threads);
    both_halves(1.5 * top * count * kButterflyCost, threads, below);
    layer<kBackward>(x, count, w, threads);
  }

 private:
  template <Direction direction>
  static void layer(Vec* p, size_t half, Vec w, size_t threads) {
    constexpr size_t kTask = 1 << 12;
    if (half <= kTask) return between_halves<direction>(p, half, half, w);
    for_each_task(half / kTask, kTask * kButterflyCost, threads,
                  [&](size_t i) { between_halves<direction>(p + i * kTask, kTask, half, w); });
  }

  void on_tiles(Vec* x, Vec* y, size_t first) const {
    transform_tile<kForward>(x, levels, first);
    if (!b_is_transformed) transform_tile<kForward>(y, levels, first);
    // c is the twiddle of layer 2 in the lower half of each eight, and one more in the upper.
    const Vec base = twiddle(levels, 2, first) ^ load(kLaneTwiddles.at[2]);
    for (size_t j = 0; j < kTile / 4; ++j) {
      multiply_fours(x + 4 * j, y + 4 * j, base ^ broadcast(kSpan<0>.at[j]));
    }
    transform_tile<kBackward>(x, levels, first);
  }
};

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
