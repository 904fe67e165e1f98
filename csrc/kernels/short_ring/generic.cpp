// Elements are sliced by words: vector i holds word i of kVecWords elements.
#include "base/contract.h"
#include "base/ct.h"
#include "base/interrupt.h"
#include "kernels/common/bit_lengths.h"
#include "kernels/common/bit_moves.h"
#include "kernels/short_ring/short_ring.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kMaxWords = larger(2, kVecWords);

// The layout of elements of kWords words, which stay in registers, or with 0 of any length.
template <size_t kWords>
struct Sliced {
  static constexpr size_t kRoom = kWords ? kWords : kMaxWords;
  size_t r;

  GF2RING_INLINE size_t words() const { return kWords ? kWords : words_for(r); }
  GF2RING_INLINE unsigned unused_bits() const { return (0 - r) % kWordBits; }

  // Slices elements first to first + kVecWords - 1 of the `count` in a. Those past the end are
  // zero.
  GF2RING_INLINE void read(Vec* x, const Word* a, size_t first, size_t count) const {
    const size_t n = words();
    GF2RING_UNROLL
    for (size_t j = 0; j < kRoom; ++j) {
      if constexpr (kWords == 0) {
        x[j] = first + j < count ? load_partial(a + (first + j) * n, n) : zero();
      } else {
        const size_t at = first * n + j * kVecWords;
        x[j] = first + kVecWords <= count ? load(a + at) : load_within(a, at, count * n);
      }
    }
    if constexpr (kWords == 0) transpose_words(x);
    if constexpr (kWords == 2) unzip(x[0], x[1]);
  }

  // The reverse, which overwrites x.
  GF2RING_INLINE void write(Word* out, size_t first, size_t count, Vec* x) const {
    const size_t n = words();
    if constexpr (kWords == 0) transpose_words(x);
    if constexpr (kWords == 2) zip(x[0], x[1]);
    GF2RING_UNROLL
    for (size_t j = 0; j < kRoom; ++j) {
      if constexpr (kWords == 0) {
        if (first + j < count) store_partial(out + (first + j) * n, x[j], n);
      } else if (first + kVecWords <= count) {
        store(out + first * n + j * kVecWords, x[j]);
      } else {
        store_within(out, first * n + j * kVecWords, count * n, x[j]);
      }
    }
  }

  // y = p mod x^r - 1, where p has twice the words, and a degree below 2r.
  GF2RING_INLINE void fold(Vec* y, const Vec* p) const {
    const size_t n = words();
    for (size_t i = 0; i < n; ++i) y[i] = p[i] ^ funnel_shl(p[n - 1 + i], p[n + i], unused_bits());
    y[n - 1] = y[n - 1] & broadcast(top_word_mask(r));
  }

  // y = the sum of term(i, j) x^(64 (i + j)) mod x^r - 1, over all pairs of words.
  template <class Term>
  GF2RING_INLINE void sum_products(Vec* y, Term term) const {
    const size_t n = words();
    Vec p[2 * kRoom], carry = zero();
    for (size_t d = 0; d + 1 < 2 * n; ++d) {
      Wide sum{zero(), zero()};
      for (size_t i = d < n ? 0 : d + 1 - n; i <= d && i < n; ++i) sum = sum ^ term(i, d - i);
      p[d] = low(sum) ^ carry;
      carry = high(sum);
    }
    p[2 * n - 1] = carry;
    fold(y, p);
  }

  // Replaces each vector of elements x by what step(x, first) leaves in it.
  template <class Step>
  GF2RING_INLINE void map(Word* out, const Word* a, size_t count, Step step) const {
    for (size_t first = 0; first < count; first += kVecWords) {
      Vec x[kRoom];
      read(x, a, first, count);
      step(x, first);
      write(out, first, count, x);
    }
  }

  // Writes a word for each element, from the vectors that of(x) returns.
  template <class Of>
  GF2RING_INLINE void measure(Word* out, const Word* a, size_t count, Of of) const {
    fill_words(out, count, [&](size_t first) GF2RING_INLINE_LAMBDA {
      Vec x[kRoom];
      read(x, a, first, count);
      return of(x);
    });
  }
};

