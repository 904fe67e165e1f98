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
#include "vec.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kTile = kBeliefTile;

template <class To, class From>
GF2RING_INLINE To bits_as(From x) {
  return __builtin_bit_cast(To, x);
}

// A tile of checks. Their position number `edge` has its beliefs and its sums of messages at
// offsets[edge] of those arrays.
template <class Real>
struct Tile {
  size_t w;
  const Word* offsets;
  const Real* factors;
  const Real* beliefs;
  Real* messages;
  Real* sums;
};

// Each rule's update() replaces the messages of a tile, and adds the new ones to the sums.

// This one works on the bits of floats, which without their sign are ordered as integers.
class MinSum {
 public:
  using Real = float;

  MinSum(Scratch&, size_t) {}

  GF2RING_INLINE void update(const Tile<Real>& tile) {
    Messages& sent = *reinterpret_cast<Messages*>(tile.messages);
    uint32_t* const signs = reinterpret_cast<uint32_t*>(&sent + 1);
    Messages heard;
    uint32_t parity[kTile];
    for (size_t i = 0; i < kTile; ++i) {
      heard.usual[i] = heard.other[i] = kCap;
      heard.weakest[i] = parity[i] = 0;
    }
    for (size_t first = 0; first < tile.w; first += 32) {
      GF2RING_UNROLL
      for (size_t check = 0; check < kTile; check += kLanes) {
        hear(tile, first, check, sent, heard, signs + first / 32 * kTile, parity);
      }
    }
    for (size_t i = 0; i < kTile; ++i) {
      GF2RING_UNROLL
      for (unsigned half = 16; half > 0; half /= 2) parity[i] ^= parity[i] << half;
      const Real factor = bits_as<Real>(bits_as<uint32_t>(tile.factors[i]) ^ (parity[i] & kSign));
      heard.usual[i] = bits_as<uint32_t>(factor * bits_as<Real>(heard.usual[i]));
      heard.other[i] = bits_as<uint32_t>(factor * bits_as<Real>(heard.other[i]));
    }
    sent = heard;
    for (size_t first = 0; first < tile.w; first += 32) {
      tell(tile, first, heard, signs + first / 32 * kTile);
    }
  }

 private:
  static constexpr size_t kLanes = kVecWords == 8 ? 32 : 16;  // as many as the registers hold
  static constexpr uint32_t kSign = 1u << 31;
  static constexpr uint32_t kCap = (127 + 100) << 23;  // 2^100 keeps all sums finite

  // A check sends `other` to its least reliable position, and `usual` to the rest. Each gets it
  // times the sign that it had sent itself. Those are kept 32 to a word, the first at the top.
  struct Messages {
    uint32_t usual[kTile], other[kTile], weakest[kTile];

    GF2RING_INLINE Real to(uint32_t edge, size_t i, uint32_t sign) const {
      const uint32_t rest = usual[i], alone = other[i];
      return bits_as<Real>((weakest[i] == edge ? alone : rest) ^ (sign & kSign));
    }
  };

  static GF2RING_INLINE int32_t lesser(int32_t a, int32_t b) { return a < b ? a : b; }
  static GF2RING_INLINE int32_t greater(int32_t a, int32_t b) { return a > b ? a : b; }

  // For 32 positions of kLanes checks: finds the two least sizes, and replaces the signs.
  static GF2RING_INLINE void hear(const Tile<Real>& tile, size_t first, size_t check,
                                  const Messages& __restrict sent, Messages& __restrict heard,
                                  uint32_t* __restrict signs, uint32_t* __restrict parity) {
    uint32_t word[kTile];
    for (size_t i = check; i < check + kLanes; ++i) word[i] = signs[i];
    const size_t count = smaller(tile.w - first, 32);
    for (auto edge = static_cast<uint32_t>(first); edge < first + count; ++edge) {
      const Real* __restrict const beliefs = tile.beliefs + tile.offsets[edge];
      for (size_t i = check; i < check + kLanes; ++i) {
        const auto y = bits_as<uint32_t>(beliefs[i] - sent.to(edge, i, word[i]));
        const int32_t size = y & ~kSign, least = heard.usual[i], second = heard.other[i];
        const int32_t lower = lesser(size, least), higher = greater(size, least);
        const uint32_t weakest = heard.weakest[i];
        heard.weakest[i] = bits_as<Real>(size) < bits_as<Real>(least) ? edge : weakest;
        heard.usual[i] = lower;
        heard.other[i] = lesser(higher, second);
        const uint32_t replaced = (word[i] & ~kSign) | (y & kSign);
        word[i] = replaced << 1 | replaced >> 31;
      }
    }
    for (size_t i = check; i < check + kLanes; ++i) parity[i] ^= signs[i] = word[i] << (32 - count);
  }

  static GF2RING_INLINE void tell(const Tile<Real>& tile, size_t first,
                                  const Messages& __restrict sent, const uint32_t* signs) {
    uint32_t word[kTile];
    for (size_t i = 0; i < kTile; ++i) word[i] = signs[i];
    const size_t end = smaller(tile.w, first + 32);
    for (auto edge = static_cast<uint32_t>(first); edge < end; ++edge) {
      Real* __restrict const sums = tile.sums + tile.offsets[edge];
      for (size_t i = 0; i < kTile; ++i) {
        sums[i] += sent.to(edge, i, word[i]);
        word[i] <<= 1;
      }
    }
  }
};

struct SumProduct {
  using Real = double;

  static constexpr double kLn2 = 0.693147180559945309417, kRound = 0x1.8p52;
  double* before;  // for each position, the product over those heard before it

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

  // Turns messages into tanh(y / 2), for what a position sends.
  static GF2RING_INLINE void hear(Real* __restrict messages, const Real* __restrict beliefs,
                                  Real* __restrict before, Real* __restrict product) {
    for (size_t i = 0; i < kTile; ++i) {
      const double odds = exp(within(beliefs[i] - messages[i], 40));
      messages[i] = (odds - 1) / (odds + 1);
      before[i] = product[i];
      product[i] *= messages[i];
    }
  }

  static GF2RING_INLINE void tell(Real* __restrict messages, Real* __restrict sums,
                                  const Real* __restrict factors, const Real* __restrict before,
                                  Real* __restrict after) {
    for (size_t i = 0; i < kTile; ++i) {
      const double others = within(before[i] * after[i], 1 - 1e-15);
      after[i] *= messages[i];
      messages[i] = factors[i] * log((1 + others) / (1 - others));
      sums[i] += messages[i];
    }
  }

  GF2RING_INLINE void update(const Tile<Real>& tile) {
    double forward[kTile], backward[kTile];
    for (size_t i = 0; i < kTile; ++i) forward[i] = backward[i] = 1;
    for (size_t edge = 0; edge < tile.w; ++edge) {
      hear(tile.messages + edge * kTile, tile.beliefs + tile.offsets[edge], before + edge * kTile,
           forward);
    }
    for (size_t edge = tile.w; edge-- > 0;) {
      tell(tile.messages + edge * kTile, tile.sums + tile.offsets[edge], tile.factors,
           before + edge * kTile, backward);
    }
  }
};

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
    rule.update({w, offsets, state.factors + first, state.beliefs + first,
                 state.messages + first * message_numbers<Real>(w), sums + first});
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
