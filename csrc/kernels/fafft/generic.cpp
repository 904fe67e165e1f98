// A product of 64 * 2^L bits is evaluated at the 2^L points v[L + 32] + span(v[0 .. L)) of
// GF(2^64). Their conjugates under squaring are 64 * 2^L distinct points, so the values fix it.
// After the radix conversions its bits are 64 rows of 2^L, and column i becomes field element i.
//
// A longer product has rows past 63, which decoding mistakes for sums of the first 64. Two things
// find those rows without a transform of twice the size: a second and smaller transform, and for
// what passes both, a product of the operands' top words.
#include "base/contract.h"
#include "kernels/fafft/butterflies.h"
#include "kernels/fafft/fafft.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr Map kWorthMaps[1 << kMaxDrop] = {
    as_encoding(kWorth<0>), as_encoding(kWorth<1>), as_encoding(kWorth<2>), as_encoding(kWorth<3>),
    as_encoding(kWorth<4>), as_encoding(kWorth<5>), as_encoding(kWorth<6>), as_encoding(kWorth<7>)};
constexpr Map kExcessMaps[kMaxDrop] = {as_decoding(kDecodeExcess<1>), as_decoding(kDecodeExcess<2>),
                                       as_decoding(kDecodeExcess<3>)};
constexpr Map kExcessAliasMaps[kMaxDrop] = {
    as_decoding(kExcessAlias<1>), as_decoding(kExcessAlias<2>), as_decoding(kExcessAlias<3>)};
constexpr Map kAliasMap = as_decoding(kAlias);

constexpr double kTileCost = kTile * kTileOperations / 3 * kOpCost;

// One transform of 2^levels points, and a second of 2^(levels - drop) unless drop is zero.
struct Shape {
  unsigned levels, drop = 0;

  // For a product that is unknown in this many words.
  explicit Shape(size_t unknown)
      : levels(static_cast<unsigned>(larger(kTileLevels, bit_length(unknown - 1)))) {
    for (unsigned d = kMaxDrop; d > 0; --d) {
      if (levels <= kTileLevels + d) continue;
      const size_t first = size_t{1} << (levels - 1);
      if (unknown > first + (first >> d)) continue;
      --levels, drop = d;
      return;
    }
  }

  size_t tiles() const { return size_t{1} << (levels - kTileLevels); }
  size_t more_tiles() const { return drop ? tiles() >> drop : 0; }
  size_t vectors() const { return kTile * (tiles() + more_tiles()); }
};

size_t in_whole_blocks(size_t words) { return round_up(ceil_div(words, kVecWords), kBlock); }

// Calls copy(vectors, count, first word, words) for each digit of a string that has these words.
// Threads share that, since it is the first touch of much memory.
template <class Copy>
void for_each_digit(Digits p, size_t words, size_t threads, const Copy& copy) {
  for_each_task(p.size(), kDigit * kPassCost, threads, [&](size_t d) {
    const size_t done = d * kDigit * kVecWords;
    copy(p[d], p.length(d), done, smaller(words - done, kDigit * kVecWords));
  });
}

void convert_words(Digits room, const Word* a, size_t words, size_t threads) {
  for_each_digit(room, words, threads, [=](Vec* digit, size_t count, size_t first, size_t n) {
    copy_padded(digit, count, a + first, n);
  });
  convert_basis<kForward>(room, threads);
}

// The rows of a column. Those of a long string are too many streams for a CPU to foresee, so this
// asks for a later column's.
Rows column(Digits p, size_t t, size_t columns, size_t end = ~size_t{0}) {
  constexpr size_t kLine = 64 / sizeof(Vec), kAhead = 2 * kLine, kCached = (1 << 20) / sizeof(Vec);
  if (p.count >= kCached && t % kLine == 0) rows_of(p, t + kAhead, columns, end).prefetch_all();
  return rows_of(p, t, columns, end);
}

// The tiles of both transforms, before their butterflies.
void encode(Vec* values, Shape shape, Digits room, const Word* a, size_t words, size_t threads) {
  convert_words(room, a, words, threads);
  const size_t tiles = shape.tiles(), more = shape.more_tiles();
  for_each_task(tiles + more, kTileCost, threads, [&](size_t t) {
    Vec* const tile = values + t * kTile;
    rows_to_tile(tile, t < tiles ? column(room, t, tiles) : column(room, t - tiles, more),
                 kWorthMaps);
    convert_tile<kForward>(tile);
  });
}

