#include "kernels/counters/flipping_vartime.h"

#include <utility>

#include "base/ct.h"
#include "base/interrupt.h"
#include "kernels/common/periodic.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr size_t kLongLoop = 4096;  // from this many columns or rotations on, loops poll

// Needs a word that is not zero.
GF2RING_INLINE unsigned lowest_bit(Word w) {
#ifdef GF2RING_GNU_DIALECT
  return static_cast<unsigned>(__builtin_ctzll(w));
#else
  return static_cast<unsigned>(ct::popcount(~w & (w - 1)));
#endif
}

// An unaligned load of a whole line's width touches two lines, which makes it the dearest
// instruction here. This one is done once: GCC would repeat it for each use of its value.
GF2RING_INLINE Vec load_once(const Word* p) {
  Vec a = load(p);
#ifdef __AVX512F__
  __asm__("" : "+v"(a.v));
#endif
  return a;
}

// Reads consecutive vectors of a string, from any bit on.
class Window {
 public:
  GF2RING_INLINE Window(const Word* string, size_t bit)
      : at_(string + bit / kWordBits), shift_(bit % kWordBits), ahead_(load_once(at_)) {}

  GF2RING_INLINE Vec next() {
    const Vec here = ahead_;
    ahead_ = load_once(at_ += kVecWords);
    // With four words, crossing the halves of a vector takes two shuffles.
    const Vec up = kVecWords == 4 ? load(at_ - 3) : align<1>(here, ahead_);
    return funnel_shr(here, up, shift_);
  }

 private:
  const Word* at_;
  unsigned shift_;
  Vec ahead_;
};

// x^j h, from the given word on.
GF2RING_INLINE Window column(const ParityChecks& h, uint32_t position, size_t word) {
  const size_t block = block_of(position, h.reciprocal);
  return {h.block[block] + word, h.r * (block + 1) - position};
}

// Adds columns on tiles of `size` vectors from `word` on, then on smaller ones for the rest.
template <size_t size>
GF2RING_INLINE void add_tiles(Word* syndrome, size_t word, const ParityChecks& h,
                              const uint32_t* positions, size_t count) {
  for (; word + (size - 1) * kVecWords < words_for(h.r); word += size * kVecWords) {
    Vec sums[size];
    GF2RING_UNROLL
    for (size_t v = 0; v < size; ++v) sums[v] = load(syndrome + word + v * kVecWords);
    if (count % 2) {
      Window first = column(h, positions[0], word);
      GF2RING_UNROLL
      for (size_t v = 0; v < size; ++v) sums[v] ^= first.next();
    }
    for (size_t i = count % 2; i < count; i += 2) {
      Window a = column(h, positions[i], word), b = column(h, positions[i + 1], word);
      GF2RING_UNROLL
      for (size_t v = 0; v < size; ++v) sums[v] = xor3(sums[v], a.next(), b.next());
    }
    GF2RING_UNROLL
    for (size_t v = 0; v < size; ++v) store(syndrome + word + v * kVecWords, sums[v]);
    if (count >= kLongLoop) poll_interrupt();
  }
  if constexpr (size > 1) add_tiles<size / 2>(syndrome, word, h, positions, count);
}

// Many columns need no shift of their own. Each starts at some byte of its block, and up to 7 bits
// further. Those with equal bits are summed by plain loads, and Horner's rule joins the 8 sums.
// Shifting spoils the last word of a tile, so tiles overlap by that word.
constexpr size_t kHornerTile = 13, kHornerWords = kHornerTile * kVecWords - 1;
constexpr size_t kHornerColumns = 20;  // the fewest that repay the shifts
static_assert(kHornerWords / 2 <= kMostOverhang);

