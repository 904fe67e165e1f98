// When k is a power of two, s_k = x^(2^k) + x. So a polynomial is expanded in powers of s_k by
// dividing, again and again, by binomials x^H + x^D. That splits the bits of a coefficient's index
// in two groups, and each group is converted in the same way.
#include "m4_ref/radix.h"

#include <array>
#include <bit>
#include <utility>

namespace gf2ring::m4_ref {
namespace {

// Divide each run of 2 * high coefficients by x^high + x^low; the quotient takes the upper half.
struct Division {
  size_t high, low;
};

struct Schedule {
  Division steps[33];
  size_t size;

  // Append the conversion of `count` index bits, from bit `first` up.
  constexpr void convert(size_t first, size_t count) {
    if (count < 2) return;
    const size_t k = std::bit_floor(count - 1);
    for (size_t top = first + count; top-- > first + k;) {
      steps[size++] = {size_t{1} << top, size_t{1} << (top - k)};
    }
    convert(first + k, count - k);
    convert(first, k);
  }
};

// Smaller polynomials use the same schedule, less the divisors that exceed them.
constexpr Schedule kSchedule = [] {
  Schedule schedule{};
  schedule.convert(0, 17);
  return schedule;
}();

// The last steps stay within runs of 256 bits, which fit the registers.
constexpr size_t kWideSteps = 21, kNarrowSteps = 12, kNarrowWords = 8;
static_assert(kSchedule.size == kWideSteps + kNarrowSteps &&
              kSchedule.steps[kWideSteps].high == 16 * kNarrowWords);

// The positions of a word that are in [from, to) modulo period.
constexpr Word32 periodic_mask(size_t period, size_t from, size_t to) {
  Word32 mask = 0;
  for (size_t i = 0; i < 32; ++i) mask |= Word32{from <= i % period && i % period < to} << i;
  return mask;
}

// A division adds each coefficient of the upper half to the one High - Low places below. The top
// Low of them land in the upper half again, so they go first, and last when undoing.
template <size_t High, size_t Low>
GF2RING_INLINE void add_top(Word32* run) {
  constexpr size_t H = High / 32;
  if constexpr (High < 32) {
    constexpr Word32 mask = periodic_mask(2 * High, 2 * High - Low, 2 * High);
    run[0] ^= (run[0] & mask) >> (High - Low);
  } else if constexpr (Low < 32) {
    run[H] ^= run[2 * H - 1] >> (32 - Low);
  } else {
    for (size_t i = 0; i < Low / 32; ++i) run[H + i] ^= run[2 * H - Low / 32 + i];
  }
}

template <size_t High, size_t Low>
GF2RING_INLINE void add_rest(Word32* run) {
  constexpr size_t H = High / 32;
  if constexpr (High < 32) {
    constexpr Word32 mask = periodic_mask(2 * High, High, 2 * High - Low);
    run[0] ^= (run[0] & mask) >> (High - Low);
  } else if constexpr (Low < 32) {
    Word32 previous = 0;
    GF2RING_M4_UNROLL(4)
    for (size_t i = 0; i < H; ++i) {
      const Word32 current = run[H + i];
      run[i] = (run[i] ^ current << Low) ^ previous >> (32 - Low);
      previous = current;
    }
  } else {
    GF2RING_M4_UNROLL(4)
    for (size_t i = Low / 32; i < H; ++i) run[i] ^= run[H - Low / 32 + i];
  }
}

template <size_t Step, bool Undo>
GF2RING_INLINE void divide(Word32* f, size_t used) {
  constexpr size_t High = kSchedule.steps[Step].high, Low = kSchedule.steps[Step].low;
  for (size_t i = 0; i + High / 32 < used; i += words32_for(2 * High)) {
    if constexpr (!Undo) add_top<High, Low>(f + i);
    add_rest<High, Low>(f + i);
    if constexpr (Undo) add_top<High, Low>(f + i);
  }
}

template <bool Undo, size_t First, size_t... I>
GF2RING_INLINE void run_steps(Word32* f, size_t used, std::index_sequence<I...>) {
  (divide<First + (Undo ? sizeof...(I) - 1 - I : I), Undo>(f, used), ...);
}

template <bool Undo>
GF2RING_NOINLINE void wide_steps(Word32* f, size_t used) {
  run_steps<Undo, 0>(f, used, std::make_index_sequence<kWideSteps>{});
}

template <bool Undo>
GF2RING_NOINLINE void narrow_steps(Word32* f, size_t used) {
  for (size_t i = 0; i < used; i += kNarrowWords) {
    run_steps<Undo, kWideSteps>(f + i, kNarrowWords, std::make_index_sequence<kNarrowSteps>{});
  }
}

}  // namespace

void to_novel_basis(Word32* f, size_t used) {
  wide_steps<false>(f, used);
  narrow_steps<false>(f, used);
}

void from_novel_basis(Word32* f, size_t used) {
  narrow_steps<true>(f, used);
  wide_steps<true>(f, used);
}

}  // namespace gf2ring::m4_ref
