#include <utility>

#include "kernels/product/bernstein.h"
#include "kernels/product/eight.h"
#include "kernels/product/leaves.h"
#include "kernels/product/natural.h"
#include "kernels/product/toom.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr ProductWork kPrices = {kWideMulCost, kOpCost, kMoveCost, kFarMoveCost, kCallCost};

template <size_t... leaves>
constexpr ProductKernels table(std::index_sequence<leaves...>) {
  return {
      .vec_words = kVecWords,
      .prices = kPrices,
      .leaf = {nullptr, leaf<leaves + 1>...},
      .karatsuba = karatsuba,
      .karatsuba4 = karatsuba4,
      .karatsuba3 = karatsuba_parts<3>,
      .karatsuba5 = karatsuba_parts<5>,
      .toom3 = toom3<InverseOfX>,
      .toom3_rv = toom3<XPlusOne>,
      .toom4 = toom4,
      .short_product = short_product,
      .extended = extended,
      .padded = padded,
      .quarters = quarters,
      .eight = kVecWords > 3 ? eight : nullptr,
      .bernstein5 = bernstein5,
      .slice = slice,
      .unslice = unslice,
  };
}

}  // namespace

constinit const ProductKernels product_kernels = table(std::make_index_sequence<kMaxLeaf>());

}  // namespace gf2ring::GF2RING_ISA
