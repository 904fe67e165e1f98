// GF(2)[x]/(x^r - 1) on one backend.
#pragma once

#include "ring/product/product.h"

namespace gf2ring {

struct InverseMethod;

// For the rows of a method table that apply at every r.
inline const char* no_objection(size_t) { return nullptr; }

// Elements are laid out as word.h says. An output may be the same buffer as an input. Everything
// is constant-time, but for the inverse methods that say otherwise. Immutable and cheap to copy:
// large tables live in the plan cache.
class Ring {
 public:
  // 2 <= r <= kMaxR. mul_method is as for Product, and ksquare_method indexes ksquare_methods().
  Ring(size_t r, Backend backend, size_t mul_method = 0, size_t ksquare_method = 0);

  size_t r() const { return r_; }
  size_t words() const { return words_for(r_); }
  Backend backend() const { return backend_; }
  size_t mul_method() const { return mul_method_; }
  size_t ksquare_method() const { return ksquare_method_; }

  void mul(Word* out, const Word* a, const Word* b, size_t threads = 1) const;
  // For one of several products by the same b.
  void mul(Word* out, const Word* a, const Word* b, Product::Tape& tape) const;
  Product::Tape new_single_tape(Scratch& scratch) const {
    return product_.new_single_tape(scratch);
  }
  // Element i of out, a separate buffer, becomes a(i) b(i). See Product::many.
  void mul_many(Word* out, size_t count, const Product::Operands& a, const Product::Operands& b,
                size_t threads = 1, Product::Tape* tape = nullptr) const;
  Product::Tape new_tape(Scratch& scratch, size_t count) const {
    return product_.new_tape(scratch, count);
  }
  void square(Word* out, const Word* a) const;
  void ksquare(Word* out, const Word* a, size_t k) const;  // a^(2^k)
  void shift(Word* out, const Word* a, size_t k) const;    // a x^k, for a public k < r
  void conjugate(Word* out, const Word* a) const;          // a(1/x)

  // Inverts by the fastest constant-time method. Returns a secret mask: whether a is a unit.
  // If it is not, out is some element.
  Word invert(Word* out, const Word* a) const;

  // Inverts `count` consecutive elements by Montgomery's trick, into a separate buffer. The mask
  // says whether all are units. If not, all of out is rubbish.
  Word invert_many(Word* out, const Word* a, size_t count) const;

  // A secret mask: whether a is a unit.
  Word is_unit(const Word* a) const;

  // The same, given what a formula made of a that is right for units alone.
  Word is_inverse(const Word* a, const Word* candidate) const;

  // The order of 2 modulo the odd part of r: the period of repeated squaring.
  size_t order() const { return order_; }

  size_t most_squarings() const { return most_squarings_; }  // see ksquare.h

  // The method that `invert` runs.
  const InverseMethod& fastest_inverse() const;

  double mul_cost() const;

 private:
  size_t r_, order_, most_squarings_;
  Backend backend_;
  size_t mul_method_, ksquare_method_;
  Product product_;
  struct Choice;
  std::shared_ptr<Choice> inverse_choice_;
};

}  // namespace gf2ring