// Uses up the values. The vectors past as many as those must be in place.
void decode(Digits product, Shape shape, Vec* values, size_t threads) {
  const size_t tiles = shape.tiles(), more = shape.more_tiles(), excess = kTile * tiles;
  for_each_task(tiles, kTileCost, threads, [&](size_t t) {
    convert_tile<kBackward>(values + t * kTile);
    tile_to_rows(column(product, t, tiles, excess), values + t * kTile, nullptr);
  });
  // What those rows do not explain of the second transform's values is due to the excess.
  for_each_task(more, (2 << shape.drop) * kTileCost, threads, [&](size_t t) {
    Vec *const tile = values + excess + t * kTile, *const explained = values + t * kTile;
    convert_tile<kBackward>(tile);
    rows_to_tile(explained, column(product, t, more, excess), kWorthMaps);
    for (size_t i = 0; i < kTile; ++i) tile[i] ^= explained[i];
    tile_to_rows(column(product, excess + t, more), tile, &kExcessMaps[shape.drop - 1]);
    if (const Rows known = rows_of(product, shape.vectors() + t, more); known.count) {
      add_rows(rows_of(product, excess + t, more), known, kExcessAliasMaps[shape.drop - 1]);
    }
  });
  const size_t columns = smaller(tiles, larger(product.count, excess) - excess);
  for_each_task(columns, kTileCost, threads, [&](size_t t) {
    add_rows(column(product, t, tiles, excess), column(product, excess + t, tiles), kAliasMap);
  });
  convert_basis<kBackward>(product, threads);
}

// Up to half the size of the last transform, the top words are converted as if they were alone.
size_t top_words(size_t words, unsigned drop) {
  const size_t first = size_t{1} << (bit_length(2 * words) - 1), last = first >> drop;
  const size_t found = drop ? first + last : first;
  if (last < kTile * kVecWords || 2 * words < found || 2 * words > found + last / 2) return 0;
  return 2 * words - found;
}

void multiply(const ProductNode& node, Word* out, const Word* a, const Word* b, Word* work,
              ProductJob& job) {
  const ProductNode* const child = node.child[0];
  const size_t words = node.words, top = child ? child->words : 0, threads = job.threads;
  GF2RING_REQUIRE(0 < words && words <= words_for(kMaxR));
  GF2RING_REQUIRE(disjoint(out, 2 * words, a, words) && disjoint(out, 2 * words, b, words));
  GF2RING_REQUIRE(is_aligned(job.tape, sizeof(Vec)));
  const Shape shape(2 * words - top);
  GF2RING_REQUIRE(!child || top == top_words(words, shape.drop));
  const bool replaying = job.mode == ProductJob::kReplaying;
  Scratch scratch;
  const size_t count = in_whole_blocks(2 * words);
  Vec* const spare = vectors(scratch, larger(spaced(count), shape.vectors()));
  const Digits product{spare, count};
  if (child) {
    // The top words of a product depend on as many of each operand, and so do their conversions.
    ProductJob plain{.threads = threads};
    child->kernel(*child, out, a + words - top, b + words - top, work, plain);
    convert_words({spare + spaced(shape.vectors()), count - shape.vectors()}, out + top, top,
                  threads);
  }
  // Until the end `out` is free, and serves the first request that fits it.
  bool out_is_free = true;
  const auto take = [&](size_t n) {
    const size_t skipped = (0 - reinterpret_cast<uintptr_t>(out)) % sizeof(Vec) / sizeof(Word);
    if (!out_is_free || skipped + n * kVecWords > 2 * words) return vectors(scratch, n);
    out_is_free = false;
    return as_vectors(out + skipped);
  };
  Vec* const a_values = take(shape.vectors());
  Vec* const b_values = job.mode == ProductJob::kPlain ? spare : as_vectors(job.tape);

  const size_t room = in_whole_blocks(words);
  encode(a_values, shape, {spare, room}, a, words, threads);
  if (!replaying) encode(b_values, shape, {take(spaced(room)), room}, b, words, threads);

  const auto convolve = [&](size_t at, unsigned levels) {
    Vec* const diagonals = b_values == spare ? nullptr : b_values + shape.vectors() + at / 4 * 3;
    Convolution{a_values + at, b_values + at, diagonals, replaying, levels}.run(levels, 0, threads);
  };
  convolve(0, shape.levels);
  if (shape.drop) convolve(kTile * shape.tiles(), shape.levels - shape.drop);

  decode(product, shape, a_values, threads);
  for_each_digit(product, 2 * words, threads, [=](Vec* digit, size_t, size_t first, size_t n) {
    fill_words(out + first, n, [=](size_t i) { return digit[i / kVecWords]; });
  });
}

size_t tape_words(size_t words, size_t top) {
  return Shape(2 * words - top).vectors() / 4 * 7 * kVecWords;
}

double cost(size_t words, size_t top) {
  const Shape shape(2 * words - top);
  const double transform = (1.5 * shape.levels - 0.5) * kButterflyCost;
  const double aliased = smaller(ceil_div(top, kVecWords), shape.tiles()) / double(shape.tiles());
  const double tiles = (shape.drop ? 1.7 : 1 + 0.45 * aliased) * kTileOperations * kOpCost;
  const double basis = (90 + 4 * shape.levels) * kOpCost;
  return 200 + (transform + tiles) * shape.vectors() + basis * in_whole_blocks(2 * words + top);
}

}  // namespace

const FafftKernels fafft_kernels = {multiply, top_words, tape_words, cost};

}  // namespace gf2ring::GF2RING_ISA
