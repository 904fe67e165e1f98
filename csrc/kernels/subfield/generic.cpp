// The change of basis. For k a power of two, e_(k+i) = y^k e_i + e_(k-1-i). So for k from the top
// down, in every block of 2k coefficients, the upper half is reflected and added to the lower.
//
// Every reflection of two bytes or more takes odd bytes to even ones, and likewise for vectors. So
// once the odd bytes, and the odd vectors, are reversed in place, the levels above a byte only move
// bytes, and those above a vector are plain additions.
#include "kernels/subfield/subfield.h"

#include "base/contract.h"
#include "kernels/common/bit_moves.h"

namespace gf2ring::GF2RING_ISA {
namespace {

static_assert(kSubfieldBlock == kGroupVectors);

constexpr size_t kVecBytes = sizeof(Vec);

// The levels k = 4, 2, 1 as a map for map_bytes, or their inverse; on the far side of them, the
// byte may be reversed.
constexpr Word byte_levels(bool inverse, bool reversed) {
  Word images = 0;
  for (unsigned bit = 0; bit < 8; ++bit) {
    unsigned f = 1u << (reversed && !inverse ? 7 - bit : bit);
    for (unsigned level = 0; level < 3; ++level) {
      const unsigned k = inverse ? 1u << level : 4u >> level;
      for (unsigned i = 0; i < 8; ++i) {
        if (i & k) f ^= (f >> i & 1) << (i ^ (2 * k - 1));
      }
    }
    for (unsigned i = 0; i < 8; ++i) {
      images |= Word{f >> i & 1} << (8 * bit + (reversed && inverse ? 7 - i : i));
    }
  }
  return images;
}

template <bool inverse>
GF2RING_INLINE Vec levels_within_bytes(Vec a) {
  return select(lower_halves<8>(), map_bytes<byte_levels(inverse, false)>(a),
                map_bytes<byte_levels(inverse, true)>(a));
}

// The levels with blocks of 2 `bytes` bytes and more, up to a vector.
template <bool inverse, size_t bytes = 1, size_t n>
GF2RING_INLINE void levels_across_bytes(Vec (&group)[n]) {
  if constexpr (bytes < kVecBytes) {
    if constexpr (!inverse) levels_across_bytes<inverse, 2 * bytes>(group);
    GF2RING_UNROLL
    for (Vec& a : group) a = xor_and(a, flip_bytes<2 * bytes - 1>(a), lower_halves<8 * bytes>());
    if constexpr (inverse) levels_across_bytes<inverse, 2 * bytes>(group);
  }
}

// The level with blocks of 2k vectors, for k >= 4. Those below are done in registers.
GF2RING_INLINE void level_across_vectors(Vec* f, size_t count, size_t k) {
  for (size_t i = k; i < count; i = (i + kSubfieldBlock) | k) {
    Vec* mirror = f + (i ^ (2 * k - 1));
    GF2RING_UNROLL
    for (size_t j = 0; j < kSubfieldBlock; ++j) *(mirror - j) ^= f[i + j];
  }
}

GF2RING_INLINE Vec reverse_odd_bytes(Vec a) {
  return select(lower_halves<8>(), a, flip_bits<7>(a));
}

GF2RING_INLINE Vec turn_if_odd(size_t i, Vec a) { return i % 2 ? flip_bytes<kVecBytes - 1>(a) : a; }

void to_powers(Word* powers, const Word* half, size_t n) {
  GF2RING_REQUIRE(is_aligned(powers, sizeof(Vec)) && is_aligned(half, sizeof(Vec)));
  GF2RING_REQUIRE_OF_SECRET(has_zero_padding(half, n));
  const size_t count = ceil_div(n, kVecBits);
  const Vec* in = reinterpret_cast<const Vec*>(half);
  Vec* f = reinterpret_cast<Vec*>(powers);
  in_groups(count, [=]<size_t size>(size_t first, Vec(&)[size]) {
    GF2RING_UNROLL
    for (size_t i = 0; i < kSubfieldBlock; ++i)
      f[first + i] = i < size ? turn_if_odd(i, reverse_odd_bytes(in[first + i])) : zero();
  });
  for (size_t k = size_t{1} << bit_length(count / 2); k >= kSubfieldBlock; k /= 2)
    level_across_vectors(f, count, k);
  in_groups(count, [=]<size_t size>(size_t first, Vec(&g)[size]) {
    GF2RING_UNROLL
    for (size_t i = 0; i < size; ++i) g[i] = f[first + i];
    if constexpr (size > 3) g[0] ^= g[3];
    if constexpr (size > 2) g[1] ^= g[2];
    if constexpr (size > 3) g[2] ^= g[3];
    if constexpr (size > 1) g[0] ^= g[1];
    GF2RING_UNROLL
    for (size_t i = 0; i < size; ++i) g[i] = turn_if_odd(i, g[i]);
    levels_across_bytes<false>(g);
    GF2RING_UNROLL
    for (size_t i = 0; i < size; ++i) f[first + i] = levels_within_bytes<false>(g[i]);
  });
}

// Fills a half as fill_element does, but in whole vectors.
template <class At>
GF2RING_INLINE void fill_half(Word* half, size_t n, At at) {
  size_t bit = 0;
  for (; bit + kVecBits < n; bit += kVecBits) store(half + bit / kWordBits, at(bit));
  store(half + bit / kWordBits, at(bit) & first_bits(n - bit));
}

void from_product(Word* half, Word* product, size_t n) {
  GF2RING_REQUIRE(is_aligned(product, sizeof(Vec)));
  GF2RING_REQUIRE(disjoint(half, words_for(n), product, 2 * words_for(n)));
  const size_t count = ceil_div(2 * n, kVecBits);
  Vec* f = reinterpret_cast<Vec*>(product);
  f[-1] = zero();
  store(product + 2 * words_for(n), zero());
  in_groups(count, [=]<size_t size>(size_t first, Vec(&g)[size]) {
    GF2RING_UNROLL
    for (size_t i = 0; i < size; ++i) g[i] = levels_within_bytes<true>(f[first + i]);
    levels_across_bytes<true>(g);
    GF2RING_UNROLL
    for (size_t i = 0; i < size; ++i) g[i] = turn_if_odd(i, g[i]);
    if constexpr (size > 1) g[0] ^= g[1];
    if constexpr (size > 3) g[2] ^= g[3];
    if constexpr (size > 2) g[1] ^= g[2];
    if constexpr (size > 3) g[0] ^= g[3];
    GF2RING_UNROLL
    for (size_t i = 0; i < kSubfieldBlock; ++i) f[first + i] = i < size ? g[i] : zero();
  });
  for (size_t k = kSubfieldBlock; k < count; k *= 2) level_across_vectors(f, count, k);
  f[count] = zero();
  in_groups(count, [=]<size_t size>(size_t first, Vec(&)[size]) {
    GF2RING_UNROLL
    for (size_t i = 0; i < size; ++i)
      f[first + i] = reverse_odd_bytes(turn_if_odd(i, f[first + i]));
  });
  // s e_i = E_i + E_(i+1), for E_j = x^j + x^-j. Modulo x^r - 1, E_(n+1+i) = E_(n-i) = e_i.
  // So bit i of the half is u_i + u_(i+1), where u_i is the sum of bits n + i and n - i.
  const auto u = [=](size_t i) {
    if (i > n) return zero();
    const Word* const falling = product - kVecWords + ((n + 1) / kWordBits - i / kWordBits);
    return load_bits(product + i / kWordBits, n) ^
           reverse_bits(load_bits(falling, (n + 1) % kWordBits));
  };
  Vec next = u(0);
  fill_half(half, n, [&](size_t bit) GF2RING_INLINE_LAMBDA {
    const Vec here{next.v};
    next.v = u(bit + kVecBits).v;
    return here ^ funnel_shr(here, align<1>(here, next), 1);
  });
}

void halve(Word* half, const Word* palindrome, size_t r) {
  GF2RING_REQUIRE(r % 2 == 1);
  const size_t n = r / 2, count = ceil_div(r, kVecBits) + 2;
  Scratch scratch;
  Vec* whole = vectors(scratch, count);
  copy_padded(whole, count, palindrome, words_for(r));
  fill_half(half, n, [=](size_t bit) {
    return load_bits(as_words(whole), n + 1 + bit) ^ broadcast(~Word{0});
  });
}

// Bit j is f_(j-n-1) + f_(n-j) + 1, where f is zero outside [0, n).
void unhalve(Word* palindrome, const Word* half, size_t r) {
  const size_t n = r / 2, count = ceil_div(n, kVecBits), margin = count + 2;
  Scratch scratch;
  Vec* f = vectors(scratch, 2 * margin + count);
  copy_padded(f, margin, half, 0);
  copy_padded(f + margin, count + margin, half, count * kVecWords);
  fill_element(palindrome, r, [=](size_t i) {
    const size_t j = i * kWordBits, origin = margin * kVecBits;
    const Vec falling = reverse_bits(load_bits(as_words(f), origin + n - j - (kVecBits - 1)));
    return xor3(load_bits(as_words(f), origin + j - n - 1), falling, broadcast(~Word{0}));
  });
}

}  // namespace

const SubfieldKernels subfield_kernels = {
    halve, unhalve, to_powers, from_product, (kVecWords == 8 ? 26 : 37) * kOpCost / kVecBits,
};

}  // namespace gf2ring::GF2RING_ISA
