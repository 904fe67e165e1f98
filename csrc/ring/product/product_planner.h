// Finds the cheapest tree of product kernels, by dynamic programming over a cost model.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <unordered_map>

#include "kernels/bytefft/bytefft.h"
#include "kernels/product/product.h"

namespace gf2ring {

// Successive methods, from the top: digit i in base kMethodBase is that of level i, and indexes
// ProductPlanner::methods(). So 0 is "auto", and so is every level past the last one named.
using ProductMethods = size_t;
constexpr size_t kMethodBase = 16, kMaxNamedLevels = 7;

class ProductPlanner {
 public:
  // A way to multiply at one size.
  struct Step {
    struct Child {
      const Step* step;
      size_t count;  // how often it runs
    };

    const char* name;
    ProductKernel kernel;
    size_t words;
    Child child[3];
    // These include the children.
    ProductWork counts;  // but for transforms
    double cost;
    size_t work;  // in words
    size_t tape;  // in words, if it can take one, and else 0
  };
  using Plan = const Step*;  // lives as long as the planner

  struct Method {
    const char* name;
    bool splits;  // if not, no method can follow it
    Plan (ProductPlanner::*plan)(size_t words, ProductMethods below);
  };
  static std::span<const Method> methods();
  static bool are_valid(ProductMethods named);

  explicit ProductPlanner(Backend backend);

  // Whether it plans with the kernels and the prices that this backend now has.
  bool serves(Backend backend) const;
  const ProductWork& prices() const { return prices_; }
  size_t size() const { return steps_.size(); }

  // A natural product.
  Plan plan(size_t words, ProductMethods methods = 0);
  // A sliced product of n vectors.
  Plan sliced(size_t n);
  // The cost of slicing two such operands, and of unslicing their product.
  double slicing_cost(size_t n) const;

 private:
  // Special values of ProductMethods: the children are sliced, or are products over GF(256).
  static constexpr ProductMethods kSliced = ~size_t{0}, kOverBytes = kSliced - 1;
  using Split = Step (ProductPlanner::*)(size_t vectors, ProductMethods below);

  // The rows of methods().
  Plan best(size_t words, ProductMethods = 0);
  Plan schoolbook(size_t words, ProductMethods);
  Plan fafft(size_t words, ProductMethods = 0);
  Plan bernstein5(size_t words, ProductMethods below);
  template <Split split, size_t parts>
  Plan fitted(size_t words, ProductMethods below);

  // These take a size in vectors.
  Plan child(size_t n, ProductMethods below);
  Step leaf(size_t n) const;
  Plan over_bytes(size_t n);
  // Replaces `step` by a split in three or four, if one is cheaper. No part is below `least`.
  void try_wider_splits(Step& step, size_t n, size_t least, ProductMethods below);
  Step split_in_two(size_t n, ProductMethods below);
  Step split_in_four(size_t n, ProductMethods below);
  template <size_t parts>
  Step split_in_parts(size_t n, ProductMethods below);
  template <size_t parts, bool as_rv = false>
  Step split_by_toom(size_t n, ProductMethods below);

  Plan best_unextended(size_t words);
  Step quarters(size_t words);
  Step eight(size_t words);
  Step bytefft(size_t words, size_t columns);
  Step extended(Plan bulk, size_t words) const;
  Step padded(Plan whole, size_t words) const;

  // Completes a step that gives its own counts and work space alone.
  Step priced(Step step) const;
  Plan keep(const Step& step) { return &steps_.emplace_back(step); }

  Backend backend_;
  const ProductKernels& kernels_;
  const ByteFftKernels& byte_kernels_;
  const ProductWork& prices_;
  std::deque<Step> steps_;
  std::unordered_map<size_t, Plan> sliced_, over_bytes_, best_unextended_;
  std::map<std::pair<size_t, ProductMethods>, Plan> natural_;
};

}  // namespace gf2ring
