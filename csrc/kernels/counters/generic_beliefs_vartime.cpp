// Plain loops over a tile of checks, which the compiler turns into the backend's vectors.

// A fused multiply-add would round differently from one backend to the next.
#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off", "no-trapping-math")
#else
#pragma fp_contract(off)
#endif

#include <string.h>

#include "base/interrupt.h"
#include "base/scratch.h"
#include "kernels/counters/beliefs_vartime.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kTile = kBeliefTile;

template <class To, class From>
GF2RING_INLINE To bits_as(From x) {
  return __builtin_bit_cast(To, x);
}

// On a tile, turns what the w positions tell each check into what the check tells them.
struct MinSum {
  using Real = float;

  // Floats without their sign are ordered as integers. The cap of 2^100 keeps all sums finite.
  static constexpr int32_t kMagnitude = 0x7fffffff, kCap = (127 + 100) << 23;
  int32_t least[kTile], second[kTile], signs[kTile];

  MinSum(Scratch&, size_t) {}

  GF2RING_INLINE void begin() {
    for (size_t i = 0; i < kTile; ++i) least[i] = second[i] = kCap, signs[i] = 0;
  }

  GF2RING_INLINE Real hear(size_t, size_t i, Real y) {
    const int32_t size = bits_as<int32_t>(y) & kMagnitude;
    const int32_t higher = size < least[i] ? least[i] : size;
    least[i] = size < least[i] ? size : least[i];
    second[i] = higher < second[i] ? higher : second[i];
    signs[i] ^= bits_as<int32_t>(y);
    return y;
  }

  GF2RING_INLINE Real tell(size_t, size_t i, Real heard) {
    const int32_t own = bits_as<int32_t>(heard), lowest = least[i], next = second[i];
    const int32_t size = (own & kMagnitude) == lowest ? next : lowest;
    return bits_as<Real>(size | ((signs[i] ^ own) & ~kMagnitude));
  }
};

struct SumProduct {
  using Real = double;

  static constexpr double kLn2 = 0.693147180559945309417, kRound = 0x1.8p52;
  double* before;  // for each position, the product over those heard before it
  double heard_so_far[kTile], told_so_far[kTile];

  SumProduct(Scratch& scratch, size_t w)
      : before(static_cast<double*>(scratch.bytes(w * kTile * sizeof(double)))) {}

  // e^x for |x| <= 40, as 2^k times a Taylor series on |x| <= ln(2) / 2.
  static GF2RING_INLINE double exp(double x) {
    const double shifted = x * (1 / kLn2) + kRound, rest = x - (shifted - kRound) * kLn2;
    double sum = 1;
    GF2RING_UNROLL
    for (int n = 12; n > 0; --n) sum = 1 + sum * (rest * (1.0 / n));
    return bits_as<double>(bits_as<uint64_t>(sum) + (bits_as<uint64_t>(shifted) << 52));
  }

  // ln x for normal x, as k ln 2 + 2 atanh(z), with |z| < 0.172.
  static GF2RING_INLINE double log(double x) {
    const uint64_t biased = (bits_as<uint64_t>(x) + 0x00095f619980c433) >> 52;  // up from sqrt(2)
    const double m = bits_as<double>(bits_as<uint64_t>(x) - ((biased - 1023) << 52));
    const double k = bits_as<double>(bits_as<uint64_t>(kRound) + biased) - (kRound + 1023);
    const double z = (m - 1) / (m + 1), square = z * z;
    double sum = 0;
    GF2RING_UNROLL
    for (int n = 19; n > 0; n -= 2) sum = 1.0 / n + sum * square;
    return k * kLn2 + 2 * z * sum;
  }

  static GF2RING_INLINE double within(double x, double bound) {
    const double capped = x < bound ? x : bound;
    return capped > -bound ? capped : -bound;
  }

  GF2RING_INLINE void begin() {
    for (size_t i = 0; i < kTile; ++i) heard_so_far[i] = told_so_far[i] = 1;
  }

  GF2RING_INLINE Real hear(size_t edge, size_t i, Real y) {
    const double odds = exp(within(y, 40)), tanh = (odds - 1) / (odds + 1);
    before[edge * kTile + i] = heard_so_far[i];
    heard_so_far[i] *= tanh;
    return tanh;
  }

  GF2RING_INLINE Real tell(size_t edge, size_t i, Real heard) {
    const double others = within(before[edge * kTile + i] * told_so_far[i], 1 - 1e-15);
    told_so_far[i] *= heard;
    return log((1 + others) / (1 - others));
  }
};

template <class Rule, class Real>
GF2RING_INLINE void hear_tile(Rule& rule, size_t edge, Real* __restrict messages,
                              const Real* __restrict beliefs) {
  for (size_t i = 0; i < kTile; ++i) messages[i] = rule.hear(edge, i, beliefs[i] - messages[i]);
}

template <class Rule, class Real>
GF2RING_INLINE void tell_tile(Rule& rule, size_t edge, Real* __restrict messages,
                              Real* __restrict sums, const Real* __restrict factors) {
  for (size_t i = 0; i < kTile; ++i) {
    messages[i] = factors[i] * rule.tell(edge, i, messages[i]);
    sums[i] += messages[i];
  }
}

template <class Real>
GF2RING_INLINE void decide(Real* __restrict beliefs, uint8_t* __restrict estimate,
                           uint8_t* __restrict changed, const Real* __restrict sums, size_t r,
                           Real prior, Real boundary) {
  for (size_t j = 0; j < r; ++j) {
    const Real sum = sums[j] + sums[r + j];
    const uint8_t wrong = sum < boundary;
    beliefs[j] = prior + sum;
    changed[j] = wrong ^ estimate[j];
    estimate[j] = wrong;
  }
  memcpy(beliefs + r, beliefs, r * sizeof(Real));
}

// Check i meets coefficient i - p of a block, which is entry r + i - p of its doubled row.
template <class Rule>
void iterate(const Beliefs<typename Rule::Real>& state, const ParityChecks& h) {
  using Real = typename Rule::Real;
  const size_t r = h.r, w = size_t{h.blocks} * h.d, row = belief_row(r);
  Scratch scratch;
  auto* const sums = static_cast<Real*>(scratch.bytes(h.blocks * row * sizeof(Real)));
  memset(sums, 0, h.blocks * row * sizeof(Real));
  Word* const offsets = scratch.words(w);
  for (size_t edge = 0; edge < w; ++edge) {
    offsets[edge] = edge / h.d * row + r - h.support[edge / h.d][edge % h.d];
  }
  Rule rule(scratch, w);
  for (size_t first = 0; first < r; first += kTile) {
    Real* const messages = state.messages + first * w;
    rule.begin();
    for (size_t edge = 0; edge < w; ++edge) {
      hear_tile(rule, edge, messages + edge * kTile, state.beliefs + offsets[edge] + first);
    }
    for (size_t edge = w; edge-- > 0;) {
      tell_tile(rule, edge, messages + edge * kTile, sums + offsets[edge] + first,
                state.factors + first);
    }
    poll_now_and_then(first / kTile);
  }
  for (size_t block = 0; block < h.blocks; ++block) {
    decide(state.beliefs + block * row, state.estimate + block * r, state.changed + block * r,
           sums + block * row, r, state.prior, state.boundary);
  }
}

}  // namespace

const BeliefKernels belief_kernels = {iterate<SumProduct>, iterate<MinSum>};

}  // namespace gf2ring::GF2RING_ISA
