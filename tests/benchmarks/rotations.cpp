// Three ways to sum secret rotations: the barrel shifter, CCK's matrix transposition (section 3),
// and the walk. Transposition lives only here. Compiled once for each backend.
#include <cstring>

#include "kernels/rotation/barrel.h"
#include "kernels/rotation/walk.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kRows = 64;

// Three of the six rounds that transpose each lane's 64 x 64 bits, on eight rows in registers.
template <unsigned kNearest>
GF2RING_INLINE void exchange_blocks(Vec* rows) {
  Vec x[8];
  GF2RING_UNROLL
  for (unsigned i = 0; i < 8; ++i) x[i] = rows[i * kNearest];
  GF2RING_UNROLL
  for (unsigned round = 0; round < 3; ++round) {
    const unsigned apart = 1u << round, bits = kNearest << round;
    const Vec low_blocks = broadcast(~Word{0} / ((Word{1} << bits) + 1));
    GF2RING_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
      if (i & apart) continue;
      const Vec moved = (shr(x[i], bits) ^ x[i + apart]) & low_blocks;
      x[i + apart] ^= moved;
      x[i] ^= shl(moved, bits);
    }
  }
  GF2RING_UNROLL
  for (unsigned i = 0; i < 8; ++i) rows[i * kNearest] = x[i];
}

void transpose(Vec* rows, size_t blocks) {
  for (; blocks > 0; --blocks, rows += kRows) {
    for (size_t i = 0; i < 8; ++i) exchange_blocks<8>(rows + i);
    for (size_t i = 0; i < 8; ++i) exchange_blocks<1>(rows + 8 * i);
  }
}

// The doubled element is a matrix with a vector in each row, kept transposed. A move by whole
// vectors is then a shift of each word, and a transposition back. The rest is as in Barrel.
class Transposer {
 public:
  Transposer(Scratch& scratch, const Word* a, size_t r)
      : words_(padded_words(r)),
        blocks_(ceil_div(words_ / kVecWords + 1, kRows)),
        columns_(reinterpret_cast<Vec*>(scratch.zeroed_words(2 * blocks_ * kRows * kVecWords))),
        window_(scratch.zeroed_words((blocks_ * kRows + 2) * kVecWords)) {
    memcpy(columns_, a, words_for(r) * sizeof(Word));
    double_up(as_words(columns_), r);
    transpose(columns_, 2 * blocks_);
  }

  template <class Take>
  void rotate(uint32_t amount, Take take) const {
    const Word rows = amount / kVecBits;
    Vec* const window = reinterpret_cast<Vec*>(window_);
    for (size_t block = 0; block < blocks_; ++block) {
      const Vec chosen = broadcast(ct::equal_mask<Word>(rows / kRows, block));
      const Vec* const from = columns_ + block * kRows;
      for (size_t i = 0, n = blocks_ * kRows; i < n; ++i) {
        const Vec shifted = funnel_shr(from[i], from[i + kRows], rows % kRows);
        window[i] = blocks_ == 1 ? shifted : xor_and(block ? window[i] : zero(), shifted, chosen);
      }
    }
    transpose(window, blocks_);
    shift_down(window_, window_, words_, bit_length(kVecWords - 1), amount, take);
  }

 private:
  size_t words_, blocks_;
  Vec* columns_;
  Word* window_;
};

template <class Rotator>
void rotations(Word* sum, const Word* a, size_t r, const uint32_t* amounts, size_t count) {
  Scratch scratch;
  const Rotator rotator(scratch, a, r);
  for (size_t k = 0; k < count; ++k) {
    rotator.rotate(amounts[k], [=](size_t i, Vec v) { store(sum + i, load(sum + i) ^ v); });
  }
}

// With all that it needs around it: the route, and the changes of layout.
void walk_down(Word* sum, const Word* a, size_t r, const uint32_t* amounts, size_t count) {
  Scratch scratch;
  const walk::Shape shape = walk::shape_of(walk_kernels, r, count);
  walk::Move* const down = walk::new_route(scratch, shape);
  walk::Move* const up = walk::new_route(scratch, shape);
  Word* const operand = scratch.zeroed_words(words_for(r));
  memcpy(operand, a, words_for(r) * sizeof(Word));
  walk_kernels.route(shape, down, up, amounts);
  walk_kernels.interleave(operand, padded_words(r));
  walk_kernels.add(shape, sum, operand, down);
  walk_kernels.deinterleave(sum, padded_words(r));
}

// `repeats` times: out = the sum of a x^-amount.
template <auto kernel>
void repeat(size_t repeats, Word* out, const Word* a, size_t r, const uint32_t* amounts,
            size_t count) {
  while (repeats-- > 0) {
    Scratch scratch;
    Word* const sum = scratch.zeroed_words(words_for(r));
    kernel(sum, a, r, amounts, count);
    fill_words(out, words_for(r), [=](size_t i) { return load(sum + i); });
    out[words_for(r) - 1] &= top_word_mask(r);
  }
}

}  // namespace

extern "C" {
auto* barrel = repeat<rotations<Barrel>>;
auto* transposition = repeat<rotations<Transposer>>;
auto* walking = repeat<walk_down>;
}

}  // namespace gf2ring::GF2RING_ISA
