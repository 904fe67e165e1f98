#include "ring/product/product_planner.h"

#include <algorithm>
#include <bit>

#include "base/cpu.h"
#include "base/interrupt.h"
#include "kernels/fafft/fafft.h"
#include "kernels/product/m4_ref.h"

namespace gf2ring {
namespace {

using Step = ProductPlanner::Step;
using Plan = ProductPlanner::Plan;

constexpr size_t kMaxExtraWords = 3;
constexpr size_t kMinFafftWords = 128;
// Above the maximum, the transform outgrows the second-level cache, and `fafft` is faster.
constexpr size_t kMinByteFftWords = 96, kMaxByteFftWords = 6000;
constexpr size_t kMaxSplitWords = 1 << 16;  // beyond, the transform wins on every backend
constexpr size_t kCachedWords = 640;        // a step this long fills a first-level cache of 32 KB

constexpr double ProductWork::* kKinds[] = {&ProductWork::wide_products, &ProductWork::operations,
                                            &ProductWork::moves, &ProductWork::far_moves,
                                            &ProductWork::calls};

ProductWork counts(double wide_products, double operations, double moves, double calls) {
  return {wide_products, operations, moves, 0, calls};
}

double price(const ProductWork& counts, const ProductWork& prices) {
  double sum = 0;
  for (const auto kind : kKinds) sum += counts.*kind * prices.*kind;
  return sum;
}

// A step with its own counts and work space, for priced().
Step step_of(const char* name, ProductKernel kernel, size_t words, ProductWork counts, size_t work,
             Step::Child first = {}, Step::Child second = {}, Step::Child third = {}) {
  return {name, kernel, words, {first, second, third}, counts, 0, work, 0};
}

void keep_cheaper(Step& best, const Step& other) {
  if (other.cost < best.cost) best = other;
}

ProductWork leaf_counts(size_t n) {
  constexpr double kOperations[] = {0, 2, 11, 26};
  if (n <= 3) return counts(n * (n + 1) / 2, kOperations[n], 0, 1);
  const size_t k = (n + 1) / 2;
  const ProductWork lower = leaf_counts(k), upper = leaf_counts(n - k);
  return counts(2 * lower.wide_products + upper.wide_products,
                2 * lower.operations + upper.operations + 2 * (n - k) + 3 * k, 0, 1);
}

// A multiplication in GF(256) counts as an operation.
double byte_leaf_operations(size_t n) {
  constexpr double kSchoolbook[] = {0, 1, 5, 12, 22};
  if (n <= 4) return kSchoolbook[n];
  const size_t k = (n + 1) / 2;
  return 2 * byte_leaf_operations(k) + byte_leaf_operations(n - k) + 2 * (n - k) + 3 * k;
}

// On Intel's CPUs VPCLMULQDQ is as cheap as a shuffle. These fit the times of two trees on an
// Emerald Rapids, and llvm-mca's cycles for the FFT over GF(256).
constexpr ProductWork kIntelAvx512Prices = {0.35, 0.167, 0.5, 0.6, 2};

const ProductWork& prices_for(Backend backend) {
  if (backend == Backend::avx512 && tuning() == Tuning::intel) return kIntelAvx512Prices;
  return product_kernels_for(backend).prices;
}

Step m4_ref_leaf(size_t words) {
  const auto kernel = [](const ProductNode& node, Word* out, const Word* a, const Word* b, Word*,
                         ProductJob&) {
    m4_ref::multiply(out, a, b, node.words);
    poll_interrupt();
  };
  return {"m4_ref", kernel, words, {}, {}, 25e3 + 300.0 * std::bit_ceil(words), 0, 0};
}

}  // namespace

std::span<const ProductPlanner::Method> ProductPlanner::methods() {
  using P = ProductPlanner;
  static constexpr Method kMethods[] = {
      {"auto", false, &P::best},
      {"schoolbook", false, &P::schoolbook},
      {"karatsuba", true, &P::fitted<&P::split_in_two, 2>},
      {"karatsuba3", true, &P::fitted<&P::split_in_parts<3>, 3>},
      {"karatsuba5", true, &P::fitted<&P::split_in_parts<5>, 5>},
      {"toom3", true, &P::fitted<&P::split_by_toom<3>, 3>},
      {"bernstein5", true, &P::bernstein5},
      {"fafft", false, &P::fafft},
      {"toom3_rv", true, &P::fitted<&P::split_by_toom<3, true>, 3>},
      {"toom4", true, &P::fitted<&P::split_by_toom<4>, 4>},
  };
  static_assert(std::size(kMethods) <= kMethodBase);
  return kMethods;
}

bool ProductPlanner::are_valid(ProductMethods named) {
  for (size_t level = 0; named != 0; ++level, named /= kMethodBase) {
    if (level == kMaxNamedLevels || named % kMethodBase >= methods().size()) return false;
  }
  return true;
}

ProductPlanner::ProductPlanner(Backend backend)
    : backend_(backend),
      kernels_(product_kernels_for(backend)),
      byte_kernels_(bytefft_kernels_for(backend)),
      prices_(prices_for(backend)) {}

bool ProductPlanner::serves(Backend backend) const {
  return backend == backend_ && &product_kernels_for(backend) == &kernels_ &&
         &prices_for(backend) == &prices_;
}

Plan ProductPlanner::plan(size_t words, ProductMethods named) {
  Plan& known = natural_[{words, named}];
  if (!known) known = (this->*methods()[named % kMethodBase].plan)(words, named / kMethodBase);
  return known;
}

Step ProductPlanner::priced(Step step) const {
  if (step.words > kCachedWords) step.counts.far_moves = step.counts.moves;
  step.cost = price(step.counts, prices_);
  size_t below = 0;
  for (const auto [child, count] : step.child) {
    if (!child) continue;
    for (const auto kind : kKinds) step.counts.*kind += count * child->counts.*kind;
    step.cost += count * child->cost;
    below = larger(below, child->work);
  }
  step.work += below;
  return step;
}

Plan ProductPlanner::child(size_t n, ProductMethods below) {
  if (below == kOverBytes) return over_bytes(n);
  return below == kSliced ? sliced(n) : plan(n * kernels_.vec_words, below);
}

Step ProductPlanner::leaf(size_t n) const {
  const size_t words = n * kernels_.vec_words;
  return priced(step_of("leaf", kernels_.leaf[n], words, leaf_counts(n), words));
}

Step ProductPlanner::split_in_two(size_t n, ProductMethods below) {
  const size_t k = (n + 1) / 2, w = kernels_.vec_words;
  return priced(step_of("karatsuba", kernels_.karatsuba, n * w, counts(0, 5 * k, 4 * k, 2),
                        4 * k * w, {child(k, below), 2}, {child(n - k, below), 1}));
}

Step ProductPlanner::split_in_four(size_t n, ProductMethods below) {
  const size_t k = n / 4, w = kernels_.vec_words;
  return priced(step_of("karatsuba4", kernels_.karatsuba4, n * w, counts(0, 25 * k, 16 * k, 4),
                        12 * k * w, {child(k, below), 9}));
}

template <size_t parts>
Step ProductPlanner::split_in_parts(size_t n, ProductMethods below) {
  constexpr size_t kPairs = parts * (parts - 1) / 2;
  const size_t k = n / parts, w = kernels_.vec_words;
  return priced(step_of(parts == 3 ? "karatsuba3" : "karatsuba5",
                        parts == 3 ? kernels_.karatsuba3 : kernels_.karatsuba5, n * w,
                        counts(0, 6 * kPairs * k, 4 * kPairs * k, 2 * kPairs),
                        (2 + 2 * kPairs) * k * w, {child(k, below), parts + kPairs}));
}

template <size_t parts, bool as_rv>
Step ProductPlanner::split_by_toom(size_t n, ProductMethods below) {
  constexpr size_t kGrown = 2 * parts - 4;  // the products whose operands have extra digits
  const size_t k = ceil_div(n, parts), grown = k + parts - 1, w = kernels_.vec_words;
  Step step = step_of("toom4", kernels_.toom4, n * w, counts(0, 95 * grown, 27 * grown, 16),
                      2 * kGrown * grown * w, {child(k, below), 2},
                      {child(n - (parts - 1) * k, below), 1}, {child(grown, below), kGrown});
  if (parts == 3) {
    step.name = as_rv ? "toom3_rv" : "toom3";
    step.kernel = as_rv ? kernels_.toom3_rv : kernels_.toom3;
    step.counts = counts(0, 30 * grown, 13 * grown, 8);
  }
  return priced(step);
}

void ProductPlanner::try_wider_splits(Step& step, size_t n, size_t least, ProductMethods below) {
  if (n >= 3 * least && n % 3 == 0) keep_cheaper(step, split_in_parts<3>(n, below));
  if (n >= 4 * least && n % 4 == 0) keep_cheaper(step, split_in_four(n, below));
  if (n >= 4 * least) keep_cheaper(step, split_by_toom<3>(n, below));
  if (n >= 6 * least) keep_cheaper(step, split_by_toom<4>(n, below));
}

Plan ProductPlanner::over_bytes(size_t n) {
  if (const auto known = over_bytes_.find(n); known != over_bytes_.end()) return known->second;
  Step step = n > kMaxByteLeaf
                  ? split_in_two(n, kOverBytes)
                  : priced(step_of("byte leaf", byte_kernels_.leaf[n], n * kernels_.vec_words,
                                   counts(0, byte_leaf_operations(n), 0, 1), 0));
  try_wider_splits(step, n, kMaxByteLeaf / 2, kOverBytes);
  return over_bytes_[n] = keep(step);
}

Plan ProductPlanner::sliced(size_t n) {
  if (const auto known = sliced_.find(n); known != sliced_.end()) return known->second;
  if (backend_ == Backend::m4_ref && n <= m4_ref::kMaxProductWords) {
    return sliced_[n] = keep(m4_ref_leaf(n));
  }
  Step step = n <= kMaxLeaf ? leaf(n) : split_in_two(n, kSliced);
  // With one lane a multiplication is so dear that even a leaf's size may be worth a split.
  if (kernels_.vec_words == 1 && n % 3 == 0) keep_cheaper(step, split_in_parts<3>(n, kSliced));
  try_wider_splits(step, n, kLeastTapedLeaf, kSliced);
  if (kernels_.vec_words > 1 && n >= kLeastTapedLeaf) {
    step.tape = static_cast<size_t>(step.counts.wide_products);
  }
  return sliced_[n] = keep(step);
}

double ProductPlanner::slicing_cost(size_t n) const {
  const size_t w = kernels_.vec_words;
  const double vectors = 4.0 * round_up(n, w);
  return price({0, 3 * vectors, vectors, n * w > kCachedWords ? vectors : 0, 6}, prices_);
}

Step ProductPlanner::quarters(size_t words) {
  const size_t m = ceil_div(words, 4), w = kernels_.vec_words;
  const double rounds = ceil_div(m, w) + 0.4 * (words % (4 * w) != 0);
  return priced(step_of("quarters", kernels_.quarters, words,
                        counts(0, (w == 8 ? 115 : 85) * rounds, 14 * rounds, 9), quarters_work(m),
                        {sliced(m), 8 / w}, {plan(words - 3 * m), 1}));
}

Step ProductPlanner::eight(size_t words) {
  const size_t n = eight_part(words), w = kernels_.vec_words;
  const double rounds = ceil_div(n, w);
  return priced(step_of("eight", kernels_.eight, words,
                        counts(0, (w == 8 ? 190 : 160) * rounds, 24 * rounds, 16), eight_work(n),
                        {sliced(n), 8 / w}));
}

Step ProductPlanner::bytefft(size_t words, size_t m) {
  const size_t top = bytefft_top_words(words, m);
  Step step =
      priced(step_of("bytefft", byte_kernels_.multiply, words, counts(0, 980 * m + 400, 55 * m, 20),
                     bytefft_work(m), {over_bytes(m), 16}, {top ? plan(top) : nullptr, 1}));
  step.tape = bytefft_tape(m);
  return step;
}

Step ProductPlanner::extended(Plan bulk, size_t words) const {
  const size_t done = bulk ? bulk->words : 0, rows = words - done;
  const double vectors = rows * ((done + words) / (2.0 * kernels_.vec_words) + 1);
  Step step =
      priced(step_of("schoolbook", kernels_.extended, words,
                     counts(2 * vectors, 6 * vectors, vectors / 2, 6.0 * rows), 0, {bulk, 1}));
  const auto transforms = {fafft_kernels_for(backend_).multiply, byte_kernels_.multiply};
  if (bulk && std::count(transforms.begin(), transforms.end(), bulk->kernel))
    step.tape = bulk->tape;
  return step;
}

Step ProductPlanner::padded(Plan whole, size_t words) const {
  if (whole->words == words) return *whole;
  const double moves = 4.0 * whole->words / kernels_.vec_words;
  return priced(step_of("padding", kernels_.padded, words, counts(0, 0, moves, 3), 4 * whole->words,
                        {whole, 1}));
}

Plan ProductPlanner::best_unextended(size_t words) {
  if (words > kMaxSplitWords) return fafft(words);
  if (const auto known = best_unextended_.find(words); known != best_unextended_.end()) {
    return known->second;
  }
  const size_t w = kernels_.vec_words;
  Step step = w == 1 ? *sliced(words) : extended(nullptr, words);
  if (w > 1 && words <= w) {
    keep_cheaper(step, priced(step_of("schoolbook", kernels_.short_product, words,
                                      counts(words, 5 * words, 0, 2), 0)));
  } else if (w > 1 && words > 3 * ceil_div(words, 4)) {
    keep_cheaper(step, quarters(words));
  }
  if (kernels_.eight && words >= kLeastEight) keep_cheaper(step, eight(words));
  if (w > 1 && words == 2 * w) keep_cheaper(step, split_in_two(2, 0));
  if (byte_kernels_.multiply && words >= kMinByteFftWords && words <= kMaxByteFftWords) {
    const size_t most = ceil_div(words, kColumnWords);
    for (size_t m = larger(most - 1, ceil_div(words, kMostColumnWords)); m <= most; ++m) {
      keep_cheaper(step, bytefft(words, m));
    }
  }
  if (words >= kMinFafftWords && backend_ != Backend::m4_ref) keep_cheaper(step, *fafft(words));
  return best_unextended_[words] = keep(step);
}

Plan ProductPlanner::best(size_t words, ProductMethods) {
  Step step = *best_unextended(words);
  for (size_t extra = 1; extra <= kMaxExtraWords && extra < words; ++extra) {
    keep_cheaper(step, extended(best_unextended(words - extra), words));
  }
  return keep(step);
}

// Brings the size to a multiple of `parts` vectors, by padding or by leaving words to schoolbook.
template <ProductPlanner::Split split, size_t parts>
Plan ProductPlanner::fitted(size_t words, ProductMethods below) {
  const size_t block = parts * kernels_.vec_words;
  Step step = padded(keep((this->*split)(ceil_div(words, block) * parts, below)), words);
  if (words > block && words % block != 0) {
    keep_cheaper(step, extended(keep((this->*split)(words / block * parts, below)), words));
  }
  return keep(step);
}

Plan ProductPlanner::schoolbook(size_t words, ProductMethods) {
  return keep(extended(nullptr, words));
}

Plan ProductPlanner::fafft(size_t words, ProductMethods) {
  const FafftKernels& kernels = fafft_kernels_for(backend_);
  const auto with = [&](Plan child) {
    const size_t top = child ? child->words : 0;
    Step step = priced(step_of("fafft", kernels.multiply, words, {}, 0, {child, 1}));
    step.cost += kernels.cost(words, top);
    step.tape = kernels.tape_words(words, top);
    return step;
  };
  Step step = with(nullptr);
  for (unsigned drop = 0; drop <= kMaxDrop; ++drop) {
    const size_t top = kernels.top_words(words, drop);
    if (top && kernels.cost(words, top) < step.cost) keep_cheaper(step, with(best_unextended(top)));
  }
  return keep(step);
}

Plan ProductPlanner::bernstein5(size_t words, ProductMethods below) {
  const size_t w = kernels_.vec_words, k = words < 3 ? w : words / 3;
  const Plan split = keep(priced(step_of("bernstein5", kernels_.bernstein5, 3 * k,
                                         counts(0, 10 * k + 80 * k / w, 45 * k / w, 40), 0,
                                         {plan(k, below), 3}, {plan(k + 1, below), 2})));
  return keep(words <= 3 * k ? padded(split, words) : extended(split, words));
}

}  // namespace gf2ring