// Adds columns on the tiles that are at least half full, and returns the number of words done.
size_t add_by_horner(Word* syndrome, const ParityChecks& h, const uint32_t* positions,
                     size_t count) {
  Scratch scratch;
  const auto starts = static_cast<const char**>(scratch.bytes(8 * count * sizeof(char*)));
  size_t sizes[8] = {};
  for (size_t i = 0; i < count; ++i) {
    const size_t block = block_of(positions[i], h.reciprocal),
                 bit = h.r * (block + 1) - positions[i];
    const char* bytes = reinterpret_cast<const char*>(h.block[block]);
    starts[bit % 8 * count + sizes[bit % 8]++] = bytes + bit / 8;
  }
  size_t word = 0;
  for (; word + kHornerWords / 2 < words_for(h.r); word += kHornerWords) {
    Vec sums[kHornerTile];
    GF2RING_UNROLL
    for (Vec& sum : sums) sum = zero();
    for (size_t bit = 7;; --bit) {
      for (size_t i = 0; i < sizes[bit]; ++i) {
        const char* bytes = starts[bit * count + i];
        starts[bit * count + i] = bytes + kHornerWords * sizeof(Word);
        GF2RING_UNROLL
        for (size_t v = 0; v < kHornerTile; ++v) sums[v] ^= load(bytes + v * sizeof(Vec));
      }
      if (bit == 0) break;
      GF2RING_UNROLL
      for (size_t v = 0; v < kHornerTile; ++v) {
        sums[v] = funnel_shr(sums[v], align<1>(sums[v], sums[smaller(v + 1, kHornerTile - 1)]), 1);
      }
    }
    sums[kHornerTile - 1] = sums[kHornerTile - 1] & first_bits(kVecBits - kWordBits);
    GF2RING_UNROLL
    for (size_t v = 0; v < kHornerTile; ++v) {
      Word* at = syndrome + word + v * kVecWords;
      store(at, load(at) ^ sums[v]);
    }
    if (count >= kLongLoop) poll_interrupt();
  }
  return word;
}

// Doubles a syndrome, and returns its weight.
GF2RING_INLINE uint32_t finish(Word* syndrome, const ParityChecks& h) {
  Vec weights = zero();
  for (size_t w = 0, words = words_for(h.r); w < words; w += kVecWords) {
    weights = add_words(weights, popcount_words(load(syndrome + w) & load(h.ones + w)));
  }
  double_up(syndrome, h.r);
  return static_cast<uint32_t>(sum_of_words(weights));
}

uint32_t set_columns(Word* syndrome, const ParityChecks& h, const uint32_t* positions,
                     size_t count) {
  for (size_t i = 0; i < count; i += 4) {
    const auto at = [&](size_t k) { return column(h, positions[smaller(i + k, count - 1)], 0); };
    Window a = at(0), b = at(1), c = at(2), d = at(3);
    for (size_t w = 0, words = words_for(h.r); w < words; w += kVecWords) {
      store(syndrome + w, load(syndrome + w) | a.next() | b.next() | c.next() | d.next());
    }
    if (i % kLongLoop == kLongLoop - 4) poll_interrupt();
  }
  return finish(syndrome, h);
}

uint32_t add_columns(Word* syndrome, const ParityChecks& h, const uint32_t* positions,
                     size_t count) {
  const size_t words = words_for(h.r);
  const bool many = count >= kHornerColumns && words > kHornerWords / 2;
  const size_t done = many ? add_by_horner(syndrome, h, positions, count) : 0;
  add_tiles<kVecWords == 8 ? 16 : 8>(syndrome, done, h, positions, count);
  return finish(syndrome, h);
}

// The counters of one vector of positions, a plane for each bit. They start at 2^bits - least, so
// those that reach `least` overflow, and are left holding the excess. Needs d < 2^bits.
template <size_t bits>
struct Counters {
  Vec planes[bits];
  Vec reached;

  static Counters starting_below(uint32_t least) {
    Counters start;
    for (size_t i = 0; i < bits; ++i) start.planes[i] = broadcast(0 - Word{(0 - least) >> i & 1});
    start.reached = broadcast(0 - Word{least == 0});
    return start;
  }

  // Adds the 2^level vectors at these offsets.
  template <size_t level>
  GF2RING_INLINE void add(const char* base, const uint32_t* offsets) {
    Vec carry = compress<level>(base, offsets);
    GF2RING_UNROLL
    for (size_t i = level; i < bits; ++i) {
      const Vec plane = planes[i];
      planes[i] = plane ^ carry;
      carry = plane & carry;
    }
    reached = reached | carry;
  }

