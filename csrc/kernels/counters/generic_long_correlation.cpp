// Integer convolutions by a number-theoretic transform on 32-bit numbers, in plain loops that the
// compiler turns into vectors. No count reaches the prime, whose roots of order 2^23 cover every r.
//
// Node k of any depth holds a polynomial modulo x^m - root(k)^2. Its children 2k and 2k + 1 hold it
// modulo x^(m/2) - root(k) and x^(m/2) + root(k). The top levels work along the polynomial. Then
// the kLanes nodes of one depth are interleaved, so that even the last level fills whole vectors.
// The leaves have three or four terms, so a length is a power of two or three quarters of one.
#include "base/interrupt.h"
#include "kernels/common/word_arrays.h"
#include "kernels/counters/correlation.h"
#include "kernels/strings/strings.h"

namespace gf2ring::GF2RING_ISA {
namespace {

using Term = uint32_t;
constexpr Term kP = 119 << 23 | 1, kGenerator = 3, kMinusInverseOfP = kP - 2;  // modulo 2^32
constexpr size_t kLaneLevels = 5, kLanes = 1 << kLaneLevels, kMaxLevels = 23;

GF2RING_INLINE Term high(Term a, Term b) { return static_cast<Term>(uint64_t{a} * b >> 32); }

// From [0, 2m) to [0, m).
template <Term m>
GF2RING_INLINE Term below(Term x) {
  return x - m + (m & static_cast<Term>(static_cast<int32_t>(x - m) >> 31));
}

// Shoup's product by a public w < p, with quotient = floor(2^32 w / p). It is below 2p, for any x.
GF2RING_INLINE Term times(Term x, Term w, Term quotient) { return x * w - high(x, quotient) * kP; }

constexpr Term power(uint64_t base, size_t exponent) {
  uint64_t result = 1;
  for (; exponent; exponent /= 2, base = base * base % kP) {
    if (exponent % 2) result = result * base % kP;
  }
  return static_cast<Term>(result);
}

struct Factor {
  Term w, quotient;
};
constexpr Factor factor(uint64_t w) {
  w %= kP;
  return {static_cast<Term>(w), static_cast<Term>((w << 32) / kP)};
}

// root(k) is the product of of_bit[i] over the bits i of k.
struct Roots {
  Term of_bit[kMaxLevels - 1];

  constexpr explicit Roots(Term generator) : of_bit{} {
    for (size_t i = 0; i + 1 < kMaxLevels; ++i) of_bit[i] = power(generator, (kP - 1) >> (i + 2));
  }
  Term operator()(size_t k) const {
    uint64_t root = 1;
    for (size_t i = 0; k >> i; ++i) root = k >> i & 1 ? root * of_bit[i] % kP : root;
    return static_cast<Term>(root);
  }
};
constexpr Roots kRoots(kGenerator), kInverseRoots(power(kGenerator, kP - 2));

struct alignas(64) Factors {
  Term w[kLanes], quotient[kLanes];
};

// Terms are below 4p before and after.
GF2RING_INLINE void split(Term* __restrict x, Term* __restrict y, size_t half,
                          const Factors& __restrict roots) {
  for (size_t at = 0; at < half; at += kLanes) {
    for (size_t i = 0; i < kLanes; ++i) {
      const Term same = below<2 * kP>(x[at + i]),
                 turned = times(y[at + i], roots.w[i], roots.quotient[i]);
      x[at + i] = same + turned;
      y[at + i] = same - turned + 2 * kP;
    }
  }
}

// Twice the inverse of a split. Terms are below 2p before and after.
GF2RING_INLINE void join(Term* __restrict x, Term* __restrict y, size_t half,
                         const Factors& __restrict roots) {
  for (size_t at = 0; at < half; at += kLanes) {
    for (size_t i = 0; i < kLanes; ++i) {
      const Term sum = x[at + i] + y[at + i], difference = x[at + i] - y[at + i] + 2 * kP;
      x[at + i] = below<2 * kP>(sum);
      y[at + i] = times(difference, roots.w[i], roots.quotient[i]);
    }
  }
}

// The roots of the interleaved nodes, in the order in which a depth-first walk meets them. At depth
// d below the lanes, node i of lane l has root((l << d) + i). From i to i + 1, every lane's root
// changes by a factor that depends only on the trailing ones of i.
class Walk {
 public:
  Walk(const Roots& roots, const Roots& inverses, size_t depths) {
    for (size_t d = 0; d < depths; ++d) {
      uint64_t w[kLanes] = {1};
      for (size_t bit = 0; bit < kLaneLevels; ++bit) {
        for (size_t l = 0; l < size_t{1} << bit; ++l)
          w[(1 << bit) + l] = w[l] * roots.of_bit[d + bit] % kP;
      }
      for (size_t l = 0; l < kLanes; ++l) {
        const Factor root = factor(w[l]);
        at_[d].w[l] = root.w, at_[d].quotient[l] = root.quotient;
      }
    }
    uint64_t undo = 1;
    for (size_t i = 0; i < depths; undo = undo * inverses.of_bit[i++] % kP)
      steps_[i] = factor(undo * roots.of_bit[i]);
  }

