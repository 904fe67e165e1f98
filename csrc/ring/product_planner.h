// Finds the cheapest tree of product kernels, by dynamic programming over a cost model.
#pragma once

#include <deque>
#include <unordered_map>

#include "kernels/product/product.h"

namespace gf2ring {

class ProductPlanner {
 public:
  // A way to multiply at one size.
  struct Step {
    ProductKernel kernel;
    size_t words;
    double cost;  // with the children
    size_t work;  // in words, with the children
    const Step* child[3];
  };
  using Plan = const Step*;  // lives as long as the planner

  explicit ProductPlanner(Backend backend);

  Backend backend() const { return backend_; }
  size_t size() const { return steps_.size(); }

  // Each plans a natural product of this many words. All but the first fix the top split.
  Plan best(size_t words);
  Plan schoolbook(size_t words);
  Plan karatsuba(size_t words);
  Plan karatsuba3(size_t words);
  Plan karatsuba5(size_t words);
  Plan toom3(size_t words);
  Plan bernstein5(size_t words);
  Plan fafft(size_t words);

 private:
  using Below = Plan (ProductPlanner::*)(size_t vectors);

  // These take a size in vectors, and plan their children with `below`.
  Plan sliced(size_t n);
  Plan natural(size_t n) { return best(n * kernels_.vec_words); }
  Step split_in_two(size_t n, Below below);
  Step split_in_four(size_t n);
  Step split_in_parts(size_t parts, size_t n, Below below);
  Step split_by_toom(size_t n, Below below);

  Plan best_without_sliver(size_t words);
  Step quarters(size_t words);
  Step with_sliver(Plan bulk, size_t words) const;
  Step with_padding(Plan whole, size_t words) const;
  template <class Split>
  Plan fit(size_t words, size_t unit, Split split);

  double leaf_cost(size_t n) const;
  Plan keep(const Step& step) { return &steps_.emplace_back(step); }

  Backend backend_;
  const ProductKernels& kernels_;
  std::deque<Step> steps_;
  std::unordered_map<size_t, Plan> sliced_, best_, best_without_sliver_;
};

}  // namespace gf2ring
