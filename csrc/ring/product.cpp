#include "ring/product.h"

#include <unordered_map>

#include "base/cache.h"
#include "base/scratch.h"
#include "ring/product_planner.h"

namespace gf2ring {
namespace {

struct ProductMethod {
  const char* name;
  ProductPlanner::Plan (ProductPlanner::*plan)(size_t words);
};

constexpr ProductMethod kMethods[] = {
    {"auto", &ProductPlanner::best},
    {"schoolbook", &ProductPlanner::schoolbook},
    {"karatsuba", &ProductPlanner::karatsuba},
    {"karatsuba3", &ProductPlanner::karatsuba3},
    {"karatsuba5", &ProductPlanner::karatsuba5},
    {"toom3", &ProductPlanner::toom3},
    {"bernstein5", &ProductPlanner::bernstein5},
    {"fafft", &ProductPlanner::fafft},
};

}  // namespace

// The steps of one plan, without the alternatives that the planner weighed.
struct ProductTree {
  explicit ProductTree(ProductPlanner::Plan plan) : cost(plan->cost), work(plan->work) {
    std::unordered_map<ProductPlanner::Plan, const ProductNode*> copies;
    root = copy(plan, copies);
  }

  const ProductNode* copy(ProductPlanner::Plan step,
                          std::unordered_map<ProductPlanner::Plan, const ProductNode*>& copies) {
    if (!step) return nullptr;
    if (const auto known = copies.find(step); known != copies.end()) return known->second;
    auto node = std::make_unique<ProductNode>(ProductNode{step->kernel, step->words, {}});
    for (size_t i = 0; i < 3; ++i) node->child[i] = copy(step->child[i], copies);
    return copies[step] = nodes.emplace_back(std::move(node)).get();
  }

  size_t bytes() const { return nodes.size() * 2 * sizeof(ProductNode); }

  std::vector<std::unique_ptr<ProductNode>> nodes;
  const ProductNode* root;
  double cost;
  size_t work;
};

std::vector<std::string_view> product_methods() {
  std::vector<std::string_view> names;
  for (const ProductMethod& method : kMethods) names.push_back(method.name);
  return names;
}

Product::Product(Backend backend, size_t words, size_t method)
    : tree_(cached<ProductTree>({static_cast<size_t>(backend), words, method}, [=] {
        ProductPlanner planner(backend);
        return ProductTree((planner.*kMethods[method].plan)(words));
      })) {}

void Product::operator()(Word* out, const Word* a, const Word* b) const {
  Scratch scratch;
  tree_->root->kernel(*tree_->root, out, a, b, scratch.words(tree_->work));
}

double Product::cost() const { return tree_->cost; }

double product_cost(Backend backend, size_t words) {
  // Tables of costs ask for thousands of sizes, which share most of their steps.
  constexpr size_t kKeptSteps = 1 << 15;
  thread_local std::unique_ptr<ProductPlanner> planner;
  thread_local const ProductKernels* planned_with = nullptr;  // avx2 has two tables
  const ProductKernels* kernels = &product_kernels_for(backend);
  if (kernels != planned_with || planner->backend() != backend || planner->size() > kKeptSteps) {
    planner = std::make_unique<ProductPlanner>(backend);
    planned_with = kernels;
  }
  return planner->best(words)->cost;
}

}  // namespace gf2ring
