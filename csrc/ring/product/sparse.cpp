#include "ring/product/sparse.h"

#include <algorithm>
#include <span>

#include "base/ct.h"
#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "kernels/rotation/rotation.h"
#include "kernels/rotation/walk.h"

namespace gf2ring {

namespace {

Word* padded_copy(Scratch& scratch, const Word* a, size_t r) {
  Word* const copy = scratch.zeroed_words(words_for(r));
  std::copy_n(a, words_for(r), copy);
  return copy;
}

std::span<const uint32_t> secret_support(Scratch& scratch, Backend backend, size_t r,
                                         const Word* b) {
  // The caller is promised no more: the weight is the number of rotations.
  const size_t weight = ct::declassified(counter_kernels_for(backend).weight(b, words_for(r)));
  auto* const positions = static_cast<uint32_t*>(scratch.bytes(weight * sizeof(uint32_t)));
  counter_kernels_for(backend).support(positions, weight, b, words_for(r));
  return {positions, weight};
}

}  // namespace

void mul_sparse(Backend backend, size_t r, Word* out, const Word* a, const Word* b) {
  const WipeScratch wipe;
  Scratch scratch;
  const size_t n = words_for(r);
  const std::span<const uint32_t> support = secret_support(scratch, backend, r, b);
  const uint32_t* const positions = support.data();
  const size_t weight = support.size();
  Word* const operand = padded_copy(scratch, a, r);
  Word* const product = scratch.zeroed_words(n);
  const walk::Kernels& walker = walk_kernels_for(backend);
  if (walk::pays(walker, r, weight)) {
    const walk::Shape shape = walk::shape_of(walker, r, weight);
    walk::Move* const down = walk::new_route(scratch, shape);
    walk::Move* const up = walk::new_route(scratch, shape);
    walker.route(shape, down, up, positions);
    walker.interleave(operand, padded_words(r));
    walker.add(shape, product, operand, up);
    walker.deinterleave(product, padded_words(r));
  } else {
    rotation_kernels_for(backend).multiply(product, operand, r, positions, weight);
  }
  std::copy_n(product, n, out);
}

const Word* count_in_planes(Scratch& scratch, Backend backend, size_t r, const Word* a,
                            const uint32_t* positions, size_t count) {
  const size_t words = padded_words(r);
  Word* const planes = scratch.words(larger(bit_length(count), walk::kPlanes) * words);
  if (count == 0) return planes;
  const walk::Kernels& walker = walk_kernels_for(backend);
  if (!walk::pays(walker, r, count)) {
    rotation_kernels_for(backend).count(planes, a, r, positions, count);
    return planes;
  }
  const walk::Shape shape = walk::shape_of(walker, r, count);
  walk::Move* const down = walk::new_route(scratch, shape);
  walker.route(shape, down, walk::new_route(scratch, shape), positions);
  Word* const operand = padded_copy(scratch, a, r);
  walker.interleave(operand, words);
  walker.count(shape, planes, operand, down);
  walker.deinterleave(planes, bit_length(count) * words);
  return planes;
}

void planes_to_integers(Backend backend, size_t r, void* out, size_t width, const Word* planes,
                        size_t plane_count) {
  const size_t words = padded_words(r);
  const auto to_bytes = counter_kernels_for(backend).to_bytes;
  auto* const integers = static_cast<uint8_t*>(out);
  if (width == 1) return to_bytes(integers, r, planes, plane_count, words);
  Scratch scratch;
  auto* const digits = static_cast<uint8_t*>(scratch.bytes(r));
  std::fill_n(integers, r * width, 0);
  for (size_t k = 0; k < plane_count; k += 8) {
    to_bytes(digits, r, planes + k * words, smaller(plane_count - k, 8), words);
    for (size_t j = 0; j < r; ++j) integers[j * width + k / 8] = digits[j];
  }
}

void count_sparse(Backend backend, size_t r, void* out, size_t width, const Word* a,
                  const Word* b) {
  const WipeScratch wipe;
  Scratch scratch;
  const std::span<const uint32_t> support = secret_support(scratch, backend, r, b);
  const Word* const planes = count_in_planes(scratch, backend, r, padded_copy(scratch, a, r),
                                             support.data(), support.size());
  planes_to_integers(backend, r, out, width, planes, bit_length(support.size()));
}

}  // namespace gf2ring
