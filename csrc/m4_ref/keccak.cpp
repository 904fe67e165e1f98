// Lanes are bit-interleaved: one word has the even bits and one the odd bits. Rotating a lane then
// rotates each word, which Arm does for nothing inside another instruction, and each half of a
// plane can be worked on alone, within the registers.
#include "m4_ref/keccak.h"

#include <array>
#include <bit>
#include <utility>

#include "base/ct.h"
#include "base/keccak_constants.h"
#include "m4_ref/word32.h"

namespace gf2ring::m4_ref {
namespace {

using keccak::kConstants, keccak::kLanes, keccak::kRounds;
using Lane = std::array<Word32, 2>;
using Five = std::make_index_sequence<5>;

// Exchange bit `Bit` of each bit's position with the choice of word.
template <size_t Bit>
GF2RING_INLINE constexpr Lane exchanged(Lane lane) {
  exchange_lanes<Bit>(lane[0], lane[1]);
  return lane;
}

GF2RING_INLINE constexpr Lane interleaved(uint64_t value) {
  const Lane halves = {Word32(value), Word32(value >> 32)};
  return exchanged<0>(exchanged<1>(exchanged<2>(exchanged<3>(exchanged<4>(halves)))));
}

GF2RING_INLINE uint64_t plain(Lane lane) {
  const Lane halves = exchanged<4>(exchanged<3>(exchanged<2>(exchanged<1>(exchanged<0>(lane)))));
  return halves[0] | uint64_t{halves[1]} << 32;
}

constexpr auto kIota = [] {
  std::array<Lane, kRounds> iota{};
  for (size_t i = 0; i < kRounds; ++i) iota[i] = interleaved(kConstants.iota[i]);
  return iota;
}();

// Word32 Half of lane (X, Y) after theta and rho.
template <size_t Half, size_t X, size_t Y>
GF2RING_INLINE Word32 moved(const Lane* in, const Lane* theta) {
  constexpr int rho = kConstants.rho[X + 5 * Y];
  constexpr size_t source = (Half + rho) % 2;
  return std::rotl(in[X + 5 * Y][source] ^ theta[X][source], (rho + int{source}) / 2);
}

// pi and chi, for one word of each lane of plane Y.
template <size_t Half, size_t Y, size_t... X>
GF2RING_INLINE void half_plane(Lane* out, const Lane* in, const Lane* theta,
                               std::index_sequence<X...>) {
  const Word32 b[5] = {moved<Half, (X + 3 * Y) % 5, X>(in, theta)...};
  ((out[X + 5 * Y][Half] = b[X] ^ (~b[(X + 1) % 5] & b[(X + 2) % 5])), ...);
}

template <size_t X>
GF2RING_INLINE Lane column_parity(const Lane* in) {
  Lane parity = in[X];
  for (size_t y = 1; y < 5; ++y) {
    const Lane lane = in[X + 5 * y];
    parity = {parity[0] ^ lane[0], parity[1] ^ lane[1]};
  }
  return parity;
}

// A round without iota.
template <size_t... I>
GF2RING_NOINLINE void round(Lane* out, const Lane* in, std::index_sequence<I...>) {
  const Lane parity[5] = {column_parity<I>(in)...};
  const Lane theta[5] = {{parity[(I + 4) % 5][0] ^ std::rotl(parity[(I + 1) % 5][1], 1),
                          parity[(I + 4) % 5][1] ^ parity[(I + 1) % 5][0]}...};
  ((half_plane<0, I>(out, in, theta, Five{}), half_plane<1, I>(out, in, theta, Five{})), ...);
}

}  // namespace

void keccak_permute(Word* state) {
  Lane lanes[2][kLanes];
  for (size_t i = 0; i < kLanes; ++i) lanes[0][i] = interleaved(state[i]);
  for (size_t i = 0; i < kRounds; ++i) {
    Lane* const out = lanes[(i + 1) % 2];
    round(out, lanes[i % 2], Five{});
    out[0] = {out[0][0] ^ kIota[i][0], out[0][1] ^ kIota[i][1]};
  }
  for (size_t i = 0; i < kLanes; ++i) state[i] = plain(lanes[0][i]);
  ct::wipe(lanes, sizeof lanes);
}

}  // namespace gf2ring::m4_ref
