#include "m4_ref/rotator.h"

#include "m4_ref/instructions.h"

namespace gf2ring::m4_ref {
namespace {

// One link of a chain: `held` are the words of this place, and `next` gets those of the next.
template <size_t Width>
GF2RING_INLINE void link(Word32* out, const Word32* held, Word32* next, const Word32* in,
                         Selector select) {
  for (size_t k = 0; k < Width; ++k) next[k] = in[k];
  for (size_t k = 0; k < Width; ++k) out[k] = select(held[k], next[k]);
}

// The first stage, which leaves its source intact: out[i] = in[i + (stride & mask)] for i < count.
GF2RING_NOINLINE void copy_stage(Word32* out, const Word32* in, size_t count, size_t stride,
                                 Word32 mask) {
  const Selector select(mask);
  for (const Word32 *far = in + stride, *end = out + count; out < end;
       out += 4, in += 4, far += 4) {
    Word32 near[4] = {in[0], in[1], in[2], in[3]}, next[4];
    link<4>(out, near, next, far, select);
  }
}

// The same in place. It walks along chains i, i + stride, ..., so that each word is loaded once.
template <size_t Width>
GF2RING_INLINE void chained_stage(Word32* words, size_t count, size_t stride, Word32 mask) {
  const Selector select(mask);
  const Word32* const end = words + count;
  for (Word32* start = words; start < words + stride; start += Width) {
    Word32 x[Width], y[Width];
    for (size_t k = 0; k < Width; ++k) x[k] = start[k];
    for (Word32* place = start;;) {
      link<Width>(place, x, y, place + stride, select);
      if ((place += stride) >= end) break;
      link<Width>(place, y, x, place + stride, select);
      if ((place += stride) >= end) break;
    }
  }
}

GF2RING_NOINLINE void wide_stage(Word32* words, size_t count, size_t stride, Word32 mask) {
  chained_stage<4>(words, count, stride, mask);
}

// The same for a stride within one group, where the chains interleave in a single pass.
template <size_t Stride>
GF2RING_NOINLINE void narrow_stage(Word32* words, size_t count, Word32 mask) {
  const Selector select(mask);
  Word32 x[Stride], y[Stride];
  for (size_t k = 0; k < Stride; ++k) x[k] = words[k];
  for (const Word32* end = words + count; words < end; words += Rotator::kGroup) {
    for (size_t i = 0; i < Rotator::kGroup; i += 2 * Stride) {
      link<Stride>(words + i, x, y, words + i + Stride, select);
      link<Stride>(words + i + Stride, y, x, words + i + 2 * Stride, select);
    }
  }
}

// Shift right by bits < 32. Multiplying by 2^(32 - bits) splits a word into the parts that go to
// two adjacent outputs, and UMAAL's second addend joins them.
GF2RING_NOINLINE void shift_stage(Word32* out, const Word32* in, size_t count, Word32 bits) {
  const Word32 factor_less_one = ~Word32{0} >> bits;
  Word32 carry = in[0] >> bits;
  for (const Word32* end = out + count; out < end; out += Rotator::kGroup, in += Rotator::kGroup) {
    for (size_t i = 0; i < Rotator::kGroup; i += 4) {
      Word32 x[4] = {in[i + 1], in[i + 2], in[i + 3], in[i + 4]};
      for (Word32& word : x) multiply_add_add(word, carry, word, factor_less_one);
      for (size_t k = 0; k < 4; ++k) out[i + k] = x[k];
    }
  }
}

}  // namespace

void Rotator::load(const Word* element) {
  const size_t n = words32_for(r_), bits = r_ % 32;
  memset(doubled_, 0, memory_words(r_) * sizeof(Word32));
  memcpy(buffer_, element, bytes_for(r_));
  memcpy(doubled_, buffer_, n * sizeof(Word32));
  Word32* const second = doubled_ + r_ / 32;
  for (size_t i = 0; i < n; ++i) {
    second[i] |= buffer_[i] << bits;
    second[i + 1] = buffer_[i] >> 1 >> (31 - bits);
  }
}

void Rotator::rotate(Word32* out, Word32 amount) const {
  // After the stage of stride s, later ones move at most s - 1 words, and the shift reads one more.
  const size_t n = output_words(r_);
  const auto mask = [amount](size_t stride) {
    return ct::bit_mask<Word32>(amount / 32 >> std::countr_zero(stride));
  };
  size_t stride = top_stride(r_);
  copy_stage(buffer_, doubled_, n + stride, stride, mask(stride));
  while ((stride /= 2) > 4) wide_stage(buffer_, n + stride, stride, mask(stride));
  if (stride == 4) narrow_stage<4>(buffer_, n + 4, mask(4));
  narrow_stage<2>(buffer_, n + 2, mask(2));
  narrow_stage<1>(buffer_, n + 1, mask(1));
  shift_stage(out, buffer_, n, amount % 32);
}

}  // namespace gf2ring::m4_ref
