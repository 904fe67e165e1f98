// The product of kernels/bytefft/bytefft.h, with GFNI.
#pragma once

#include <utility>

#include "base/contract.h"
#include "kernels/bytefft/leaves.h"
#include "kernels/bytefft/transform.h"

namespace gf2ring::avx512 {
namespace {

void multiply(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* space,
              ProductJob& job) {
  const ProductNode *const point = node.child[0], *const top = node.child[1];
  const size_t words = node.words, m = point->words / kVecWords, held = 2 * kColumnWords * m;
  GF2RING_REQUIRE(m >= kLeastColumns && words <= kMostColumnWords * m);
  GF2RING_REQUIRE(bytefft_top_words(words, m) == (top ? top->words : 0));
  Word* const work = space + bytefft_work(m);
  ProductJob plain;

  // Each product goes where the operands of the one before it were.
  const Grid products{as_vectors(space), 2 * m + 1}, x{products[1], products.stride};
  const bool taped = job.mode != ProductJob::kPlain;
  const Grid y = taped ? Grid{as_vectors(job.tape), m | 1} : Grid{x.at + m, x.stride};
  if (taped) job.tape += bytefft_tape(m);
  if (top) {
    const size_t from = words - top->words;
    top->kernel(*top, out + held - top->words, a + from, b + from, work, plain);
  }
  evaluate(x, m, a, words);
  if (job.mode != ProductJob::kReplaying) evaluate(y, m, b, words);
  for (size_t s = 0; s < 16; ++s) {
    point->kernel(*point, as_words(products[s]), as_words(x[s]), as_words(y[s]), work, plain);
  }
  interpolate(out, smaller(2 * words, held), products, m);
  if (!top) return;
  char* const wrapped = reinterpret_cast<char*>(out) + 2 * m;
  for (size_t i = 0; i < top->words; i += kVecWords) {
    char* const at = wrapped + i * sizeof(Word);
    store(at, load(at) ^ load_within(out + held, i, top->words));
  }
}

template <size_t... leaves>
constexpr ByteFftKernels table(std::index_sequence<leaves...>) {
  return {multiply, {nullptr, leaf<leaves + 1>...}};
}

}  // namespace

constinit const ByteFftKernels bytefft_kernels = table(std::make_index_sequence<kMaxByteLeaf>());

}  // namespace gf2ring::avx512
