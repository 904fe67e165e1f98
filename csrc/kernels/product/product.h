// The steps of a product, which the planner joins into a tree.
//
// An operand is *natural*, one polynomial in consecutive words, or *sliced*: as many polynomials as
// a vector has words, with word i of each in vector i. Either way it is a polynomial whose digits
// are vectors, so the same Karatsuba and Toom kernels split both. Sliced products need no shuffle
// between words, which makes them the fast ones, and `quarters` or `eight` leads from natural to
// sliced.
#pragma once

#include "base/backend.h"

namespace gf2ring {

struct ProductNode;

// What all the steps of one product share.
//
// Products by the same b all derive the same things from it: its transform, or, with b in every
// lane, the sums of its words that meet the leaves. The first product records those on a tape. The
// others replay them, and spare that work.
struct ProductJob {
  enum { kPlain, kRecording, kReplaying } mode = kPlain;
  Word* tape = nullptr;  // aligned to a vector at first; a leaf takes a word for each wide product
  size_t threads = 1;    // for a transform
};

// out = a * b. Reads node.words words of each operand and writes twice as many, at any alignment.
// `work` is aligned to a vector, and holds what the kernel's comment asks for, then what its
// children ask for.
using ProductKernel = void (*)(const ProductNode& node, Word* out, const Word* a, const Word* b,
                               Word* work, ProductJob& job);

struct ProductNode {
  ProductKernel kernel;
  size_t words;
  const ProductNode* child[3];
};

constexpr size_t kMaxInRegisters = 6, kMaxLeaf = 12;  // vectors
constexpr size_t kLeastTapedLeaf = 6;  // shorter leaves take no tape, nor do those of one lane

// What the time of a product is made of, or else the nanoseconds for one of each.
struct ProductWork {
  double wide_products, operations;
  double moves;      // stores of a vector outside the leaves, each with the loads that go with it
  double far_moves;  // those of them in steps too large for the first-level cache
  double calls;
};

// Below, n is the size of an operand in vectors, and so is the work space.
struct ProductKernels {
  size_t vec_words;
  ProductWork prices;

  // Sliced, in straight-line code. Indexed by n; work n.
  ProductKernel leaf[kMaxLeaf + 1];

  // Natural or sliced, in whole vectors.
  // Children of k = ceil(n / 2) and n - k; work 4k.
  ProductKernel karatsuba;
  // n = 4k; one child of k; work 12k.
  ProductKernel karatsuba4;
  // n = 3k or 5k; one child of k; work 8k or 22k.
  ProductKernel karatsuba3, karatsuba5;
  // Children of k = ceil(n / 3), n - 2k and k + 2; work 4k + 8. Needs 2n >= 5k.
  ProductKernel toom3, toom3_rv;
  // Children of k = ceil(n / 4), n - 3k and k + 3; work 8k + 24. Needs 2n >= 7k.
  ProductKernel toom4;

  // Natural, in words.
  // At most one vector.
  ProductKernel short_product;
  // Adds the words past those of the child by schoolbook; all the words, if the child is null.
  ProductKernel extended;
  // Pads with zeros to the child's whole vectors; work four times the child's n.
  ProductKernel padded;
  // Two levels of Karatsuba, with m = ceil(words / 4): eight products by a sliced child of
  // m vectors, and one by a natural child of words - 3m words. Work quarters_work(m) words.
  ProductKernel quarters;
  // Four parts in eight products, by a sliced child of n = eight_part(words) vectors. Work
  // eight_work(n) words. Needs words >= kLeastEight. Null if a vector has under four words.
  ProductKernel eight;
  // words = 3k; children of k and k + 1 words; takes its own scratch space.
  ProductKernel bernstein5;

  // Between vec_words natural strings and one sliced string. The sliced one is aligned. It, and the
  // rows that `unslice` writes `stride` words apart, have room for `words` rounded up to vec_words.
  void (*slice)(Word* sliced, const Word* const* rows, size_t words);
  void (*unslice)(Word* rows, size_t stride, const Word* sliced, size_t words);
};
GF2RING_KERNEL_TABLE_WITH_VPCLMUL(ProductKernels, product_kernels)

// The vectors between one sliced operand of `quarters` and the next.
static constexpr size_t quarters_stride(size_t m) { return round_up(m, kMaxVecWords); }
static constexpr size_t quarters_work(size_t m) { return (4 * 8 + 2) * quarters_stride(m); }

constexpr size_t kLeastEight = 32;
// Evaluation at x shifts the third part by two words, and the top part by three.
static constexpr size_t eight_part(size_t words) { return words / 4 + 3; }
static constexpr size_t eight_work(size_t n) { return 4 * 8 * quarters_stride(n); }

}  // namespace gf2ring
