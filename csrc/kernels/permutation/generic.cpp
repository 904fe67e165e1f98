#include <utility>

#include "base/contract.h"
#include "kernels/common/bit_moves.h"
#include "kernels/common/periodic.h"
#include "kernels/permutation/permutation.h"

namespace gf2ring::GF2RING_ISA {
namespace {

GF2RING_INLINE uint32_t add_mod(uint32_t a, uint32_t b, uint32_t r) {
  // Not as a minimum, which GCC would take through a vector register.
  const uint32_t sum = a + b, reduced = sum - r;
  return static_cast<int32_t>(reduced) < 0 ? sum : reduced;
}

// Transposes the 64 windows from `start` on, as one 64 x 64 tile in each word of the vectors.
GF2RING_INLINE void transpose_strip(Vec* out, const Word* input, uint32_t start, uint32_t back,
                                    uint32_t r) {
  for (size_t i = 0; i < 8; ++i) {
    Vec rows[8];
    GF2RING_UNROLL
    for (size_t j = 0; j < 8; ++j, start = add_mod(start, back, r)) {
      rows[j].v = load_bits(input, start).v;
    }
    transpose_rounds<1>(rows);
    GF2RING_UNROLL
    for (size_t j = 0; j < 8; ++j) out[8 * i + j].v = rows[j].v;
  }
  for (size_t i = 0; i < 8; ++i) {
    Vec rows[8];
    GF2RING_UNROLL
    for (size_t j = 0; j < 8; ++j) rows[j].v = out[8 * j + i].v;
    transpose_rounds<8>(rows);
    GF2RING_UNROLL
    for (size_t j = 0; j < 8; ++j) out[8 * j + i].v = rows[j].v;
  }
}

constexpr size_t kStripBytes = kStripRows / 8;
constexpr size_t kStripsAtOnce = 4;

// Writes each column's window from its first whole byte on. Windows overlap, but agree where they
// do, since no byte past a window's end is touched.
template <size_t strips>
GF2RING_INLINE void write_columns(unsigned char* out, const Vec* tiles, size_t columns,
                                  uint32_t start, uint32_t step, uint32_t r) {
  for (size_t lane = 0; lane * kWordBits < columns; ++lane) {
    const Word* column = as_words(tiles) + lane;
    const Word* end = column + smaller(kWordBits, columns - lane * kWordBits) * kVecWords;
    for (; column != end; column += kVecWords, start = add_mod(start, step, r)) {
      unsigned char* to = out + (start + 7) / 8;
      const unsigned skipped = (0 - start) % 8;
      GF2RING_UNROLL
      for (size_t s = 0; s < strips; ++s, to += kStripBytes) {
        const Word bits = column[s * kVecBits] >> skipped;
        if (s + 1 < strips) {
          memcpy(to, &bits, 8);
        } else {
          const Word rest = bits >> 24;
          memcpy(to, &bits, 4);
          memcpy(to + 3, &rest, 4);
        }
      }
    }
  }
}

void by_tiles(Word* out, const Word* a, size_t bits, const Tiling& tiling) {
  GF2RING_REQUIRE(uint64_t{tiling.step} * tiling.back % bits == 1);
  GF2RING_REQUIRE_OF_SECRET(has_zero_padding(a, bits));
  const auto r = static_cast<uint32_t>(bits);
  const auto times = [r](uint64_t x, uint64_t y) { return static_cast<uint32_t>(x * y % r); };
  const uint32_t strip_back = times(tiling.back, kStripRows);
  Scratch scratch;
  const Word* input = repeated(scratch, a, r, r + kVecBits);
  Word* result = scratch.words(words_for(r + tiling.strips * kStripRows + 8) + kVecWords);
  result[words_for(r) - 1] = 0;
  Vec* tiles = vectors(scratch, kStripsAtOnce * kWordBits);

  for (size_t first = 0; first < tiling.columns; first += kVecBits) {
    const size_t columns = smaller(kVecBits, tiling.columns - first);
    const uint32_t start = times(first, tiling.step);
    auto row = static_cast<uint32_t>(first);
    for (size_t strip = 0; strip < tiling.strips; strip += kStripsAtOnce) {
      const size_t count = smaller(kStripsAtOnce, tiling.strips - strip);
      for (size_t s = 0; s < count; ++s, row = add_mod(row, strip_back, r)) {
        transpose_strip(tiles + s * kWordBits, input, row, tiling.back, r);
      }
      unsigned char* to = reinterpret_cast<unsigned char*>(result) + strip * kStripBytes;
      if (count == 1) write_columns<1>(to, tiles, columns, start, tiling.step, r);
      if (count == 2) write_columns<2>(to, tiles, columns, start, tiling.step, r);
      if (count == 3) write_columns<3>(to, tiles, columns, start, tiling.step, r);
      if (count == 4) write_columns<4>(to, tiles, columns, start, tiling.step, r);
    }
  }
  fill_element(out, r, [=](size_t i) { return load(result + i); });
}

// Flips within a byte go by shifts, unless map_bytes is one instruction.
constexpr unsigned kShiftedLevels = kVecWords == 8 ? 0 : kVecWords == 1 ? 6 : 3;

template <unsigned level>
GF2RING_INLINE Vec flip(Vec a) {
  constexpr unsigned kDistance = 1u << level;
  if constexpr (level < kShiftedLevels) {
    const Vec lower = lower_halves<kDistance>();
    return (shr(a, kDistance) & lower) | shl(a & lower, kDistance);
  } else {
    return flip_bits<kDistance>(a);
  }
}

GF2RING_INLINE void exchange(Vec& a, Vec& b, Vec mask) {
  const Vec x{a.v}, y{b.v};
  if constexpr (kVecWords == 8) {  // a selection is one instruction
    a.v = select(mask, y, x).v, b.v = select(mask, x, y).v;
  } else {
    const Vec change = (x ^ y) & mask;
    a.v = (x ^ change).v, b.v = (y ^ change).v;
  }
}

// The outer stages of a network, on n pairs of vectors.
template <bool entering, unsigned stage = 0, size_t n>
GF2RING_INLINE void outer_stages(Vec (&even)[n], Vec (&odd)[n], const Vec* masks) {
  if constexpr (stage < kVecLevels) {
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) {
      if (!entering) odd[i].v = flip<kVecLevels - 1 - stage>(odd[i]).v;
      exchange(even[i], odd[i], masks[i * kVecLevels + stage]);
      if (entering) odd[i].v = flip<stage>(odd[i]).v;
    }
    outer_stages<entering, stage + 1>(even, odd, masks);
  }
}

// Passes the pairs from in(i) through the outer stages to out(i, vector).
template <bool entering, class In, class Out>
GF2RING_INLINE void outer_pass(size_t pairs, const Vec* masks, In in, Out out) {
  in_groups(pairs, [=]<size_t n>(size_t first, Vec(&even)[n]) {
    Vec odd[n];
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) even[i] = in(2 * (first + i)), odd[i] = in(2 * (first + i) + 1);
    outer_stages<entering>(even, odd, masks + first * kVecLevels);
    GF2RING_UNROLL
    for (size_t i = 0; i < n; ++i) out(2 * (first + i), even[i]), out(2 * (first + i) + 1, odd[i]);
  });
}