 private:
  // A tree of full adders into the lowest planes, which returns its carry into plane `level`.
  template <size_t level>
  GF2RING_INLINE Vec compress(const char* base, const uint32_t* offsets) {
    if constexpr (level == 0) {
      return load(base + *offsets);
    } else {
      const Vec a = compress<level - 1>(base, offsets);
      const Vec b = compress<level - 1>(base, offsets + (1 << (level - 1)));
      Vec& plane = planes[level - 1];
      const Vec carry = majority(plane, a, b);
      plane = xor3(plane, a, b);
      return carry;
    }
  }
};

// The doubled syndrome at each of its 8 bit offsets, so that a rotation is a plain load at some
// byte. A row of zeros follows, which pads a support to a multiple of 8. It serves the first `span`
// coefficients of a block.
class Rotations {
 public:
  Rotations(Scratch& scratch, const Word* syndrome, uint32_t r, uint32_t d, size_t span)
      : d_(d),
        count_(round_up(d, 8)),
        length_(static_cast<uint32_t>(ceil_div(r, kVecBits) + ceil_div(span, kVecBits))),
        rows_(vectors(scratch, 9 * length_)),
        offsets_(static_cast<uint32_t*>(scratch.bytes(count_ * sizeof(uint32_t)))) {
    Vec* const rows = rows_;
    const size_t length = length_;
    for (size_t v = 0; v < length; ++v) {
      const Word* at = syndrome + v * kVecWords;
      const Vec here = load(at), up = load(at + 1);
      GF2RING_UNROLL
      for (unsigned bit = 0; bit < 8; ++bit) rows[bit * length + v] = funnel_shr(here, up, bit);
    }
    for (size_t v = 0; v < ceil_div(span, kVecBits); ++v) rows[8 * length + v] = zero();
    for (size_t i = d; i < count_; ++i) offsets_[i] = 8 * row_bytes();
  }

  void aim_at(const uint32_t* support) {
    uint32_t* const offsets = offsets_;
    const uint32_t stride = row_bytes();
    for (size_t i = 0, d = d_; i < d; ++i) offsets[i] = support[i] % 8 * stride + support[i] / 8;
  }

  template <size_t bits>
  GF2RING_INLINE void add_to(Counters<bits>& counters, size_t word) const {
    const char* base = reinterpret_cast<const char*>(as_words(rows_) + word);
    const uint32_t *offsets = offsets_, *end = offsets_ + count_;
    if (count_ % 16) {
      counters.template add<3>(base, offsets);
      offsets += 8;
    }
    for (; offsets != end; offsets += 16) counters.template add<4>(base, offsets);
  }

 private:
  uint32_t row_bytes() const { return length_ * static_cast<uint32_t>(sizeof(Vec)); }

  size_t d_, count_;
  uint32_t length_;
  Vec* rows_;
  uint32_t* offsets_;
};

// Counts 64 words of positions at a time, and then lists their hits, to save on branches.
template <size_t bits>
size_t select_with(uint32_t* positions, uint32_t* excess, const Word* syndrome,
                   const ParityChecks& h, uint32_t least, size_t span) {
  Scratch scratch;
  Rotations rotations(scratch, syndrome, h.r, h.d, span);
  const Counters<bits> start = Counters<bits>::starting_below(least);
  const size_t words = words_for(span);
  alignas(Vec) Word hits[kWordBits], planes[bits][kWordBits];
  size_t found = 0;
  for (uint32_t block = 0; block < h.blocks; ++block) {
    rotations.aim_at(h.support[block]);
    for (size_t first = 0; first < words; first += kWordBits) {
      Word occupied = 0;
      for (size_t w = 0; w < smaller(words - first, kWordBits); w += kVecWords) {
        Counters<bits> counters = start;
        rotations.add_to(counters, first + w);
        const Vec reached = counters.reached & load(h.ones + first + w);
        store(hits + w, reached);
        occupied |= Word{nonzero_words(reached)} << w;
        if (!excess) continue;
        GF2RING_UNROLL
        for (size_t i = 0; i < bits; ++i) store(planes[i] + w, counters.planes[i]);
      }
      for (; occupied; occupied &= occupied - 1) {
        const size_t w = lowest_bit(occupied), origin = block * h.r + (first + w) * kWordBits;
        Word word = hits[w];
        do {
          const unsigned bit = lowest_bit(word);
          if (excess) {
            Word value = 0;
            GF2RING_UNROLL
            for (size_t i = 0; i < bits; ++i) value |= (planes[i][w] >> bit & 1) << i;
            excess[found] = static_cast<uint32_t>(value);
          }
          positions[found++] = static_cast<uint32_t>(origin + bit);
        } while (word &= word - 1);
      }
      if (h.d >= kLongLoop) poll_interrupt();
    }
  }
  return found;
}

