// Costs count vector operations, loads and stores weighing a little, and are fitted to timings.
#include "ring/product_planner.h"

#include <algorithm>
#include <bit>

#include "base/interrupt.h"
#include "kernels/fafft/fafft.h"
#include "kernels/product/m4_ref.h"

namespace gf2ring {
namespace {

using Step = ProductPlanner::Step;
using Plan = ProductPlanner::Plan;

constexpr double kCallCost = 2;
constexpr size_t kMaxSliverWords = 3;
constexpr size_t kMinToomVectors = 12;
constexpr size_t kMinFafftWords = 128;

void keep_cheaper(Step& best, const Step& other) {
  if (other.cost < best.cost) best = other;
}

template <Backend backend>
void fafft_kernel(const ProductNode& node, Word* out, const Word* a, const Word* b, Word*) {
  fafft_multiply(backend, out, a, b, node.words);
}
constexpr ProductKernel kFafftKernels[] = {
    fafft_kernel<Backend::avx512>, fafft_kernel<Backend::avx2>, fafft_kernel<Backend::neon>,
    fafft_kernel<Backend::portable>, fafft_kernel<Backend::m4_ref>};

Step m4_ref_leaf(size_t words) {
  const auto kernel = [](const ProductNode& node, Word* out, const Word* a, const Word* b, Word*) {
    m4_ref::multiply(out, a, b, node.words);
    poll_interrupt();
  };
  return {kernel, words, 25e3 + 300.0 * std::bit_ceil(words), 0, {}};
}

}  // namespace

ProductPlanner::ProductPlanner(Backend backend)
    : backend_(backend), kernels_(product_kernels_for(backend)) {}

double ProductPlanner::leaf_cost(size_t n) const {
  constexpr double kProducts[kMaxLeaf + 1] = {0, 1, 3, 6, 9, 15, 18};
  constexpr double kOperations[kMaxLeaf + 1] = {0, 4, 14, 30, 48, 82, 102};
  return kCallCost + kProducts[n] * kernels_.wide_mul_cost + kOperations[n] * kernels_.op_cost;
}

Step ProductPlanner::split_in_two(size_t n, Below below) {
  const size_t k = (n + 1) / 2, w = kernels_.vec_words;
  const Plan lower = (this->*below)(k), upper = (this->*below)(n - k);
  const bool unrolled = n <= kMaxUnrolled;
  return {kernels_.karatsuba[unrolled ? n : 0],
          n * w,
          (unrolled ? 1 : 2) * kCallCost + 9 * k * kernels_.op_cost + 2 * lower->cost + upper->cost,
          4 * k * w + larger(lower->work, upper->work),
          {lower, upper}};
}

Step ProductPlanner::split_in_four(size_t n) {
  const size_t k = n / 4, w = kernels_.vec_words;
  const Plan part = sliced(k);
  return {kernels_.karatsuba4[k <= kMaxLeaf ? k : 0],
          n * w,
          3 * kCallCost + 38 * k * kernels_.op_cost + 9 * part->cost,
          12 * k * w + part->work,
          {part}};
}

Step ProductPlanner::split_in_parts(size_t parts, size_t n, Below below) {
  const size_t k = n / parts, w = kernels_.vec_words, pairs = parts * (parts - 1) / 2;
  const Plan part = (this->*below)(k);
  return {parts == 3 ? kernels_.karatsuba3 : kernels_.karatsuba5,
          n * w,
          pairs * (2 * kCallCost + 10 * k * kernels_.op_cost) + (parts + pairs) * part->cost,
          (2 + 2 * pairs) * k * w + part->work,
          {part}};
}

Step ProductPlanner::split_by_toom(size_t n, Below below) {
  const size_t k = ceil_div(n, 3), w = kernels_.vec_words;
  const Plan part = (this->*below)(k), top = (this->*below)(n - 2 * k);
  const Plan grown = (this->*below)(k + 2);
  return {kernels_.toom3,
          n * w,
          8 * kCallCost + 52 * k * kernels_.op_cost + 2 * part->cost + top->cost + 2 * grown->cost,
          (12 * k + 16) * w + std::max({part->work, top->work, grown->work}),
          {part, top, grown}};
}

Plan ProductPlanner::sliced(size_t n) {
  if (const auto known = sliced_.find(n); known != sliced_.end()) return known->second;
  if (backend_ == Backend::m4_ref && n <= m4_ref::kMaxProductWords) {
    return sliced_[n] = keep(m4_ref_leaf(n));
  }
  if (n <= kMaxLeaf) {
    return sliced_[n] = keep({kernels_.leaf[n], n * kernels_.vec_words, leaf_cost(n), 0, {}});
  }
  constexpr Below kBelow = &ProductPlanner::sliced;
  Step step = split_in_two(n, kBelow);
  if (n % 4 == 0) keep_cheaper(step, split_in_four(n));
  if (n % 3 == 0) keep_cheaper(step, split_in_parts(3, n, kBelow));
  if (n >= kMinToomVectors) keep_cheaper(step, split_by_toom(n, kBelow));
  return sliced_[n] = keep(step);
}

Step ProductPlanner::quarters(size_t words) {
  const size_t m = ceil_div(words, 4), w = kernels_.vec_words, groups = 8 / w;
  const Plan eight = sliced(m), ninth = best(words - 3 * m);
  const double shuffling = (w == 8 ? 160 : 130) * (ceil_div(m, w) + 0.4 * (words % (4 * w) != 0));
  return {kernels_.quarters,
          words,
          12 * kCallCost + shuffling * kernels_.op_cost + groups * eight->cost + ninth->cost,
          quarters_work(m) + larger(eight->work, ninth->work),
          {eight, ninth}};
}

Step ProductPlanner::with_sliver(Plan bulk, size_t words) const {
  const size_t done = bulk ? bulk->words : 0;
  const double vectors = (done + words) / (2.0 * kernels_.vec_words) + 1;
  const double row = 6 * kCallCost + vectors * (2 * kernels_.wide_mul_cost + 6 * kernels_.op_cost);
  return {kernels_.sliver,
          words,
          (bulk ? bulk->cost : 0) + (words - done) * row,
          bulk ? bulk->work : 0,
          {bulk}};
}

Step ProductPlanner::with_padding(Plan whole, size_t words) const {
  if (whole->words == words) return *whole;
  const double copying = 8.0 * whole->words / kernels_.vec_words * kernels_.op_cost;
  return {kernels_.padded,
          words,
          3 * kCallCost + copying + whole->cost,
          4 * whole->words + whole->work,
          {whole}};
}

Plan ProductPlanner::best_without_sliver(size_t words) {
  if (const auto known = best_without_sliver_.find(words); known != best_without_sliver_.end()) {
    return known->second;
  }
  const size_t w = kernels_.vec_words;
  Step step = w == 1 ? *sliced(words) : with_sliver(nullptr, words);
  if (w > 1 && words <= w) {
    const double row = kernels_.wide_mul_cost + 5 * kernels_.op_cost;
    keep_cheaper(step, {kernels_.short_product, words, 2 * kCallCost + words * row, 0, {}});
  } else if (w > 1 && words > 3 * ceil_div(words, 4)) {
    keep_cheaper(step, quarters(words));
  }
  if (w > 1 && words == 2 * w) keep_cheaper(step, split_in_two(2, &ProductPlanner::natural));
  if (words >= kMinFafftWords && backend_ != Backend::m4_ref) {
    const Plan transform = fafft(words);
    // The transform's cost doubles at each power of two. Just past one, split first.
    if (transform->cost < 1.5 * step.cost && words < 1.5 * std::bit_floor(words)) {
      constexpr Below kBelow = &ProductPlanner::natural;
      keep_cheaper(step, with_padding(keep(split_by_toom(ceil_div(words, w), kBelow)), words));
    }
    keep_cheaper(step, *transform);
  }
  return best_without_sliver_[words] = keep(step);
}

Plan ProductPlanner::best(size_t words) {
  if (const auto known = best_.find(words); known != best_.end()) return known->second;
  Step step = *best_without_sliver(words);
  for (size_t extra = 1; extra <= kMaxSliverWords && extra < words; ++extra) {
    keep_cheaper(step, with_sliver(best_without_sliver(words - extra), words));
  }
  if (const size_t power = std::bit_floor(words); power >= kMinFafftWords && power < words) {
    keep_cheaper(step, with_sliver(best_without_sliver(power), words));
  }
  return best_[words] = keep(step);
}

// Brings the size to a multiple of `unit` vectors for split(vectors), by padding or by a sliver.
template <class Split>
Plan ProductPlanner::fit(size_t words, size_t unit, Split split) {
  const size_t block = unit * kernels_.vec_words;
  Step step = with_padding(keep(split(ceil_div(words, block) * unit)), words);
  if (words > block && words % block != 0) {
    keep_cheaper(step, with_sliver(keep(split(words / block * unit)), words));
  }
  return keep(step);
}

Plan ProductPlanner::schoolbook(size_t words) { return keep(with_sliver(nullptr, words)); }

Plan ProductPlanner::karatsuba(size_t words) {
  return fit(words, 2, [this](size_t n) { return split_in_two(n, &ProductPlanner::natural); });
}

Plan ProductPlanner::karatsuba3(size_t words) {
  return fit(words, 3, [this](size_t n) { return split_in_parts(3, n, &ProductPlanner::natural); });
}

Plan ProductPlanner::karatsuba5(size_t words) {
  return fit(words, 5, [this](size_t n) { return split_in_parts(5, n, &ProductPlanner::natural); });
}

Plan ProductPlanner::toom3(size_t words) {
  return fit(words, 3, [this](size_t n) { return split_by_toom(n, &ProductPlanner::natural); });
}

Plan ProductPlanner::fafft(size_t words) {
  const ProductKernel kernel = kFafftKernels[static_cast<size_t>(backend_)];
  return keep({kernel, words, fafft_cost(backend_, words), 0, {}});
}

Plan ProductPlanner::bernstein5(size_t words) {
  const size_t k = words < 3 ? kernels_.vec_words : words / 3;
  const Plan part = best(k), grown = best(k + 1);
  const double linear = 40 * kCallCost + k * (1.5 + 200 * kernels_.op_cost / kernels_.vec_words);
  const Plan split = keep({kernels_.bernstein5,
                           3 * k,
                           linear + 3 * part->cost + 2 * grown->cost,
                           larger(part->work, grown->work),
                           {part, grown}});
  return keep(words <= 3 * k ? with_padding(split, words) : with_sliver(split, words));
}

}  // namespace gf2ring
