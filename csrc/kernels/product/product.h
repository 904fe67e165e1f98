// The steps of a product, which the planner joins into a tree.
//
// An operand is *natural*, one polynomial in consecutive words, or *sliced*: as many polynomials as
// a vector has words, with word i of each in vector i. Either way it is a polynomial whose digits
// are vectors, so the same Karatsuba and Toom kernels split both. Sliced products need no shuffle
// between words, which makes them the fast ones, and `quarters` leads from natural to sliced.
#pragma once

#include "base/backend.h"

namespace gf2ring {

struct ProductNode;

// out = a * b. Reads node.words words of each operand and writes twice as many, at any alignment.
// `work` is aligned to a vector, and holds what the kernel's comment asks for, then what its
// children ask for.
using ProductKernel = void (*)(const ProductNode& node, Word* out, const Word* a, const Word* b,
                               Word* work);

struct ProductNode {
  ProductKernel kernel;
  size_t words;
  const ProductNode* child[3];
};

constexpr size_t kMaxLeaf = 6;       // vectors
constexpr size_t kMaxUnrolled = 24;  // vectors

// Below, n is the size of an operand in vectors, and so is the work space.
struct ProductKernels {
  size_t vec_words;
  double op_cost, wide_mul_cost;

  // Sliced, in registers. Indexed by n.
  ProductKernel leaf[kMaxLeaf + 1];

  // Natural or sliced, in whole vectors.
  // Children of k = ceil(n / 2) and n - k; work 4k. Indexed by n, with entry 0 for any n.
  ProductKernel karatsuba[kMaxUnrolled + 1];
  // n = 4k; one child of k; work 12k. Indexed by k, with entry 0 for any k.
  ProductKernel karatsuba4[kMaxLeaf + 1];
  // n = 3k or 5k; one child of k; work 8k or 22k.
  ProductKernel karatsuba3, karatsuba5;
  // Children of k = ceil(n / 3), n - 2k and k + 2; work 12k + 16. Needs 2n >= 5k.
  ProductKernel toom3;

  // Natural, in words.
  // At most one vector.
  ProductKernel short_product;
  // Adds the words past those of the child by schoolbook; all the words, if the child is null.
  ProductKernel sliver;
  // Pads with zeros to the child's whole vectors; work four times the child's n.
  ProductKernel padded;
  // Two levels of Karatsuba, with m = ceil(words / 4): eight products by a sliced child of
  // m vectors, and one by a natural child of words - 3m words. Work quarters_work(m) words.
  ProductKernel quarters;
  // words = 3k; children of k and k + 1 words; takes its own scratch space.
  ProductKernel bernstein5;
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(ProductKernels, product_kernels)

// The vectors between one sliced operand of `quarters` and the next.
static constexpr size_t quarters_stride(size_t m) { return round_up(m, kMaxVecWords); }
static constexpr size_t quarters_work(size_t m) { return (4 * 8 + 2) * quarters_stride(m); }

}  // namespace gf2ring