  const Factors& at(size_t depth) const { return at_[depth]; }

  // 2^32 w = quotient p + (2^32 w mod p), so the remainder gives the quotient.
  GF2RING_INLINE void pass(size_t depth, size_t node) {
    constexpr Factor kScale = factor(uint64_t{1} << 32);
    size_t ones = 0;
    while (node >> ones & 1) ++ones;
    const Factor step = steps_[ones];
    Factors& roots = at_[depth];
    for (size_t i = 0; i < kLanes; ++i) {
      roots.w[i] = below<kP>(times(roots.w[i], step.w, step.quotient));
      roots.quotient[i] =
          below<kP>(times(roots.w[i], kScale.w, kScale.quotient)) * kMinusInverseOfP;
    }
  }

 private:
  Factors at_[kMaxLevels - kLaneLevels];
  Factor steps_[kMaxLevels - kLaneLevels];
};

// Montgomery's x y / 2^32, below 2p for a product below 4p^2.
GF2RING_INLINE Term reduced(uint64_t product) {
  const Term low = static_cast<Term>(product);
  return static_cast<Term>(product >> 32) - high(low * (0 - kMinusInverseOfP), kP) + kP;
}

// f = f g / 2^32 modulo x^m - root, and the same for the next m terms modulo x^m + root.
template <size_t m>
GF2RING_INLINE void multiply_leaves(Term* __restrict f, const Term* __restrict g,
                                    const Factors& __restrict roots) {
  for (size_t leaf = 0; leaf < 2; ++leaf, f += m * kLanes, g += m * kLanes) {
    for (size_t i = 0; i < kLanes; ++i) {
      Term x[m], y[2 * m];  // at most p. y[j] is the root times y[m + j]
      GF2RING_UNROLL
      for (size_t j = 0; j < m; ++j) {
        x[j] = below<kP>(below<2 * kP>(f[j * kLanes + i]));
        y[m + j] = below<kP>(below<2 * kP>(g[j * kLanes + i]));
        const Term turned = below<kP>(times(y[m + j], roots.w[i], roots.quotient[i]));
        y[j] = leaf ? kP - turned : turned;
      }
      GF2RING_UNROLL
      for (size_t k = 0; k < m; ++k) {
        uint64_t sum = 0;
        GF2RING_UNROLL
        for (size_t j = 0; j < m; ++j) sum += uint64_t{x[j]} * y[m + k - j];
        f[k * kLanes + i] = reduced(sum);
      }
    }
  }
}

// f = f g / 2^32 times the number of leaves in a lane, modulo the polynomials of these nodes.
// Destroys g.
void multiply(Term* __restrict f, Term* __restrict g, size_t terms, size_t depth, size_t node,
              Walk& down, Walk& up) {
  const size_t half = terms / 2;
  split(f, f + half, half, down.at(depth));
  split(g, g + half, half, down.at(depth));
  if (half == 3 * kLanes) {
    multiply_leaves<3>(f, g, down.at(depth));
  } else if (half == 4 * kLanes) {
    multiply_leaves<4>(f, g, down.at(depth));
  } else {
    multiply(f, g, half, depth + 1, 2 * node, down, up);
    multiply(f + half, g + half, half, depth + 1, 2 * node + 1, down, up);
  }
  join(f, f + half, half, up.at(depth));
  down.pass(depth, node);
  up.pass(depth, node);
  if (terms >> 17 == 1) poll_interrupt();
}

// The top levels mix only terms that lie a multiple of n / kLanes apart. A tile has kLanes rows,
// that far apart, of kLanes neighbouring terms, and its transpose is interleaved as wanted.
struct Top {
  Factors roots[kLanes / 2];

