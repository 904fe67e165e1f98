#include "ring/product/product.h"

#include <unordered_map>
#include <utility>

#include "base/cache.h"
#include "base/contract.h"
#include "base/scratch.h"
#include "ring/product/product_planner.h"

namespace gf2ring {

// The steps of a plan, without the alternatives that the planner weighed.
struct ProductTree {
  using Plan = ProductPlanner::Plan;

  struct Root {
    const ProductNode* node = nullptr;
    double cost = 0;
    size_t work = 0, tape = 0;

    void run(Word* out, const Word* a, const Word* b, ProductJob job) const {
      Scratch scratch;
      node->kernel(*node, out, a, b, scratch.words(work), job);
    }

    Product::Tape new_tape(Scratch& scratch, size_t runs) const {
      return {runs > 1 && tape ? scratch.words(tape) : nullptr};
    }
  };

  ProductTree(Backend backend, size_t words, ProductMethods methods)
      : kernels(&product_kernels_for(backend)) {
    // Past this, a vector of products outgrows the second-level cache.
    constexpr size_t kMaxSlicedWords = 2048;
    ProductPlanner planner(backend);
    Copies copies;
    const auto root = [&](Plan plan) {
      return Root{copy(plan, copies), plan->cost, plan->work, plan->tape};
    };
    single = root(planner.plan(words, methods));
    if (methods != 0 || kernels->vec_words == 1 || words > kMaxSlicedWords) return;
    const Plan plan = planner.sliced(words);
    const double cost = plan->cost + planner.slicing_cost(words);
    if (cost < kernels->vec_words * single.cost) sliced = root(plan);
  }

  size_t bytes() const { return nodes.size() * 2 * sizeof(ProductNode); }

  const ProductKernels* kernels;
  Root single;
  Root sliced;  // a product in each lane of the vectors, if that pays

 private:
  using Copies = std::unordered_map<Plan, const ProductNode*>;

  const ProductNode* copy(Plan step, Copies& copies) {
    if (!step) return nullptr;
    if (const auto known = copies.find(step); known != copies.end()) return known->second;
    auto node = std::make_unique<ProductNode>(ProductNode{step->kernel, step->words, {}});
    for (size_t i = 0; i < 3; ++i) node->child[i] = copy(step->child[i].step, copies);
    return copies[step] = nodes.emplace_back(std::move(node)).get();
  }

  std::vector<std::unique_ptr<ProductNode>> nodes;
};

std::vector<std::string_view> product_methods() {
  std::vector<std::string_view> names;
  for (const auto& method : ProductPlanner::methods()) names.push_back(method.name);
  return names;
}

Product::Product(Backend backend, size_t words, size_t methods)
    : tree_(cached<ProductTree>({static_cast<size_t>(backend), words, methods},
                                [=] { return ProductTree(backend, words, methods); })) {}

void Product::operator()(Word* out, const Word* a, const Word* b, size_t threads) const {
  [[maybe_unused]] const size_t words = tree_->single.node->words;
  GF2RING_REQUIRE(disjoint(out, 2 * words, a, words) && disjoint(out, 2 * words, b, words));
  tree_->single.run(out, a, b, {.threads = threads});
}

static ProductJob next_job(Product::Tape& tape, size_t threads) {
  if (!tape.words) return {.threads = threads};
  const bool recorded = std::exchange(tape.recorded, true);
  return {recorded ? ProductJob::kReplaying : ProductJob::kRecording, tape.words, threads};
}

Product::Tape Product::new_single_tape(Scratch& scratch) const {
  return tree_->single.new_tape(scratch, 2);
}

void Product::operator()(Word* out, const Word* a, const Word* b, Tape& tape) const {
  tree_->single.run(out, a, b, next_job(tape, 1));
}

Product::Tape Product::new_tape(Scratch& scratch, size_t count) const {
  return tree_->sliced.new_tape(scratch, count / tree_->kernels->vec_words);
}

void Product::many(size_t count, const Operands& a, const Operands& b,
                   const std::function<void(size_t, const Word*)>& use, size_t threads,
                   Tape* kept) const {
  const ProductKernels& kernels = *tree_->kernels;
  const size_t words = tree_->single.node->words, lanes = kernels.vec_words;
  const size_t stride = round_up(2 * words + kMaxVecWords + 1, kMaxVecWords);
  bool shared = true;
  for (size_t i = 1; i < count && shared; ++i) shared = b(i) == b(0);
  const bool has_tape = kept && kept->words;
  GF2RING_REQUIRE(shared || !has_tape);

  Scratch scratch;
  const size_t groups = tree_->sliced.node ? count / lanes : 0;
  Word* const products = scratch.words((groups ? lanes : 1) * stride);
  if (groups) {
    Tape own = shared && !has_tape ? new_tape(scratch, count) : Tape{};
    Tape& tape = has_tape ? *kept : own;
    const size_t size = round_up(words, lanes) * lanes;
    Word *const x = scratch.words(size), *const y = scratch.words(size);
    Word* const z = scratch.words(2 * size);
    for (size_t group = 0; group < groups; ++group) {
      const auto slice = [&](Word* sliced, const Operands& operands) {
        const Word* rows[kMaxVecWords];
        for (size_t j = 0; j < lanes; ++j) rows[j] = operands(group * lanes + j);
        kernels.slice(sliced, rows, words);
      };
      slice(x, a);
      if (!shared || (group == 0 && !tape.recorded)) slice(y, b);
      tree_->sliced.run(z, x, y, next_job(tape, threads));
      kernels.unslice(products, stride, z, 2 * words);
      for (size_t j = 0; j < lanes; ++j) use(group * lanes + j, products + j * stride);
    }
  }

  const size_t done = groups * lanes;
  Tape tape = shared ? tree_->single.new_tape(scratch, count - done) : Tape{};
  for (size_t i = done; i < count; ++i) {
    tree_->single.run(products, a(i), b(i), next_job(tape, threads));
    use(i, products);
  }
}

double Product::cost() const { return tree_->single.cost; }

double product_cost(Backend backend, size_t words) {
  // Tables of costs ask for thousands of sizes, which share most of their steps.
  constexpr size_t kKeptSteps = 1 << 15;
  thread_local std::unique_ptr<ProductPlanner> planner;
  if (!planner || !planner->serves(backend) || planner->size() > kKeptSteps) {
    planner = std::make_unique<ProductPlanner>(backend);
  }
  return planner->plan(words)->cost;
}

}  // namespace gf2ring
