// The leaves of a product's tree: short sliced products as straight-line code, by Karatsuba down to
// single words.
#pragma once

#include "base/contract.h"
#include "kernels/common/word_arrays.h"
#include "kernels/product/product.h"

namespace gf2ring::GF2RING_ISA {
namespace {

// Parts in registers.
template <size_t n>
struct Held {
  Part parts[n];
  GF2RING_INLINE Part operator[](size_t i) const { return parts[i]; }
  GF2RING_INLINE void set(size_t i, Part a) { parts[i] = a; }
};

// Parts in memory, one in each vector. Loading one again is cheaper than spilling it.
template <class W>
struct Stored {
  W* words;
  GF2RING_INLINE Part operator[](size_t i) const {
    Part a;
    memcpy(&a.v, words + i * kVecWords, sizeof a.v);
    return a;
  }
  GF2RING_INLINE void set(size_t i, Part a) const {
    memcpy(words + i * kVecWords, &a.v, sizeof a.v);
  }
  GF2RING_INLINE Stored operator+(size_t i) const { return {words + i * kVecWords}; }
};

// What the leaves do with each sum of b's words that they multiply by: see ProductJob.
struct Multiply {
  GF2RING_INLINE auto operator()(Part a, Part b) const { return wide_mul(a, b); }
};
struct Record {
  Word* next;
  GF2RING_INLINE auto operator()(Part a, Part b) {
    memcpy(next++, &b.v, sizeof(Word));
    return wide_mul(a, b);
  }
};
struct Replay {
  Word* next;
  GF2RING_INLINE auto operator()(Part a, Part b) {
    const Vec recorded = broadcast(*next++);
    memcpy(&b.v, &recorded.v, sizeof b.v);
    return wide_mul(a, b);
  }
};

// The sums of two halves' words, of which the upper half has l.
template <size_t k, size_t l, class In>
GF2RING_INLINE Held<k> sum_of_halves(const In& a) {
  Held<k> sum;
  GF2RING_UNROLL
  for (size_t i = 0; i < k; ++i) sum.set(i, i < l ? a[i] ^ a[k + i] : a[i]);
  return sum;
}

// Up to three words, as in karatsuba_parts: a product for each word and for each pair of words.
template <size_t n, class Times, class In>
GF2RING_INLINE Held<2 * n> multiply_few(Times& times, const In& a, const In& b, size_t first = 0) {
  const auto own = [&](size_t i)
                       GF2RING_INLINE_LAMBDA { return times(a[first + i], b[first + i]); };
  const auto pair = [&](size_t i, size_t j) GF2RING_INLINE_LAMBDA {
    return times(a[first + i] ^ a[first + j], b[first + i] ^ b[first + j]);
  };
  const auto d0 = own(0);
  if constexpr (n == 1) {
    return {{low(d0), high(d0)}};
  } else if constexpr (n == 2) {
    const auto d1 = own(1), p01 = pair(0, 1);
    const Part s0 = low(d0), s1 = high(d0) ^ low(d1), s2 = high(d1);
    return {{s0, xor3(low(p01), s0, s1), xor3(high(p01), s1, s2), s2}};
  } else {
    const auto d1 = own(1), d2 = own(2);
    const Part s0 = low(d0), s1 = high(d0) ^ low(d1), s2 = high(d1) ^ low(d2), s3 = high(d2);
    const auto p01 = pair(0, 1), p12 = pair(1, 2), p02 = pair(0, 2);
    const Part middle = s1 ^ s2;
    const Part c1 = xor3(low(p01), s0, s1), c4 = xor3(high(p12), s2, s3);
    const Part c2 = xor3(high(p01), low(p02), s0) ^ middle;
    const Part c3 = xor3(high(p02), low(p12), s3) ^ middle;
    return {{s0, c1, c2, c3, c4, s3}};
  }
}

// Up to six words. Each word of `out` is set once, and may be read afterwards.
template <size_t n, class Times, class Out, class In>
GF2RING_INLINE void multiply_in_registers(Times& times, Out&& out, const In& a, const In& b) {
  if constexpr (n <= 3) {
    const auto product = multiply_few<n>(times, a, b);
    GF2RING_UNROLL
    for (size_t i = 0; i < 2 * n; ++i) out.set(i, product[i]);
  } else {
    constexpr size_t k = (n + 1) / 2, l = n - k;
    const auto lower = multiply_few<k>(times, a, b);
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) out.set(i, lower[i]);
    const auto upper = multiply_few<l>(times, a, b, k);
    GF2RING_UNROLL
    for (size_t i = k; i < 2 * l; ++i) out.set(2 * k + i, upper[i]);
    Held<k> shared;
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) shared.set(i, lower[k + i] ^ upper[i]);
    const auto middle = multiply_few<k>(times, sum_of_halves<k, l>(a), sum_of_halves<k, l>(b));
    GF2RING_UNROLL
    for (size_t i = 0; i < k; ++i) {
      out.set(k + i, xor3(shared[i], out[i], middle[i]));
      out.set(2 * k + i, k + i < 2 * l ? xor3(shared[i], out[3 * k + i], middle[k + i])
                                       : shared[i] ^ middle[k + i]);
    }
  }
}