// The switches on n vectors that are `stride` apart. These return the masks that follow theirs.
template <size_t n, size_t stride>
GF2RING_INLINE const Vec* switches_in_registers(Vec* state, const Vec* masks) {
  const auto pairs = [&]() GF2RING_INLINE_LAMBDA {
    GF2RING_UNROLL
    for (size_t i = 0; i + 1 < n; i += 2)
      exchange(state[i * stride], state[(i + 1) * stride], *masks++);
  };
  pairs();
  if constexpr (n > 2) {
    masks = switches_in_registers<(n + 1) / 2, 2 * stride>(state, masks);
    masks = switches_in_registers<n / 2, 2 * stride>(state + stride, masks);
    pairs();
  }
  return masks;
}

template <size_t n>
const Vec* few_switches(Vec* state, size_t stride, const Vec* masks) {
  Vec held[n];
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) held[i].v = state[i * stride].v;
  masks = switches_in_registers<n, 1>(held, masks);
  GF2RING_UNROLL
  for (size_t i = 0; i < n; ++i) state[i * stride].v = held[i].v;
  return masks;
}

constexpr size_t kFewVectors = kVecWords == 8 ? 16 : 8;

template <size_t... n>
GF2RING_INLINE auto few_switches_for(size_t count, std::index_sequence<n...>) {
  static constexpr decltype(&few_switches<1>) kByCount[] = {few_switches<n + 1>...};
  return kByCount[count - 1];
}

