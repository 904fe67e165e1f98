// A product of 64 * 2^L bits is evaluated at the 2^L points v[L + 32] + span(v[0 .. L)) of
// GF(2^64). Their conjugates under squaring are 64 * 2^L distinct points, so the values fix it.
// After the radix conversions its bits are 64 rows of 2^L, and column i becomes field element i.
//
// A longer product has rows past 63, which decoding mistakes for sums of the first 64. Up to half
// as long again, a second and smaller transform tells them apart, in place of one of twice the
// size.
#include "base/contract.h"
#include "kernels/fafft/butterflies.h"
#include "kernels/fafft/fafft.h"

namespace gf2ring::GF2RING_ISA {
namespace {

constexpr unsigned kMaxDrop = 3;

constexpr Map kWorthMaps[1 << kMaxDrop] = {as_map(kWorth<0>), as_map(kWorth<1>), as_map(kWorth<2>),
                                           as_map(kWorth<3>), as_map(kWorth<4>), as_map(kWorth<5>),
                                           as_map(kWorth<6>), as_map(kWorth<7>)};
constexpr Map kExcessMaps[kMaxDrop] = {as_map(kDecodeExcess<1>), as_map(kDecodeExcess<2>),
                                       as_map(kDecodeExcess<3>)};
constexpr BitMatrix kAliasSelections = transposed(kAlias);

constexpr double kTileCost = kTile * kTileOperations / 3 * kOpCost;

// One transform of 2^levels points, and a second of 2^(levels - drop) unless drop is zero.
struct Shape {
  unsigned levels, drop = 0;

  explicit Shape(size_t words)
      : levels(static_cast<unsigned>(larger(kTileLevels, bit_length(2 * words - 1)))) {
    for (unsigned d = kMaxDrop; d > 0; --d) {
      if (levels <= kTileLevels + d) continue;
      const size_t first = size_t{1} << (levels - 1);
      if (2 * words > first + (first >> d)) continue;
      --levels, drop = d;
      return;
    }
  }

  size_t tiles() const { return size_t{1} << (levels - kTileLevels); }
  size_t more_tiles() const { return drop ? tiles() >> drop : 0; }
  size_t vectors() const { return kTile * (tiles() + more_tiles()); }
};

// Bits in the basis of the transform, in whole blocks.
struct Converted {
  Vec* first;
  size_t count;

  // The vectors start, start + stride, ... that lie below `end`.
  Rows rows(size_t start, size_t stride, size_t end = ~size_t{0}) const {
    end = smaller(end, count);
    return {first + start, stride, start < end ? ceil_div(end - start, stride) : 0};
  }
};

size_t in_whole_blocks(size_t words) { return round_up(ceil_div(words, kVecWords), kBlock); }

// The tiles of both transforms, before their butterflies.
void encode(Vec* values, Shape shape, Converted room, const Word* a, size_t words, size_t threads) {
  copy_padded(room.first, room.count, a, words);
  convert_basis<kForward>(room.first, room.count, threads);
  const size_t tiles = shape.tiles(), more = shape.more_tiles();
  for_each_task(tiles + more, kTileCost, threads, [&](size_t t) {
    Vec* const tile = values + t * kTile;
    rows_to_tile(tile, t < tiles ? room.rows(t, tiles) : room.rows(t - tiles, more), kWorthMaps);
    convert_tile<kForward>(tile);
  });
}

// Uses up the values.
void decode(Converted product, Shape shape, Vec* values, size_t threads) {
  const size_t tiles = shape.tiles(), more = shape.more_tiles(), excess = kTile * tiles;
  for_each_task(tiles, kTileCost, threads, [&](size_t t) {
    convert_tile<kBackward>(values + t * kTile);
    tile_to_rows(product.rows(t, tiles, excess), values + t * kTile, nullptr);
  });
  // What those rows do not explain of the second transform's values is due to the excess.
  for_each_task(more, (2 << shape.drop) * kTileCost, threads, [&](size_t t) {
    Vec *const tile = values + excess + t * kTile, *const explained = values + t * kTile;
    convert_tile<kBackward>(tile);
    rows_to_tile(explained, product.rows(t, more, excess), kWorthMaps);
    for (size_t i = 0; i < kTile; ++i) tile[i] ^= explained[i];
    tile_to_rows(product.rows(excess + t, more), tile, &kExcessMaps[shape.drop - 1]);
    for (size_t column = t; column < tiles; column += more) {
      add_rows(product.rows(column, tiles, excess), product.rows(excess + column, tiles),
               kAliasSelections);
    }
  });
  convert_basis<kBackward>(product.first, product.count, threads);
}

void multiply(Word* out, const Word* a, const Word* b, size_t words, const ProductJob& job) {
  GF2RING_REQUIRE(0 < words && words <= words_for(kMaxR));
  GF2RING_REQUIRE(disjoint(out, 2 * words, a, words) && disjoint(out, 2 * words, b, words));
  GF2RING_REQUIRE(is_aligned(job.tape, sizeof(Vec)));
  const Shape shape(words);
  const bool replaying = job.mode == ProductJob::kReplaying;
  Scratch scratch;
  Vec *const a_values = vectors(scratch, shape.vectors()), *const spare =
                                                               vectors(scratch, shape.vectors());
  Vec* const b_values = job.mode == ProductJob::kPlain ? spare : as_vectors(job.tape);

  // Each operand is converted in memory that is not in use yet, which for a long one is `out`.
  Converted room{spare, in_whole_blocks(words)};
  encode(a_values, shape, room, a, words, job.threads);
  if (!replaying) {
    const size_t skipped = (0 - reinterpret_cast<uintptr_t>(out)) % sizeof(Vec) / sizeof(Word);
    const bool fits = skipped + room.count * kVecWords <= 2 * words;
    room.first = fits ? as_vectors(out + skipped) : vectors(scratch, room.count);
    encode(b_values, shape, room, b, words, job.threads);
  }

  Convolution{a_values, b_values, replaying, shape.levels}.run(shape.levels, 0, job.threads);
  if (shape.drop) {
    const size_t at = kTile * shape.tiles();
    const unsigned levels = shape.levels - shape.drop;
    Convolution{a_values + at, b_values + at, replaying, levels}.run(levels, 0, job.threads);
  }

  decode({spare, in_whole_blocks(2 * words)}, shape, a_values, job.threads);
  fill_words(out, 2 * words, [=](size_t i) { return spare[i / kVecWords]; });
}

size_t points(size_t words) { return Shape(words).vectors() * kVecWords; }

double cost(size_t words) {
  const Shape shape(words);
  const double transform = (1.5 * shape.levels - 0.5) * kButterflyCost;
  const double tiles = (shape.drop ? 2.1 : 1) * kTileOperations * kOpCost;
  const double basis = (90 + 4 * shape.levels) * kOpCost;
  return 200 + (transform + tiles) * shape.vectors() + basis * in_whole_blocks(2 * words);
}

}  // namespace

const FafftKernels fafft_kernels = {multiply, points, cost};

}  // namespace gf2ring::GF2RING_ISA