template <class Run>
GF2RING_INLINE void with_layout(size_t r, Run run) {
  if (r <= kWordBits) return run(Sliced<1>{r});
  if (r <= 2 * kWordBits) return run(Sliced<2>{r});
  if constexpr (kMaxWords > 2) run(Sliced<0>{r});
}

// The masks of the lanes that hold 0, and not 1. Clang would branch on a single lane's.
GF2RING_INLINE Vec masks_of_zeros(Vec bits) {
  const Vec masks = add_words(bits, broadcast(~Word{0}));
  return kVecWords == 1 ? broadcast(ct::barrier(sum_of_words(masks))) : masks;
}

// How many vectors of elements the registers hold at once, for loops whose every step waits for the
// one before.
constexpr size_t group_for(size_t words) { return words > 2 ? 1 : kVecWords == 8 ? 4 : 2; }

// Moves n words up by one bit. The highest bit of `below` comes in.
GF2RING_INLINE void shift_in(Vec* x, size_t n, Vec below) {
  for (size_t i = 0; i < n; ++i) {
    const Vec word = x[i];
    x[i] = funnel_shl(below, word, 1);
    below = word;
  }
}

void mul(Word* out, const Word* a, const Word* b, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    layout.map(out, a, count, [=](Vec* x, size_t first) GF2RING_INLINE_LAMBDA {
      Vec y[decltype(layout)::kRoom];
      layout.read(y, b, first, count);
      layout.sum_products(x, [&](size_t i, size_t j) { return wide_mul(x[i], y[j]); });
    });
  });
}

void square(Word* out, const Word* a, size_t count, size_t r, size_t k) {
  with_layout(r, [=](auto layout) {
    layout.map(out, a, count, [=](Vec* x, size_t) GF2RING_INLINE_LAMBDA {
      for (size_t done = 0; done < k; ++done) {
        Vec p[2 * decltype(layout)::kRoom];
        for (size_t i = 0; i < layout.words(); ++i) {
          const Wide spread = wide_square(x[i]);
          p[2 * i] = low(spread);
          p[2 * i + 1] = high(spread);
        }
        layout.fold(x, p);
      }
    });
  });
}

void shift(Word* out, const Word* a, size_t count, size_t r, size_t k) {
  with_layout(r, [=](auto layout) {
    const size_t n = layout.words(), whole = n == 1 ? 0 : k / kWordBits;
    const unsigned bits = k % kWordBits;
    Vec p[2 * decltype(layout)::kRoom] = {};
    layout.map(out, a, count, [&](Vec* x, size_t) GF2RING_INLINE_LAMBDA {
      for (size_t i = 0; i <= n; ++i) {
        p[whole + i] = funnel_shl(i ? x[i - 1] : zero(), i < n ? x[i] : zero(), bits);
      }
      layout.fold(x, p);
    });
  });
}

// Reversing the r bits gives x^(r - 1) a(1/x), which is then multiplied by x.
void conjugate(Word* out, const Word* a, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    const size_t n = layout.words();
    layout.map(out, a, count, [=](Vec* x, size_t) GF2RING_INLINE_LAMBDA {
      Vec reversed[decltype(layout)::kRoom + 1], below = shl(x[0], kWordBits - 1);
      for (size_t i = 0; i < n; ++i) reversed[i] = flip_bits<kWordBits - 1>(x[n - 1 - i]);
      reversed[n] = zero();
      for (size_t i = 0; i < n; ++i) {
        const Vec word = funnel_shr(reversed[i], reversed[i + 1], layout.unused_bits());
        x[i] = funnel_shl(below, word, 1);
        below = word;
      }
      x[n - 1] = x[n - 1] & broadcast(top_word_mask(r));
    });
  });
}