// Calls run(Bits<bits>{}), with enough bits for counters up to d.
template <size_t bits>
struct Bits {};
template <class Run>
GF2RING_INLINE auto with_bits(uint32_t d, Run run) {
  return d < 16    ? run(Bits<4>{})
         : d < 128 ? run(Bits<7>{})
         : d < 512 ? run(Bits<9>{})
                   : run(Bits<bit_length(kMaxDecoderR)>{});
}

size_t select_in_span(uint32_t* positions, uint32_t* excess, const Word* syndrome,
                      const ParityChecks& h, uint32_t least, size_t span) {
  return with_bits(h.d, [&]<size_t bits>(Bits<bits>) {
    return select_with<bits>(positions, excess, syndrome, h, least, span);
  });
}

void count_all(Word* planes, const Word* syndrome, const ParityChecks& h) {
  Scratch scratch;
  Rotations rotations(scratch, syndrome, h.r, h.d, h.r);
  const size_t words = round_up(words_for(h.r), kMaxVecWords), used = bit_length(h.d);
  for (uint32_t block = 0; block < h.blocks; ++block, planes += used * words) {
    rotations.aim_at(h.support[block]);
    with_bits(h.d, [&]<size_t bits>(Bits<bits>) {
      for (size_t w = 0; w < words_for(h.r); w += kVecWords) {
        Counters<bits> counters = Counters<bits>::starting_below(0);
        rotations.add_to(counters, w);
        GF2RING_UNROLL
        for (size_t i = 0; i < bits; ++i) {
          if (i < used) store(planes + i * words + w, counters.planes[i]);
        }
        if (h.d >= kLongLoop) poll_interrupt();
      }
    });
  }
}

constexpr size_t kGroup = 4;

// The counters of n positions, as the weights of rotations' overlaps with the key.
template <size_t n, size_t... k>
GF2RING_INLINE void count_by_overlap(uint32_t* counters, const uint32_t* given,
                                     const Word* syndrome, const ParityChecks& h,
                                     std::index_sequence<k...>) {
  const uint32_t blocks[] = {block_of(given[k], h.reciprocal)...};
  const Word* const keys[] = {h.block[blocks[k]]...};
  Window windows[] = {{syndrome, given[k] - blocks[k] * h.r}...};
  Vec sums[n + 1] = {};
  const auto add = [&](size_t w, auto within) GF2RING_INLINE_LAMBDA {
    ((sums[k] = add_words(sums[k], popcount_words(within(windows[k].next() & load(keys[k] + w))))),
     ...);
  };
  const size_t last = (h.r - 1) / kVecBits * kVecWords;
  for (size_t w = 0; w < last; w += kVecWords) add(w, [](Vec checks) { return checks; });
  add(last, [&](Vec checks) { return checks & load(h.ones + last); });
  GF2RING_UNROLL
  for (size_t i = 0; i < n; i += 2) {
    const Word both = sum_of_words(sums[i] | shl(sums[i + 1], 32));
    counters[i] = static_cast<uint32_t>(both);
    if (i + 1 < n) counters[i + 1] = static_cast<uint32_t>(both >> 32);
  }
}

// In groups of n, and then in a smaller one.
template <size_t n>
GF2RING_INLINE void count_by_overlap(uint32_t* counters, const uint32_t* given, size_t count,
                                     const Word* syndrome, const ParityChecks& h) {
  for (; count >= n; count -= n, counters += n, given += n) {
    count_by_overlap<n>(counters, given, syndrome, h, std::make_index_sequence<n>());
    if (count % kLongLoop < n && count >= kLongLoop) poll_interrupt();
  }
  if constexpr (n > 1) count_by_overlap<n - 1>(counters, given, count, syndrome, h);
}

