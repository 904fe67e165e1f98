// Plain products in GF(2)[x].
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "base/backend.h"
#include "base/scratch.h"

namespace gf2ring {

struct ProductTree;

// The names of the ways to multiply, "auto" first. The others fix the top split.
std::vector<std::string_view> product_methods();

// Products of two polynomials of `words` words each, in constant time. Cheap to copy.
class Product {
 public:
  // `methods` indexes product_methods(), or names several levels as product_planner.h says.
  Product(Backend backend, size_t words, size_t methods = 0);

  // out = a * b, which takes 2 * words words. The buffers need no alignment or padding, and out
  // overlaps neither operand. Only a long product has a use for threads.
  void operator()(Word* out, const Word* a, const Word* b, size_t threads = 1) const;

  // What products by one b derive from it, kept from one call of `many` to the next.
  struct Tape {
    Word* words = nullptr;  // null where a tape does not pay
    bool recorded = false;
  };
  Tape new_tape(Scratch& scratch, size_t count) const;  // for `count` products in all

  // For products by one b that come one at a time. Such a tape is not for `many`.
  Tape new_single_tape(Scratch& scratch) const;
  void operator()(Word* out, const Word* a, const Word* b, Tape& tape) const;

  // Calls use(i, a(i) * b(i)) for each i < count in turn, with kMaxVecWords + 1 readable words past
  // the product. That is faster than one by one, and more so if every b(i) is the same pointer.
  // Calls that are given the same tape must all multiply by the same b.
  using Operands = std::function<const Word*(size_t i)>;
  void many(size_t count, const Operands& a, const Operands& b,
            const std::function<void(size_t i, const Word* product)>& use, size_t threads,
            Tape* tape = nullptr) const;

  // The predicted time of one. Like every cost in the library, it is in nanoseconds on a 3 GHz
  // core.
  double cost() const;

 private:
  std::shared_ptr<const ProductTree> tree_;
};

// The same as Product(backend, words).cost(), without building it.
double product_cost(Backend backend, size_t words);

}  // namespace gf2ring