// One bit at a time, on enough vectors that no sum waits for the one before.
void substitute(Word* out, const Word* a, size_t count, size_t r, size_t k) {
  constexpr size_t kGroup = 8;
  with_layout(r, [=](auto layout) {
    for (size_t first = 0; first < count; first += kGroup * kVecWords) {
      const size_t vectors = smaller(kGroup, ceil_div(count - first, kVecWords));
      Vec x[kGroup][decltype(layout)::kRoom] = {}, y[kGroup][decltype(layout)::kRoom] = {};
      for (size_t v = 0; v < vectors; ++v) layout.read(x[v], a, first + v * kVecWords, count);
      for (size_t from = 0, to = 0; from < r; ++from, to += to + k < r ? k : k - r) {
        const Vec bit = broadcast(Word{1} << to % kWordBits);
        GF2RING_UNROLL
        for (size_t v = 0; v < kGroup; ++v) {
          const Vec word = x[v][from / kWordBits];
          Vec& sum = y[v][to / kWordBits];
          sum = xor_and(sum, funnel_shl(word, word, (to - from) % kWordBits), bit);
        }
      }
      for (size_t v = 0; v < vectors; ++v) layout.write(out, first + v * kVecWords, count, y[v]);
    }
  });
}

// The divsteps of kernels/divsteps, one by one. f always has a constant term, so only (f - 1) / x
// is kept, which fits in r bits. `lead` is -delta.
template <size_t kRoom>
struct Divsteps {
  Vec f[kRoom], g[kRoom], lead;

  // For f and g as they were read.
  GF2RING_INLINE void start(size_t n, size_t r) {
    const Vec is_modulus = andnot(f[0], broadcast(1));
    for (size_t i = 0; i < n; ++i) f[i] = funnel_shr(f[i], i + 1 < n ? f[i + 1] : zero(), 1);
    f[n - 1] ^= shl(is_modulus, (r - 1) % kWordBits);
    lead = broadcast(~Word{0});
  }

  // The masks of the lanes where f is not added to g, and where g does not replace f.
  struct Choice {
    Vec even, keep;
  };

  GF2RING_INLINE Choice step(size_t n) {
    const Vec ones = broadcast(~Word{0});
    const Vec even = masks_of_zeros(g[0] & broadcast(1));
    const Vec keep = even | masks_of_zeros(shr(lead, kWordBits - 1));
    lead = add_words(xor3(lead, keep, ones), keep);
    for (size_t i = 0; i < n; ++i) {
      const Vec half = funnel_shr(g[i], i + 1 < n ? g[i + 1] : zero(), 1);
      g[i] = half ^ andnot(even, f[i]);
      f[i] = select(keep, f[i], half);
    }
    return {even, keep};
  }

  // Makes f an element again.
  GF2RING_INLINE void finish(size_t n, size_t r) {
    const Vec constant = andnot(shr(f[n - 1], (r - 1) % kWordBits), broadcast(1));
    shift_in(f, n, shl(constant, kWordBits - 1));
    f[n - 1] = f[n - 1] & broadcast(top_word_mask(r));
  }
};

void gcd(Word* out, const Word* f, const Word* g, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    constexpr size_t kRoom = decltype(layout)::kRoom, kGroup = group_for(kRoom);
    const size_t n = layout.words();
    for (size_t first = 0; first < count; first += kGroup * kVecWords) {
      Divsteps<kRoom> states[kGroup];
      GF2RING_UNROLL
      for (size_t v = 0; v < kGroup; ++v) {
        layout.read(states[v].f, f, first + v * kVecWords, count);
        layout.read(states[v].g, g, first + v * kVecWords, count);
        states[v].start(n, r);
      }
      for (size_t done = 0; done < 2 * r; ++done) {
        GF2RING_UNROLL
        for (size_t v = 0; v < kGroup; ++v) states[v].step(n);
      }
      GF2RING_UNROLL
      for (size_t v = 0; v < kGroup; ++v) {
        states[v].finish(n, r);
        layout.write(out, first + v * kVecWords, count, states[v].f);
      }
    }
  });
}

