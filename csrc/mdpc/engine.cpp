#include "mdpc/engine.h"

#include <algorithm>
#include <new>

#include "kernels/counters/counters.h"
#include "kernels/rotation/rotation.h"
#include "kernels/rotation/walk.h"
#include "m4_ref/engine.h"

namespace gf2ring::mdpc {
namespace {

// Keeps the counters as bit planes, and leaves dense arithmetic to the ring.
class PlaneEngine : public Engine {
 public:
  size_t words() final { return words_; }
  void mul(Word* out, const Word* a, const Word* b) final { ring_.mul(out, a, b); }

  void mul_many(Word* out, size_t count, const Word* a, size_t a_step, const Word* b,
                size_t b_step) final {
    ring_.mul_many(
        out, count, [=](size_t i) { return a + i * a_step; },
        [=](size_t i) { return b + i * b_step; }, 1, &tape_);
  }

  void inverse(Word* out, const Word* a, size_t count) final {
    if (count == 1) {
      ring_.invert(out, a);
    } else {
      ring_.invert_many(out, a, count);
    }
  }

  void load_syndrome(const Word* s) final { syndrome_ = s; }
  uint32_t weight(const Word* x) final {
    return static_cast<uint32_t>(counter_kernels_for(ring_.backend()).weight(x, words_));
  }

  void at_least(Word* out, uint32_t threshold) final {
    counters_.at_least(out, planes_, bit_length(d_), words_, threshold);
    for (size_t i = 0; i < kMaxVecWords; ++i) out[words_ - kMaxVecWords + i] &= top_mask_[i];
  }

 protected:
  PlaneEngine(Scratch& scratch, const Ring& ring, size_t d, size_t plane_count, size_t shared)
      : ring_(ring),
        counters_(counter_kernels_for(ring.backend())),
        d_(d),
        words_(padded_words(ring.r())),
        product_(scratch.words(words_)),
        planes_(scratch.words(plane_count * words_)),
        top_mask_(scratch.zeroed_words(kMaxVecWords)),
        tape_(ring.new_tape(scratch, shared)) {
    for (Product::Tape& tape : key_tapes_)
      tape = d > 0 ? ring.new_single_tape(scratch) : Product::Tape{};
    const size_t last = (ring.words() - 1) % kMaxVecWords;
    std::fill_n(top_mask_, last, ~Word{0});
    top_mask_[last] = top_word_mask(ring.r());
  }
  ~PlaneEngine() = default;

  void keep_key(const Word* const h[2]) {
    std::copy_n(h, 2, h_);
    for (Product::Tape& tape : key_tapes_) tape.recorded = false;
  }

  // sum += e times a block of the key, in the natural order of bits.
  void add_product(Word* sum, const Word* e, int block) {
    ring_.mul(product_, e, h_[block], key_tapes_[block]);
    add(sum, product_, ring_.words());
  }

  static void add(Word* sum, const Word* x, size_t words) {
    for (size_t i = 0; i < words; ++i) sum[i] ^= x[i];
  }

  const Ring& ring_;
  const CounterKernels& counters_;
  size_t d_;
  size_t words_;
  Word* product_;
  Word* planes_;
  Word* top_mask_;  // the coefficients below r, in the last kMaxVecWords words
  Product::Tape tape_, key_tapes_[2];
  const Word* h_[2] = {};
  const Word* syndrome_ = nullptr;
};

// Counts with the barrel shifter, and updates the syndrome by dense products.
class BarrelEngine final : public PlaneEngine {
 public:
  BarrelEngine(Scratch& scratch, const Ring& ring, size_t d, size_t shared)
      : PlaneEngine(scratch, ring, d, bit_length(d), shared) {}

  void load_key(const Word* const h[2], const uint32_t* const support[2]) override {
    keep_key(h);
    std::copy_n(support, 2, support_);
  }

  void enter(Word*) override {}
  void leave(Word*) override {}

  void add_syndrome(Word* s, const Word* e0, const Word* e1) override {
    add_product(s, e0, 0);
    if (e1) add_product(s, e1, 1);
  }

  void count(int block) override {
    rotation_kernels_for(ring_.backend()).count(planes_, syndrome_, ring_.r(), support_[block], d_);
  }

 private:
  const uint32_t* support_[2] = {};
};

// Walks down the key's support to count. Walks up it to update the syndrome, unless dense products
// are faster.
class WalkEngine final : public PlaneEngine {
 public:
  WalkEngine(Scratch& scratch, const Ring& ring, const walk::Shape& shape,
             const walk::Kernels& kernels, size_t shared)
      : PlaneEngine(scratch, ring, shape.weight, walk::kPlanes, shared),
        shape_(shape),
        kernels_(kernels),
        walks_up_(walk::add_cost(kernels, shape) < ring.mul_cost()) {
    kernels.interleave(top_mask_, kMaxVecWords);
    for (int block = 0; block < 2; ++block) {
      down_[block] = walk::new_route(scratch, shape);
      up_[block] = walk::new_route(scratch, shape);
    }
  }

  void load_key(const Word* const h[2], const uint32_t* const support[2]) override {
    keep_key(h);
    for (int block = 0; block < 2; ++block) {
      kernels_.route(shape_, down_[block], up_[block], support[block]);
    }
  }

  void enter(Word* x) override { kernels_.interleave(x, words_); }
  void leave(Word* x) override { kernels_.deinterleave(x, words_); }

  void add_syndrome(Word* s, const Word* e0, const Word* e1) override {
    if (!walks_up_) return add_products(s, e0, e1);
    kernels_.add(shape_, s, e0, up_[0]);
    if (e1) kernels_.add(shape_, s, e1, up_[1]);
  }

  void count(int block) override { kernels_.count(shape_, planes_, syndrome_, down_[block]); }

 private:
  void add_products(Word* s, const Word* e0, const Word* e1) {
    Scratch scratch;
    Word *const sum = scratch.zeroed_words(words_), *const natural = scratch.words(words_);
    for (int block = 0; block < (e1 ? 2 : 1); ++block) {
      std::copy_n(block == 0 ? e0 : e1, words_, natural);
      leave(natural);
      add_product(sum, natural, block);
    }
    enter(sum);
    add(s, sum, words_);
  }

  walk::Shape shape_;
  const walk::Kernels& kernels_;
  bool walks_up_;
  walk::Move* down_[2];
  walk::Move* up_[2];
};

template <class Kind, class... Arguments>
Engine& place(Scratch& scratch, const Arguments&... arguments) {
  return *new (scratch.bytes(sizeof(Kind))) Kind(scratch, arguments...);
}

}  // namespace

Engine& make_engine(Scratch& scratch, const Ring& ring, size_t d, size_t shared) {
  if (ring.backend() == Backend::m4_ref && ring.r() <= m4_ref::Multiplier::kMaxR) {
    using M4 = m4_ref::Engine<Engine>;
    void* const memory = scratch.bytes(M4::memory_words(ring.r(), d) * sizeof(m4_ref::Word32));
    return *new (scratch.bytes(sizeof(M4))) M4(ring.r(), d, static_cast<m4_ref::Word32*>(memory));
  }
  const walk::Kernels& walker = walk_kernels_for(ring.backend());
  if (walk::pays(walker, ring.r(), d)) {
    return place<WalkEngine>(scratch, ring, walk::shape_of(walker, ring.r(), d), walker, shared);
  }
  return place<BarrelEngine>(scratch, ring, d, shared);
}

}  // namespace gf2ring::mdpc