const Vec* switches(Vec* state, size_t stride, size_t n, const Vec* masks) {
  if (n <= kFewVectors) {
    return few_switches_for(n, std::make_index_sequence<kFewVectors>())(state, stride, masks);
  }
  const auto pairs = [&]() GF2RING_INLINE_LAMBDA {
    for (size_t i = 0; i + 1 < n; i += 2)
      exchange(state[i * stride], state[(i + 1) * stride], *masks++);
  };
  pairs();
  masks = switches(state, 2 * stride, (n + 1) / 2, masks);
  masks = switches(state + stride, 2 * stride, n / 2, masks);
  pairs();
  return masks;
}

void by_network(Word* out, const Word* a, size_t words, const NetworkView& network) {
  GF2RING_REQUIRE(network.vectors == round_up(ceil_div(words, kVecWords), 2));
  GF2RING_REQUIRE(is_aligned(network.masks, sizeof(Vec)));
  Scratch scratch;
  const size_t pairs = network.vectors / 2, whole = words / kVecWords;
  Vec* state = vectors(scratch, network.vectors);
  const Vec* masks = reinterpret_cast<const Vec*>(network.masks);
  const Vec rest = load_within(a, whole * kVecWords, words);
  outer_pass<true>(
      pairs, masks,
      [=](size_t i) { return i < whole    ? load(a + i * kVecWords)
                             : i == whole ? rest
                                          : zero(); },
      [=](size_t i, Vec v) { state[i] = v; });
  masks += pairs * kVecLevels;
  masks = switches(state, 1, network.vectors, masks);
  outer_pass<false>(
      pairs, masks, [=](size_t i) { return state[i]; },
      [=](size_t i, Vec v) { store(i < whole ? out + i * kVecWords : as_words(state + i), v); });
  if (words % kVecWords) store_partial(out + whole * kVecWords, state[whole], words % kVecWords);
}

// DGK's way: one byte for each bit, so that moving a bit is one load.
const unsigned char* spread_to_bytes(Scratch& scratch, const Word* a, size_t words) {
  Word* bytes = scratch.words(8 * words);
  for (size_t i = 0; i < 8 * words; ++i) {
    const Word copies = reinterpret_cast<const unsigned char*>(a)[i] * Word{0x0101010101010101};
    bytes[i] = ((copies & 0x8040201008040201) + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
  }
  return reinterpret_cast<const unsigned char*>(bytes);
}

GF2RING_INLINE Word gather_word(const unsigned char* bytes, const uint32_t* source) {
  Word word = 0;
  GF2RING_UNROLL
  for (size_t i = 0; i < 8; ++i) {
    uint32_t byte = 0;
    GF2RING_UNROLL
    for (size_t j = 8; j-- > 0;) byte = 2 * byte + bytes[source[8 * i + j]];
    word |= Word{byte} << 8 * i;
  }
  return word;
}

void by_table(Word* out, const Word* a, size_t r, const uint32_t* source) {
  GF2RING_REQUIRE(all_below(source, round_up(r, kWordBits), r));
  const size_t words = words_for(r);
  Scratch scratch;
  const unsigned char* bytes = spread_to_bytes(scratch, a, words);
  for (size_t i = 0; i < words; ++i) out[i] = gather_word(bytes, source + i * kWordBits);
  out[words - 1] &= top_word_mask(r);
}

void by_computed_indices(Word* out, const Word* a, size_t bits, uint32_t back) {
  GF2RING_REQUIRE(back < bits);
  const size_t words = words_for(bits);
  const auto r = static_cast<uint32_t>(bits);
  Scratch scratch;
  const unsigned char* bytes = spread_to_bytes(scratch, a, words);
  uint32_t source[kWordBits], stride = 0;
  for (uint32_t& index : source) {
    index = stride;
    stride = add_mod(stride, back, r);
  }
  for (size_t i = 0; i < words; ++i) {
    out[i] = gather_word(bytes, source);
    for (uint32_t& index : source) index = add_mod(index, stride, r);
  }
  out[words - 1] &= top_word_mask(r);
}

}  // namespace

const PermutationKernels permutation_kernels = {
    kVecBits, kOpCost, by_tiles, by_network, by_table, by_computed_indices,
};

}  // namespace gf2ring::GF2RING_ISA