// After k steps, x^k f and x^k g are combinations of the two operands, whose factors are kept in
// the ring. In the end k is 2r, and x^k is 1.
template <size_t n>
void bezout_in(Word* f, Word* u, Word* v, const Word* g, size_t count, size_t r) {
  const Sliced<n> layout{r};
  for (size_t first = 0; first < count; first += kVecWords) {
    Divsteps<n> state;
    layout.read(state.f, f, first, count);
    layout.read(state.g, g, first, count);
    state.start(n, r);
    Vec in_f[2][n] = {}, in_g[2][n] = {};
    in_f[0][0] = in_g[1][0] = broadcast(1);
    for (size_t done = 0; done < 2 * r; ++done) {
      const auto choice = state.step(n);
      GF2RING_UNROLL
      for (size_t k = 0; k < 2; ++k) {
        for (size_t i = 0; i < n; ++i) {
          const Vec kept = select(choice.keep, in_f[k][i], in_g[k][i]);
          in_g[k][i] ^= andnot(choice.even, in_f[k][i]);
          in_f[k][i] = kept;
        }
        shift_in(in_f[k], n, shl(in_f[k][n - 1], layout.unused_bits()));
      }
    }
    state.finish(n, r);
    for (Vec* factor : in_f) factor[n - 1] = factor[n - 1] & broadcast(top_word_mask(r));
    layout.write(f, first, count, state.f);
    layout.write(u, first, count, in_f[0]);
    layout.write(v, first, count, in_f[1]);
  }
}

void bezout(Word* f, Word* u, Word* v, const Word* g, size_t count, size_t r) {
  GF2RING_REQUIRE(r <= kMaxBezoutR);
  (r <= kWordBits ? bezout_in<1> : bezout_in<2>)(f, u, v, g, count, r);
}

// Long division. The dividend moves up into the remainder bit by bit, and the quotient follows it.
void divide(Word* quotient, Word* remainder, const Word* a, const Word* b, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    // Longer elements wait in memory, and a step there waits for the stores of the one before.
    constexpr size_t kRoom = decltype(layout)::kRoom, kGroup = kRoom > 2 ? 4 : group_for(kRoom);
    const size_t n = layout.words();
    const Vec one = broadcast(1);
    for (size_t first = 0; first < count; first += kGroup * kVecWords) {
      struct {
        Vec moving[kRoom], rest[kRoom], divisor[kRoom], top[kRoom], no_divisor;
      } states[kGroup] = {};
      GF2RING_UNROLL
      for (size_t v = 0; v < kGroup; ++v) {
        auto& s = states[v];
        if (a) layout.read(s.moving, a, first + v * kVecWords, count);
        if (!a) s.rest[0] = one;
        layout.read(s.divisor, b, first + v * kVecWords, count);
        s.no_divisor = broadcast(~Word{0});
        for (size_t i = n; i-- > 0;) {
          const Vec filled = fill_downward(s.divisor[i]);
          s.top[i] = (filled ^ shr(filled, 1)) & s.no_divisor;
          s.no_divisor = s.no_divisor & equal_words(filled, zero());
        }
      }
      for (size_t done = 0; done < r; ++done) {
        GF2RING_UNROLL
        for (size_t v = 0; v < kGroup; ++v) {
          if (kRoom > 2 && first + v * kVecWords >= count) continue;
          auto& s = states[v];
          shift_in(s.rest, n, shl(s.moving[n - 1], layout.unused_bits()));
          Vec reached = zero();
          for (size_t i = 0; i < n; ++i) reached = xor_and(reached, s.rest[i], s.top[i]);
          const Vec skip = equal_words(reached, zero());
          for (size_t i = 0; i < n; ++i) s.rest[i] ^= andnot(skip, s.divisor[i]);
          shift_in(s.moving, n, skip ^ broadcast(~Word{0}));
        }
      }
      GF2RING_UNROLL
      for (size_t v = 0; v < kGroup; ++v) {
        auto& s = states[v];
        s.moving[0] = s.moving[0] | (s.no_divisor & one);
        s.moving[n - 1] = s.moving[n - 1] & broadcast(top_word_mask(r));
        layout.write(quotient, first + v * kVecWords, count, s.moving);
        if (a) layout.write(remainder, first + v * kVecWords, count, s.rest);
      }
    }
  });
}