// The counters of some coefficients of one block. Coefficient j reads from byte j / 8 on, and sums
// its checks where they lie, at bit j % 8. So the group shares all other arithmetic.
GF2RING_INLINE void count_group(uint32_t* counters, const uint32_t* js, size_t block,
                                const Word* syndrome, const ParityChecks& h) {
  const char* bytes = reinterpret_cast<const char*>(syndrome);
  uint32_t sums[kGroup] = {};
  for (const uint32_t *p = h.support[block], *end = p + h.d; p != end; ++p) {
    GF2RING_UNROLL
    for (size_t k = 0; k < kGroup; ++k) {
      uint32_t checks;
      memcpy(&checks, bytes + js[k] / 8 + *p / 8, sizeof checks);
      sums[k] += checks >> *p % 8 & 1u << js[k] % 8;
    }
  }
  for (size_t k = 0; k < kGroup; ++k) counters[k] = sums[k] >> js[k] % 8;
}

// select_among, by way of every counter.
size_t select_among_all(uint32_t* positions, const uint32_t* given, size_t count,
                        const Word* syndrome, const ParityChecks& h, uint32_t least) {
  Scratch scratch;
  Word* reached = scratch.zeroed_words(words_for(h.blocks * h.r));
  for (size_t i = select_in_span(positions, nullptr, syndrome, h, least, h.r); i--;) {
    reached[positions[i] / kWordBits] |= Word{1} << positions[i] % kWordBits;
  }
  size_t found = 0;
  for (size_t i = 0; i < count; ++i) {
    positions[found] = given[i];
    found += reached[given[i] / kWordBits] >> given[i] % kWordBits & 1;
  }
  return found;
}

void count_among(uint32_t* counters, const uint32_t* given, size_t count, const Word* syndrome,
                 const ParityChecks& h) {
  // Only the widest vectors have an instruction that counts bits.
  if (kVecWords == 8 && h.r < h.d * kVecBits) {
    return count_by_overlap<kGroup>(counters, given, count, syndrome, h);
  }
  for (size_t i = 0, groups = 0; i < count;) {
    const uint32_t block = block_of(given[i], h.reciprocal), first = block * h.r;
    uint32_t js[kGroup] = {}, group[kGroup];
    size_t size = 0;
    for (; size < kGroup && i < count && given[i] - first < h.r; ++i) js[size++] = given[i] - first;
    count_group(group, js, block, syndrome, h);
    for (size_t k = 0; k < size; ++k) *counters++ = group[k];
    if (++groups % (kLongLoop / kGroup) == 0) poll_interrupt();
  }
}

// How many parts of a light syndrome to lay over each other. The union must stay too thin to reach
// `least` by chance, and each of the about weight / d errors then costs a counter in every part.
size_t parts_to_fold(const ParityChecks& h, uint32_t least, uint64_t weight) {
  const uint64_t d = h.d, most = smaller(h.r / kVecBits, 16);
  size_t parts = 1;
  for (uint64_t n = 3;
       n <= most && n * n * weight <= d * d && 2 * n * weight * d <= uint64_t{least} * h.r; ++n) {
    parts = n;
  }
  return parts;
}

// Counter j of the union of the syndrome's windows at 0, span, 2 span and so on bounds the counters
// j, j + span, j + 2 span and so on. So a short count rules out nearly all positions.
size_t select_by_folding(uint32_t* positions, uint32_t* excess, const Word* syndrome,
                         const ParityChecks& h, uint32_t least, size_t parts) {
  const size_t words = round_up(words_for(h.r), kVecWords);
  const size_t stride = round_up(ceil_div(words, parts), kVecWords), span = stride * kWordBits;
  Scratch scratch;
  Word* const folded = scratch.words(words + stride + kVecWords);
  for (size_t w = 0; w <= words + stride; w += kVecWords) {
    Vec any = zero();
    for (size_t from = w; from < smaller(w + words, words_for(2 * h.r)); from += stride) {
      any = any | load(syndrome + from);
    }
    store(folded + w, any);
  }
  const size_t hits = select_in_span(positions, nullptr, folded, h, least, span);
  if (hits * parts > h.blocks * h.d)
    return select_in_span(positions, excess, syndrome, h, least, h.r);

  const auto suspects = static_cast<uint32_t*>(scratch.bytes(hits * parts * sizeof(uint32_t)));
  size_t count = 0;
  for (size_t first = 0, last = 0; first < hits; first = last) {
    const size_t end = (block_of(positions[first], h.reciprocal) + 1) * h.r;
    while (last < hits && positions[last] < end) ++last;
    for (size_t offset = 0; offset < h.r; offset += span) {
      for (size_t i = first; i < last && positions[i] + offset < end; ++i) {
        suspects[count++] = static_cast<uint32_t>(positions[i] + offset);
      }
    }
  }
  count_among(positions, suspects, count, syndrome, h);
  size_t found = 0;
  for (size_t i = 0; i < count; ++i) {
    if (positions[i] < least) continue;
    if (excess) excess[found] = positions[i] - least;
    positions[found++] = suspects[i];
  }
  return found;
}

