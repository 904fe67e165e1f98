// Keccak-f[1600] (FIPS 202, section 3), over a type that holds one lane of each of several states.
//
// `Lanes` supplies kWidth, the number of states, and these static functions on its type `Lane`:
//   load(p), store(p, a)    kWidth adjacent words
//   constant(word)          that word, in every state
//   xor2(a, b), xor3(a, b, c), chi(a, b, c) = a ^ (~b & c)
//   rotate<n>(a)            to the left, for 0 < n < 64
// In place of rotate it may supply two fused forms:
//   theta_effect(a, b) = a ^ rotate<1>(b), rotate_sum<n>(a, b) = rotate<n>(a ^ b)
// It may also name another such type, OnZen5, to take its place under that tuning.
//
// Every index is a constant, so that a machine with 32 vector registers holds the state in them.
#include <utility>

#include "base/cpu.h"
#include "kernels/keccak/keccak.h"
#include "vec.h"

#ifdef GF2RING_KECCAK_VARIANT
#include GF2RING_KECCAK_VARIANT
#endif

namespace gf2ring::GF2RING_ISA {
namespace {

using keccak::kConstants, keccak::kLanes, keccak::kRounds;

// For each state, the mask of all the others.
struct Others {
  alignas(64) uint64_t of[keccak::kMaxWidth][keccak::kMaxWidth];
};
constexpr Others kOthers = [] {
  Others others{};
  for (size_t i = 0; i < keccak::kMaxWidth; ++i) {
    for (size_t j = 0; j < keccak::kMaxWidth; ++j) others.of[i][j] = i == j ? 0 : ~uint64_t{0};
  }
  return others;
}();

template <class Lanes>
constexpr bool kIsFused = requires { &Lanes::theta_effect; };

template <class Lanes>
class Rounds {
 public:
  // Lane i of state j is states[i * kWidth + j].
  static void permute(uint64_t* states) { stream(states, nullptr, 0, 0); }

  static GF2RING_NOINLINE void stream(uint64_t* states, const keccak::Flow* flows, size_t count,
                                      size_t blocks) {
    if constexpr (requires { typename Lanes::OnZen5; }) {
      if (tuning() == Tuning::zen5) {
        return Rounds<typename Lanes::OnZen5>::stream(states, flows, count, blocks);
      }
    }
    all_blocks(states, flows, count, blocks, std::make_index_sequence<kLanes>());
  }

 private:
  using Lane = typename Lanes::Lane;
  using Five = std::make_index_sequence<5>;
  using Block = std::make_index_sequence<keccak::kShake256.rate / 8>;  // the longest

  template <size_t... I>
  static GF2RING_INLINE void all_blocks(uint64_t* states, const keccak::Flow* flows, size_t count,
                                        size_t blocks, std::index_sequence<I...> all) {
    Lane even[kLanes] = {Lanes::load(states + I * Lanes::kWidth)...};
    Lane odd[kLanes];
    for (size_t block = 0;; ++block) {
      for (size_t i = 0; i < kRounds; i += 2) {
        round(odd, even, kConstants.iota[i], Five());
        round(even, odd, kConstants.iota[i + 1], Five());
      }
      if (block == blocks) break;
      bool stored = false;
      for (const keccak::Flow* flow = flows; flow != flows + count; ++flow) {
        if (flow->in) {
          absorb(even, *flow, block, Block());
        } else {
          if (!stored) store(states, even, Block());
          stored = true;
          squeeze(states, *flow, block, Block());
        }
      }
    }
    store(states, even, all);
  }

  template <size_t... I>
  static GF2RING_INLINE void store(uint64_t* states, const Lane* lanes, std::index_sequence<I...>) {
    (Lanes::store(states + I * Lanes::kWidth, lanes[I]), ...);
  }

  template <size_t... I>
  static GF2RING_INLINE void absorb(Lane* lanes, keccak::Flow flow, size_t block,
                                    std::index_sequence<I...>) {
    const uint8_t* const in = flow.in + block * flow.rate;
    const Lane others = Lanes::load(kOthers.of[flow.which]);
    (void)((8 * I < flow.rate && (add_word(lanes[I], others, in + 8 * I), true)) && ...);
  }

  static GF2RING_INLINE void add_word(Lane& lane, Lane others, const uint8_t* in) {
    const Lane word = Lanes::constant(load_le<uint64_t>(in));
    lane = Lanes::kWidth == 1 ? Lanes::xor2(lane, word) : Lanes::chi(lane, others, word);
  }

  template <size_t... I>
  static GF2RING_INLINE void squeeze(const uint64_t* states, keccak::Flow flow, size_t block,
                                     std::index_sequence<I...>) {
    uint8_t* const out = flow.out + block * flow.rate;
    const uint64_t* const own = states + flow.which;
    (void)((8 * I < flow.rate && (store_le(out + 8 * I, own[I * Lanes::kWidth]), true)) && ...);
  }

