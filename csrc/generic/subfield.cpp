// The change of basis. For k a power of two, e_(k+i) = y^k e_i + e_(k-1-i). So for k from the top
// down, in every block of 2k coefficients, the upper half is reflected and added to the lower.
//
// Every reflection of two bytes or more takes odd bytes to even ones, and likewise for vectors. So
// once the odd bytes, and the odd vectors, are reversed in place, the levels above a byte only move
// bytes, and those above a vector are plain additions.
#include "core/subfield.h"

#include "generic/bit_moves.h"

namespace gf2ring::GF2RING_ISA {
namespace {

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
template <bool inverse, size_t bytes = 1>
GF2RING_INLINE Vec levels_across_bytes(Vec a) {
  if constexpr (bytes < kVecBytes) {
    if constexpr (!inverse) a = levels_across_bytes<inverse, 2 * bytes>(a);
    a = xor_and(a, flip_bytes<2 * bytes - 1>(a), lower_halves<8 * bytes>());
    if constexpr (inverse) a = levels_across_bytes<inverse, 2 * bytes>(a);
  }
  return a;
}

// The level with blocks of 2k vectors.
GF2RING_INLINE void level_across_vectors(Vec* f, size_t count, size_t k) {
  for (size_t i = k; i < count; i = (i + 1) | k) f[i ^ (2 * k - 1)] ^= f[i];
}

GF2RING_INLINE Vec reverse_odd_bytes(Vec a) {
  return select(lower_halves<8>(), a, flip_bits<7>(a));
}

// Calls visit(i, turn) for each vector, where turn reverses the bytes of the odd ones.
template <class Visit>
GF2RING_INLINE void for_vectors(size_t count, Visit visit) {
  const auto keep = [](Vec a) { return a; };
  for (size_t i = 0; i + 1 < count; i += 2) {
    visit(i, keep);
    visit(i + 1, [](Vec a) { return flip_bytes<kVecBytes - 1>(a); });
  }
  if (count % 2) visit(count - 1, keep);
}

void to_powers(Word* powers, const Word* half, size_t n) {
  const size_t count = ceil_div(n, kVecBits);
  const Vec* in = reinterpret_cast<const Vec*>(half);
  Vec* f = reinterpret_cast<Vec*>(powers);
  for_vectors(count, [=](size_t i, auto turn) { f[i] = turn(reverse_odd_bytes(in[i])); });
  for (size_t k = size_t{1} << bit_length(count / 2); k; k /= 2) level_across_vectors(f, count, k);
  for_vectors(count, [=](size_t i, auto turn) {
    f[i] = levels_within_bytes<false>(levels_across_bytes<false>(turn(f[i])));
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
  const size_t count = ceil_div(2 * n, kVecBits);
  Vec* f = reinterpret_cast<Vec*>(product);
  f[-1] = zero();
  store(product + 2 * words_for(n), zero());
  for_vectors(count, [=](size_t i, auto turn) {
    f[i] = turn(levels_across_bytes<true>(levels_within_bytes<true>(f[i])));
  });
  for (size_t k = 1; k < count; k *= 2) level_across_vectors(f, count, k);
  f[count] = zero();
  for_vectors(count, [=](size_t i, auto turn) { f[i] = reverse_odd_bytes(turn(f[i])); });
  // Modulo x^r - 1, e_(2n-i) = e_i and e_n = 0.
  fill_half(half, n, [=](size_t bit) {
    return f[bit / kVecBits] ^ reverse_bits(load_bits(product - kVecWords, 2 * n + 1 - bit));
  });
}

void halve(Word* half, const Word* palindrome, size_t r) {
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
    halve, unhalve, to_powers, from_product, (kVecWords == 8 ? 32 : 60) * kOpCost / kVecBits,
};

}  // namespace gf2ring::GF2RING_ISA
