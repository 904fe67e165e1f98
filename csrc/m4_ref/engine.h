// The engine under BIKE's scheme code: mdpc/decoder.h and schemes/bike/scheme.h say what its
// members do. On the host, Base declares them virtual.
#pragma once

#include "base/ct.h"
#include "m4_ref/counters.h"
#include "m4_ref/multiplier.h"

namespace gf2ring::m4_ref {

struct NoBase {};

template <class Base = NoBase>
class Engine final : public Base {
 public:
  // mul() and inverse() touch only the first Multiplier::memory_words(r) of these.
  static constexpr size_t memory_words(size_t r, size_t d) {
    return shared_words(r, d) + 2 * Multiplier::spectrum_words(r);
  }

  // For r <= Multiplier::kMaxR and keys of weight d. inverse() needs an odd prime r.
  Engine(size_t r, size_t d, Word32* memory)
      : r_(r),
        shared_words_(shared_words(r, d)),
        memory_(memory),
        multiplier_(r, memory),
        rotator_(r, memory),
        counters_(r, d, memory + Rotator::memory_words(r)) {}

  size_t words() { return words_for(r_); }
  void mul(Word* out, const Word* a, const Word* b) { multiplier_.multiply(out, a, b); }

  void mul_many(Word* out, size_t count, const Word* a, size_t a_step, const Word* b,
                size_t b_step) {
    for (size_t i = 0; i < count; ++i) mul(out + i * words(), a + i * a_step, b + i * b_step);
  }

  void inverse(Word* out, const Word* a, size_t count) {
    for (size_t i = 0; i < count; ++i) multiplier_.invert(out + i * words(), a + i * words());
  }

  void load_key(const Word* const h[2], const uint32_t* const support[2]) {
    for (int block = 0; block < 2; ++block) {
      multiplier_.transform(key_spectrum(block), h[block]);
      support_[block] = support[block];
    }
  }

  void enter(Word*) {}
  void leave(Word*) {}

  void add_syndrome(Word* s, const Word* e0, const Word* e1) {
    multiplier_.add_products(s, e0, key_spectrum(0), e1, key_spectrum(1));
  }

  void load_syndrome(const Word* s) { rotator_.load(s); }
  void count(int block) { counters_.count(rotator_, support_[block]); }
  void at_least(Word* out, uint32_t threshold) { counters_.at_least(out, threshold); }

  uint32_t weight(const Word* x) {
    uint32_t sum = 0;
    for (size_t i = 0; i < words(); ++i) sum += static_cast<uint32_t>(ct::popcount(x[i]));
    return sum;
  }

 private:
  // A step is done with its counters before it multiplies, so the two take turns in one memory.
  static constexpr size_t shared_words(size_t r, size_t d) {
    return larger(Multiplier::memory_words(r),
                  Rotator::memory_words(r) + Counters::memory_words(r, d));
  }

  Word32* key_spectrum(int block) const {
    return memory_ + shared_words_ + block * Multiplier::spectrum_words(r_);
  }

  size_t r_, shared_words_;
  Word32* memory_;
  Multiplier multiplier_;
  Rotator rotator_;
  Counters counters_;
  const uint32_t* support_[2] = {};
};

}  // namespace gf2ring::m4_ref