// An output that hands each word to use(i, word) as soon as it is known.
template <size_t n, class Use>
struct Forwarded : Held<n> {
  Use use;
  GF2RING_INLINE void set(size_t i, Part a) {
    Held<n>::set(i, a);
    use(i, a);
  }
};

// One more level of Karatsuba, with its loads and stores spread among the multiplications, which
// hide them. `shared` has room for half an operand.
template <size_t n, class Times>
GF2RING_INLINE void multiply_by_halves(Times& times, Stored<Word> out, Stored<const Word> a,
                                       Stored<const Word> b, Stored<Word> shared) {
  constexpr size_t k = (n + 1) / 2, l = n - k;
  const auto upper = [=](size_t i, Part h) GF2RING_INLINE_LAMBDA {
    i < k ? shared.set(i, h ^ out[k + i]) : out.set(2 * k + i, h);
  };
  const auto middle = [=](size_t i, Part m) GF2RING_INLINE_LAMBDA {
    out.set(k + i, i < k       ? xor3(m, shared[i], out[i])
                   : i < 2 * l ? xor3(m, shared[i - k], out[2 * k + i])
                               : m ^ shared[i - k]);
  };
  multiply_in_registers<k>(times, out, a, b);
  multiply_in_registers<l>(times, Forwarded<2 * l, decltype(upper)>{{}, upper}, a + k, b + k);
  multiply_in_registers<k>(times, Forwarded<2 * k, decltype(middle)>{{}, middle},
                           sum_of_halves<k, l>(a), sum_of_halves<k, l>(b));
}

// Returns `start` as one pass leaves it.
template <size_t n, class Times>
GF2RING_NOINLINE Times multiply_lanes(Times start, Word* out, const Word* a, const Word* b,
                                      Word* work) {
  Times times = start;
  for (size_t at = 0; at < kVecWords; at += sizeof(Part) / sizeof(Word)) {
    times = start;
    if constexpr (n <= kMaxInRegisters) {
      multiply_in_registers<n>(times, Stored<Word>{out + at}, Stored<const Word>{a + at}, {b + at});
    } else {
      multiply_by_halves<n>(times, {out + at}, {a + at}, {b + at}, {work + at});
    }
  }
  return times;
}

template <size_t n>
void leaf(const ProductNode&, Word* out, const Word* a, const Word* b, Word* work,
          ProductJob& job) {
  if constexpr (kVecWords > 1 && n >= kLeastTapedLeaf) {
    if (job.mode == ProductJob::kReplaying) {
      job.tape = multiply_lanes<n>(Replay{job.tape}, out, a, b, work).next;
      return;
    }
    if (job.mode == ProductJob::kRecording) {
      job.tape = multiply_lanes<n>(Record{job.tape}, out, a, b, work).next;
      return;
    }
  }
  GF2RING_REQUIRE(job.mode == ProductJob::kPlain);
  multiply_lanes<n>(Multiply{}, out, a, b, work);
}

}  // namespace
}  // namespace gf2ring::GF2RING_ISA
