// Plain products in GF(2)[x], and the planner that chooses their splits.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/backend.h"

namespace gf2ring {

struct ProductNode;
struct ProductTree;

// The names of the ways to multiply, "auto" first. The others fix the top split.
std::vector<std::string_view> product_methods();

// A product of two polynomials of `words` words each. Cheap to copy.
class Product {
 public:
  // method indexes product_methods().
  Product(Backend backend, size_t words, size_t method = 0);

  // out = a * b, which takes 2 * words words. Constant time. The buffers need no alignment or
  // padding, and out overlaps neither operand.
  void operator()(Word* out, const Word* a, const Word* b) const;

  // The predicted time. Like every cost in the library, it is in nanoseconds on a 3 GHz core.
  double cost() const;

 private:
  std::shared_ptr<const ProductTree> tree_;
};

// The same as Product(backend, words).cost(), without building it.
double product_cost(Backend backend, size_t words);

}  // namespace gf2ring
