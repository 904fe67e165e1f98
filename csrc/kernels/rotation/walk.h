// Sums of secret rotations, by walking an element once around the ring.
//
// A barrel shifter pays log2(r) selections for each rotation. But with the positions in ascending
// order, each rotation is a short stride from the one before, which takes few. Stops at the
// multiples of the longest stride keep every stride that short. They are merged into the positions
// and left out of the sums by a mask, so the number of moves depends on r and the weight alone.
//
// Elements are *interleaved*: in each vector of n words, coefficient n i + j is bit i of word j.
// A stride then moves whole words, and shifts each by its own count.
//
// Buffers and secrets are as in rotation.h.
#pragma once

#include "base/scratch.h"
#include "kernels/rotation/rotation.h"

namespace gf2ring {
namespace walk {

constexpr size_t kPlanes = 8;

// How a backend walks.
struct Pace {
  size_t vec_words;  // 0 if it does not
  uint32_t longest_stride;
  size_t moves_per_group;
  size_t least_vectors;  // in an element
  double add_cost;       // of a move on one vector, in `add`
};

struct Move {
  uint16_t stride;
  int16_t mask;  // all ones at a position, zero at a stop
};

struct Shape {
  size_t r;
  size_t weight;
  size_t vectors;
  size_t stops;
  size_t moves;  // a whole number of groups, filled up with stops that go nowhere
};

struct Kernels {
  Pace pace;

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
  const Pace& pace = kernels.pace;
  const size_t stops = (r - 1) / pace.longest_stride;
  return {r, weight, ceil_div(words_for(r), pace.vec_words), stops,
          round_up(weight + stops, pace.moves_per_group)};
}

// Whether walking is possible, and faster than the barrel shifter.
static constexpr bool pays(const Kernels& kernels, size_t r, size_t weight) {
  if (kernels.pace.vec_words == 0 || weight >> kPlanes != 0) return false;
  const Shape shape = shape_of(kernels, r, weight);
  return shape.vectors >= kernels.pace.least_vectors && shape.stops <= 3 * weight;
}

// The predicted time of `add`.
static constexpr double add_cost(const Kernels& kernels, const Shape& shape) {
  return kernels.pace.add_cost * static_cast<double>(shape.moves * shape.vectors);
}

static inline Move* new_route(Scratch& scratch, const Shape& shape) {
  return static_cast<Move*>(scratch.bytes(shape.moves * sizeof(Move)));
}

}  // namespace walk

GF2RING_KERNEL_TABLE(walk::Kernels, walk_kernels)

}  // namespace gf2ring