size_t select_all(uint32_t* positions, uint32_t* excess, const Word* syndrome, uint32_t weight,
                  const ParityChecks& h, uint32_t least) {
  const size_t parts = parts_to_fold(h, least, weight);
  return parts > 1 ? select_by_folding(positions, excess, syndrome, h, least, parts)
                   : select_in_span(positions, excess, syndrome, h, least, h.r);
}

size_t select_among(uint32_t* positions, const uint32_t* given, size_t count, const Word* syndrome,
                    const ParityChecks& h, uint32_t least) {
  // A vector of counters costs about as much as two single ones.
  if (count * kVecBits > 2 * h.blocks * h.r) {
    return select_among_all(positions, given, count, syndrome, h, least);
  }
  count_among(positions, given, count, syndrome, h);
  size_t found = 0;
  for (size_t i = 0; i < count; ++i) {
    const bool reached = positions[i] >= least;
    positions[found] = given[i];
    found += reached;
  }
  return found;
}

// Adding 2^(bits - 1) - least to an integer's lower bits carries into its top bit if it is enough.
size_t list_at_least(uint32_t* indices, const void* integers, size_t count, size_t width,
                     uint32_t least) {
  constexpr size_t kVectors = 8, kStride = kVectors * sizeof(Vec);
  const unsigned bits = 8 * static_cast<unsigned>(width), log_width = bit_length(width) - 1;
  const Word lowest = ~Word{0} / ((Word{1} << bits) - 1), tops = lowest << (bits - 1);
  const Vec top = broadcast(tops), gap = broadcast(tops - lowest * least);
  const size_t size = count * width;
  size_t found = 0;
  alignas(Vec) Word hits[kVectors * kVecWords], tail[kVectors * kVecWords];
  for (size_t first = 0; first < size; first += kStride) {
    const char* bytes = static_cast<const char*>(integers) + first;
    if (first + kStride > size) {
      memset(tail, 0, sizeof tail);
      bytes = static_cast<const char*>(memcpy(tail, bytes, size - first));
    }
    Vec any = zero();  // a carry leaves an integer only if that one is enough
    GF2RING_UNROLL
    for (size_t v = 0; v < kVectors; ++v) {
      const Vec x = load(bytes + v * sizeof(Vec));
      any = any | add_words(x, gap) | x;
    }
    if (!nonzero_words(any & top)) continue;
    Word occupied = 0;
    GF2RING_UNROLL
    for (size_t v = 0; v < kVectors; ++v) {
      const Vec x = load(bytes + v * sizeof(Vec));
      const Vec reached = (add_words(andnot(top, x), gap) | x) & top;
      store(hits + v * kVecWords, reached);
      occupied |= Word{nonzero_words(reached)} << v * kVecWords;
    }
    for (; occupied; occupied &= occupied - 1) {
      const size_t w = lowest_bit(occupied);
      for (Word word = hits[w]; word; word &= word - 1) {
        const size_t index = (first + w * sizeof(Word) + lowest_bit(word) / 8) >> log_width;
        if (index < count) indices[found++] = static_cast<uint32_t>(index);
      }
    }
  }
  return found;
}

}  // namespace

const FlippingKernels flipping_kernels = {double_up,    add_columns, set_columns, select_all,
                                          select_among, count_among, count_all,   list_at_least};

}  // namespace gf2ring::GF2RING_ISA