// Sum j counts the ones that b shares with a x^j. Eight sums fill a word.
void correlate(uint8_t* out, const Word* a, const Word* b, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    constexpr size_t kRoom = decltype(layout)::kRoom;
    const size_t n = layout.words();
    for (size_t first = 0; first < count; first += kVecWords) {
      Vec x[kRoom], y[kRoom], rows[kVecWords][8 * kRoom / kVecWords];
      layout.read(x, a, first, count);
      layout.read(y, b, first, count);
      for (size_t block = 0; block * kVecWords * 8 < r; ++block) {
        Vec sums[kVecWords] = {};
        for (size_t j = 0; j < smaller(8 * kVecWords, r - block * kVecWords * 8); ++j) {
          Vec sum = zero();
          for (size_t i = 0; i < n; ++i) sum = add_words(sum, popcount_words(x[i] & y[i]));
          sums[j / 8] ^= shl(sum & broadcast(255), j % 8 * 8);
          shift_in(x, n, shl(x[n - 1], layout.unused_bits()));
        }
        transpose_words(sums);
        for (size_t lane = 0; lane < kVecWords; ++lane) rows[lane][block] = sums[lane];
      }
      for (size_t lane = 0; lane < smaller(kVecWords, count - first); ++lane) {
        memcpy(out + (first + lane) * r, rows[lane], r);
      }
    }
  });
}

void weight(Word* out, const Word* a, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    layout.measure(out, a, count, [=](const Vec* x) GF2RING_INLINE_LAMBDA {
      Vec sum = zero();
      for (size_t i = 0; i < layout.words(); ++i) sum = add_words(sum, popcount_words(x[i]));
      return sum;
    });
  });
}

void degree(Word* out, const Word* a, size_t count, size_t r) {
  with_layout(r, [=](auto layout) {
    layout.measure(out, a, count, [=](const Vec* x) GF2RING_INLINE_LAMBDA {
      TopWords top{x[0]};
      for (size_t i = 1; i < layout.words(); ++i) top.meet(x[i], broadcast(i * kWordBits));
      return add_words(top.lengths(), broadcast(~Word{0}));
    });
  });
}

// The lanes are neighbouring columns. Each sum is reduced once.
void matmul(Word* out, const Word* a, const Word* b, size_t rows, size_t inner, size_t columns,
            size_t r) {
  with_layout(r, [=](auto layout) {
    const size_t n = layout.words();
    Scratch scratch;
    Vec* const strip = vectors(scratch, inner * n + decltype(layout)::kRoom);
    for (size_t first = 0; first < columns; first += kVecWords) {
      for (size_t k = 0; k < inner; ++k)
        layout.read(strip + k * n, b + k * columns * n, first, columns);
      for (size_t row = 0; row < rows; ++row) {
        const Word* const left = a + row * inner * n;
        Vec y[decltype(layout)::kRoom] = {};
        layout.sum_products(y, [=](size_t i, size_t j) GF2RING_INLINE_LAMBDA {
          Wide sum{zero(), zero()};
          for (size_t at = 0; at < inner * n; at += n) {
            sum = sum ^ wide_mul(broadcast(left[at + i]), strip[at + j]);
          }
          return sum;
        });
        layout.write(out + row * columns * n, first, columns, y);
      }
      if (rows * inner > 1024) poll_interrupt();
    }
  });
}

}  // namespace

const ShortRingKernels short_ring_kernels = {kMaxWords,  mul,    square, shift,  conjugate,
                                             substitute, gcd,    bezout, divide, correlate,
                                             weight,     degree, matmul};

}  // namespace gf2ring::GF2RING_ISA