  explicit Top(const Roots& of) {
    for (size_t k = 0; k < kLanes / 2; ++k) {
      const Factor root = factor(of(k));
      for (size_t i = 0; i < kLanes; ++i)
        roots[k].w[i] = root.w, roots[k].quotient[i] = root.quotient;
    }
  }
};

GF2RING_INLINE void transpose(Term* __restrict out, const Term* __restrict tile) {
  // Pairs of terms are words. Transposing the even and the odd rows leaves 2 x 2 blocks to turn.
  const Vec lower = broadcast(0xffffffff);
  for (size_t row = 0; row < kLanes; row += 2 * kVecWords) {
    for (size_t column = 0; column < kLanes; column += 2 * kVecWords) {
      Vec even[kVecWords], odd[kVecWords];
      GF2RING_UNROLL
      for (size_t i = 0; i < kVecWords; ++i) {
        const Term* const at = tile + (row + 2 * i) * kLanes + column;
        const Vec a = load(at), b = load(at + kLanes);
        even[i] = select(lower, a, shl(b, 32));
        odd[i] = select(lower, shr(a, 32), b);
      }
      transpose_words(even);
      transpose_words(odd);
      GF2RING_UNROLL
      for (size_t i = 0; i < kVecWords; ++i) {
        store(out + (column + 2 * i) * kLanes + row, even[i]);
        store(out + (column + 2 * i + 1) * kLanes + row, odd[i]);
      }
    }
  }
}

// Runs the top levels on `length` coefficients, of which kLanes more can be read as zeros.
void descend(Term* f, const uint8_t* __restrict a, size_t length, size_t n, const Top& top) {
  Scratch scratch;
  Term* __restrict const tile = scratch.array<Term>(kLanes * kLanes);
  for (size_t first = 0; first < n / kLanes; first += kLanes) {
    for (size_t row = 0; row < kLanes; ++row) {
      const uint8_t* const from = a + smaller(row * (n / kLanes) + first, length);
      for (size_t i = 0; i < kLanes; ++i) tile[row * kLanes + i] = from[i];
    }
    for (size_t nodes = 1; nodes < kLanes; nodes *= 2) {
      const size_t half = kLanes * kLanes / nodes / 2;
      for (size_t k = 0; k < nodes; ++k)
        split(tile + 2 * k * half, tile + (2 * k + 1) * half, half, top.roots[k]);
    }
    transpose(f + first * kLanes, tile);
  }
}

constexpr size_t leaves_of(size_t n) { return n % 3 ? n / 4 : n / 3; }

// Undoes the top levels and every scaling, and leaves exact terms in their natural order.
void ascend(Term* __restrict out, const Term* f, size_t n, const Top& top) {
  const Factor scale = factor(uint64_t{power(leaves_of(n), kP - 2)} << 32);
  Scratch scratch;
  Term* __restrict const tile = scratch.array<Term>(kLanes * kLanes);
  for (size_t first = 0; first < n / kLanes; first += kLanes) {
    transpose(tile, f + first * kLanes);
    for (size_t nodes = kLanes / 2; nodes > 0; nodes /= 2) {
      const size_t half = kLanes * kLanes / nodes / 2;
      for (size_t k = 0; k < nodes; ++k)
        join(tile + 2 * k * half, tile + (2 * k + 1) * half, half, top.roots[k]);
    }
    for (size_t row = 0; row < kLanes; ++row) {
      Term* const to = out + row * (n / kLanes) + first;
      for (size_t i = 0; i < kLanes; ++i)
        to[i] = below<kP>(times(tile[row * kLanes + i], scale.w, scale.quotient));
    }
  }
}

// The length of the transform for operands of this length. It may fall short of their product by a
// sixth of itself.
constexpr size_t transform_length(size_t length) {
  size_t n = 2 * kLanes * kLanes;
  while (n + n / 6 < 2 * length) n += n % 3 ? n / 2 : n / 3;
  return n;
}

// c = a b, which takes 2 * length terms, and room for a transform.
void product(Term* c, const uint8_t* a, const uint8_t* b, size_t length) {
  const size_t n = transform_length(length), depths = bit_length(leaves_of(n) / kLanes) - 1;
  Scratch scratch;
  Term* const f = scratch.array<Term>(n);
  const Top top(kRoots);
  descend(f, a, length, n, top);
  descend(c, b, length, n, top);
  Walk down(kRoots, kInverseRoots, depths), up(kInverseRoots, kRoots, depths);
  multiply(f, c, n, 0, 0, down, up);
  ascend(c, f, n, Top(kInverseRoots));
  if (2 * length <= n) return;
  // The terms from x^n up have wrapped round. They depend on as many top coefficients alone.
  const size_t excess = 2 * length - n;
  product(f, a + length - excess, b + length - excess, excess);
  for (size_t i = 0; i < excess; ++i) c[i] -= c[n + i] = f[excess + i];
}

const uint8_t* coefficients(Scratch& scratch, const Word* a, size_t r) {
  uint8_t* const bytes = scratch.array<uint8_t>(words_for(r) * kWordBits + kLanes);
  string_kernels.unpack(bytes, a, words_for(r));
  memset(bytes + r, 0, kLanes);
  return bytes;
}

void convolve(int64_t* __restrict out, const Word* a, const Word* b, size_t r) {
  Scratch scratch;
  Term* const c = scratch.array<Term>(larger(2 * r, transform_length(r)));
  product(c, coefficients(scratch, a, r), coefficients(scratch, b, r), r);
  for (size_t j = 0; j < r; ++j) out[j] = c[j] + c[j + r];
}

double cost(size_t r) {
  const size_t n = transform_length(r);
  return 2000 + n * bit_length(n) * (0.1 + 0.8 / kVecWords) + (2 * r > n ? cost(2 * r - n) : 0);
}

}  // namespace

const LongCorrelationKernels long_correlation_kernels = {convolve, cost};

}  // namespace gf2ring::GF2RING_ISA
