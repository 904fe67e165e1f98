// Sums of secret rotations, by walking an element once around the ring.
//
// A barrel shifter pays log2(r) selections for each rotation. But with the positions in ascending
// order, each rotation is a short stride from the one before, and a stride of nearly two vectors
// takes one selection of words and one funnel shift. Stops at the multiples of the longest stride
// keep every stride that short. They are merged into the positions and left out of the sums by a
// mask, so the number of moves depends on r and the weight alone.
//
// Elements are *interleaved*: in each vector of n words, coefficient n i + j is bit i of word j.
// A stride then moves whole words, and shifts each by its own count.
//
// Buffers and secrets are as in rotation.h.
#pragma once

#include "core/scratch.h"
#include "schemes/rotation.h"

namespace gf2ring {
namespace walk {

constexpr size_t kMovesPerPass = 8;  // as many as AVX-512's registers hold
constexpr size_t kPlanes = 8;

static constexpr uint32_t longest_stride(size_t vec_words) {
  return static_cast<uint32_t>((2 * kWordBits - 1) * vec_words);
}

struct Move {
  uint16_t stride;
  int16_t mask;  // all ones at a position, zero at a stop
};

struct Shape {
  size_t r;
  size_t weight;
  size_t vectors;
  size_t stops;
  size_t passes;
};

struct Kernels {
  size_t vec_words;  // 0 for a backend that does not walk

  // For a multiple of kMaxVecWords words.
  void (*interleave)(Word* x, size_t words);
  void (*deinterleave)(Word* x, size_t words);

  // The routes that visit a x^-p (down) and a x^p (up), for distinct p < r in any order.
  void (*route)(const Shape& shape, Move* down, Move* up, const uint32_t* positions);

  // sum += the rotations of a along a route.
  void (*add)(const Shape& shape, Word* sum, const Word* a, const Move* route);

  // Their sum over the integers, in kPlanes planes. Counters from r on are rubbish.
  void (*count)(const Shape& shape, Word* planes, const Word* a, const Move* route);
};

// For a backend that walks.
static constexpr Shape shape_of(const Kernels& kernels, size_t r, size_t weight) {
  const size_t stops = (r - 1) / longest_stride(kernels.vec_words);
  return {r, weight, ceil_div(words_for(r), kernels.vec_words), stops,
          ceil_div(weight + stops, kMovesPerPass)};
}

// Whether walking is possible, and faster than the barrel shifter.
static constexpr bool pays(const Kernels& kernels, size_t r, size_t weight) {
  if (kernels.vec_words == 0 || weight >> kPlanes != 0) return false;
  const Shape shape = shape_of(kernels, r, weight);
  // A pass reads two vectors ahead for each move, and two more to wrap around.
  return shape.vectors >= 2 * kMovesPerPass + 2 && shape.stops <= 3 * weight;
}

static inline Move* new_route(Scratch& scratch, const Shape& shape) {
  return static_cast<Move*>(scratch.bytes(shape.passes * kMovesPerPass * sizeof(Move)));
}

}  // namespace walk

GF2RING_KERNEL_TABLE(walk::Kernels, walk_kernels)

}  // namespace gf2ring
