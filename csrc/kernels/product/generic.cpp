#include <utility>

#include "kernels/product/bernstein.h"
#include "kernels/product/leaves.h"
#include "kernels/product/natural.h"

namespace gf2ring::GF2RING_ISA {
namespace {

template <size_t... leaves, size_t... sizes>
constexpr ProductKernels table(std::index_sequence<leaves...>, std::index_sequence<sizes...>) {
  return {
      kVecWords,
      kOpCost,
      kWideMulCost,
      {nullptr, leaf<leaves + 1>...},
      {karatsuba<(sizes > kMaxLeaf ? sizes : 0)>...},
      {karatsuba4<0>, karatsuba4<(leaves < 3 ? 0 : leaves + 1)>...},
      karatsuba_parts<3>,
      karatsuba_parts<5>,
      toom3,
      short_product,
      sliver,
      padded,
      quarters,
      bernstein5,
  };
}

}  // namespace

constinit const ProductKernels product_kernels =
    table(std::make_index_sequence<kMaxLeaf>(), std::make_index_sequence<kMaxUnrolled + 1>());

}  // namespace gf2ring::GF2RING_ISA