  // Overwrites `in`.
  template <size_t... X>
  static GF2RING_INLINE void round(Lane* out, Lane* in, uint64_t iota, std::index_sequence<X...>) {
    const Lane parity[5] = {
        Lanes::xor3(Lanes::xor3(in[X], in[X + 5], in[X + 10]), in[X + 15], in[X + 20])...};
    if constexpr (kIsFused<Lanes>) {
      const Lane effects[5] = {Lanes::theta_effect(parity[(X + 4) % 5], parity[(X + 1) % 5])...};
      (rho_pi_chi<X>(out, in, effects, Five()), ...);
    } else {
      (theta(in + X, parity[(X + 4) % 5], Lanes::template rotate<1>(parity[(X + 1) % 5]), Five()),
       ...);
      (rho_pi_chi<X>(out, in, nullptr, Five()), ...);
    }
    out[0] = Lanes::xor2(out[0], Lanes::constant(iota));
  }

  template <size_t... Y>
  static GF2RING_INLINE void theta(Lane* column, Lane left, Lane right, std::index_sequence<Y...>) {
    ((column[5 * Y] = Lanes::xor3(left, right, column[5 * Y])), ...);
  }

  // Plane Y of the output. Pi brings lane (x + 3y, x) to (x, y). `effects` is what theta has
  // yet to add to each column.
  template <size_t Y, size_t... X>
  static GF2RING_INLINE void rho_pi_chi(Lane* out, const Lane* in, const Lane* effects,
                                        std::index_sequence<X...>) {
    const Lane b[5] = {rho<(X + 3 * Y) % 5 + 5 * X>(in, effects)...};
    ((out[X + 5 * Y] = Lanes::chi(b[X], b[(X + 1) % 5], b[(X + 2) % 5])), ...);
  }

  template <size_t I>
  static GF2RING_INLINE Lane rho(const Lane* in, [[maybe_unused]] const Lane* effects) {
    if constexpr (kIsFused<Lanes>) {
      return Lanes::template rotate_sum<kConstants.rho[I]>(in[I], effects[I % 5]);
    } else if constexpr (I == 0) {
      return in[I];
    } else {
      return Lanes::template rotate<kConstants.rho[I]>(in[I]);
    }
  }
};

template <class Lanes>
constexpr keccak::Kernel kernel() {
  if constexpr (Lanes::kWidth < 4 && !kIsFused<Lanes>) {
    return {};  // two states in a vector gain too little on general registers
  } else {
    return {Rounds<Lanes>::stream, Lanes::kWidth};
  }
}

#ifndef GF2RING_KECCAK_VARIANT

// In general registers.
struct OneState {
  using Lane = uint64_t;
  static constexpr size_t kWidth = 1;

  static GF2RING_INLINE Lane load(const uint64_t* p) { return *p; }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) { *p = a; }
  static GF2RING_INLINE Lane constant(uint64_t word) { return word; }
  static GF2RING_INLINE Lane xor2(Lane a, Lane b) { return a ^ b; }
  static GF2RING_INLINE Lane xor3(Lane a, Lane b, Lane c) { return a ^ b ^ c; }
  static GF2RING_INLINE Lane chi(Lane a, Lane b, Lane c) { return a ^ (~b & c); }
  template <int n>
  static GF2RING_INLINE Lane rotate(Lane a) {
    return a << n | a >> (64 - n);
  }
};

struct ManyStates {
  using Lane = Vec;
  static constexpr size_t kWidth = kVecWords;

  static GF2RING_INLINE Lane load(const uint64_t* p) { return GF2RING_ISA::load(p); }
  static GF2RING_INLINE void store(uint64_t* p, Lane a) { GF2RING_ISA::store(p, a); }
  static GF2RING_INLINE Lane constant(uint64_t word) { return broadcast(word); }
  static GF2RING_INLINE Lane xor2(Lane a, Lane b) { return a ^ b; }
  static GF2RING_INLINE Lane xor3(Lane a, Lane b, Lane c) { return GF2RING_ISA::xor3(a, b, c); }
  static GF2RING_INLINE Lane chi(Lane a, Lane b, Lane c) { return a ^ andnot(b, c); }
  template <int n>
  static GF2RING_INLINE Lane rotate(Lane a) {
    return rotl<n>(a);
  }
};

using FewStates = ManyStates;

#endif

}  // namespace

const keccak::Kernels keccak_kernels = {Rounds<OneState>::permute, Rounds<OneState>::stream,
                                        kernel<FewStates>(), kernel<ManyStates>()};

}  // namespace gf2ring::GF2RING_ISA
