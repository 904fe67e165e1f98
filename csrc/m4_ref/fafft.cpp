// Layer i of the butterflies pairs the points whose indices p differ in bit i, and its twiddle is
// v + w, where v = v_(l+16-i) and w is the sum of v_(j-i) over the set bits j > i of p. The
// product by v is a fixed circuit. w lies in a subfield, and is multiplied there.
#include "m4_ref/fafft.h"

#include "m4_ref/linear.h"
#include "m4_ref/radix.h"

namespace gf2ring::m4_ref {
namespace {

constexpr size_t kSlice = 32;      // words in a slice, and points in it
constexpr size_t kLaneLayers = 5;  // the layers that pair two lanes of one slice

// The circuits for v_17, v_18, ..., in the order in which the forward transform meets them.
constexpr auto kAddTimesV = []<size_t... I>(std::index_sequence<I...>) {
  return std::array{&add_image<kTimesCantor<17 + I>>...};
}(std::make_index_sequence<std::bit_width(Transform::kMaxFactorWords)>{});

// Within the lane layers a pair of slices is kept rearranged: at layer i, bit j > i of a point's
// index is bit j - 1 of its lane, for j <= 5. These are the shares of w that vary with the lane.
constexpr auto kLaneTwiddles = [] {
  std::array<std::array<Word32, 16>, kLaneLayers + 1> w{};
  for (size_t i = 0; i < kLaneLayers; ++i) {
    for (size_t j = i + 1; j <= kLaneLayers; ++j) {
      for (size_t k = 0; k < 16; ++k) {
        w[i][k] ^= spread_bit(kCantor[j - i], k) & kLanesWithBit[j - 1];
      }
    }
  }
  return w;
}();

// low += w * high for w in GF(2^N), over which GF(2^32) is a vector space.
template <size_t N>
GF2RING_NOINLINE void add_times_w(Word32* low, const Word32* high, Word32 shared,
                                  const Word32* by_lane) {
  Word32 w[N];
  for (size_t k = 0; k < N; ++k) w[k] = spread_bit(shared, k) ^ by_lane[k];
  GF2RING_M4_UNROLL(1)
  for (size_t i = 0; i < kSlice; i += N) {
    Word32 product[N];
    multiply_inline<N>(product, w, high + i);
    add<N>(low + i, low + i, product);
  }
}

// The twiddles of one layer, for the pairs of slices that start at or after point `first`.
class Twiddle {
 public:
  Twiddle(size_t points, size_t layer, size_t first)
      : add_times_v_(kAddTimesV[std::countr_zero(points) - 1 - layer]),
        by_lane_(kLaneTwiddles[layer < kLaneLayers ? layer : kLaneLayers].data()),
        span_((first | kSlice) >> layer & ~size_t{1}) {
    for (size_t rest = first >> layer, j = 0; rest; rest >>= 1, ++j) {
      shared_ ^= spread_bit(Word32(rest), 0) & kCantor[j];
    }
  }

  // low += (v + w) * high.
  void add_product(Word32* low, const Word32* high) const {
    add_times_v_(low, high);
    if (span_ >> 8) {
      add_times_w<16>(low, high, shared_, by_lane_);
    } else if (span_ >> 4) {
      add_times_w<8>(low, high, shared_, by_lane_);
    } else if (span_ >> 2) {
      add_times_w<4>(low, high, shared_, by_lane_);
    } else if (span_) {
      add_times_w<2>(low, high, shared_, by_lane_);
    }
  }

 private:
  void (*add_times_v_)(Word32*, const Word32*);
  const Word32* by_lane_;
  size_t span_;  // its top bit j is that of the last v_j in any lane's w
  Word32 shared_ = 0;
};

GF2RING_NOINLINE void add_slice(Word32* out, const Word32* in) { add<kSlice>(out, out, in); }

template <size_t Bit>
void exchange_pair(Word32* slices) {
  GF2RING_M4_UNROLL(4)
  for (Word32* low = slices; low < slices + kSlice; low += 2) {
    Word32 x[2] = {low[0], low[1]}, y[2] = {low[kSlice], low[kSlice + 1]};
    for (size_t k = 0; k < 2; ++k) exchange_lanes<Bit>(x[k], y[k]);
    low[0] = x[0], low[1] = x[1];
    low[kSlice] = y[0], low[kSlice + 1] = y[1];
  }
}

constexpr std::array kExchangeLanes = {exchange_pair<0>, exchange_pair<1>, exchange_pair<2>,
                                       exchange_pair<3>, exchange_pair<4>};

template <bool Undo>
void butterflies(Word32* spectrum, size_t points, size_t layer) {
  const bool in_lanes = layer < kLaneLayers;
  const size_t stride = in_lanes ? kSlice : size_t{1} << layer;
  for (size_t first = 0; first < points; first += 2 * stride) {
    const Twiddle twiddle(points, layer, first);
    for (Word32* low = spectrum + first; low < spectrum + first + stride; low += kSlice) {
      if constexpr (Undo) {
        add_slice(low + stride, low);
        twiddle.add_product(low, low + stride);
        if (in_lanes) kExchangeLanes[layer](low);
      } else {
        if (in_lanes) kExchangeLanes[layer](low);
        twiddle.add_product(low, low + stride);
        add_slice(low + stride, low);
      }
    }
  }
}

}  // namespace

void Transform::forward(Word32* spectrum, Word32* f) const {
  const size_t slices = size_ / kSlice;
  memset(f + factor_words_, 0, (size_ / 2 - factor_words_) * sizeof(Word32));
  to_novel_basis(f, factor_words_);
  memset(spectrum, 0, size_ * sizeof(Word32));
  for (size_t i = 0; i < slices; ++i) {
    Word32 column[kSlice / 2];
    for (size_t j = 0; j < kSlice / 2; ++j) column[j] = f[j * slices + i];
    add_image<kEncode, kSlice / 2>(spectrum + i * kSlice, column);
  }
  for (size_t layer = std::countr_zero(size_); layer-- > 0;) {
    butterflies<false>(spectrum, size_, layer);
  }
}

void Transform::multiply(Word32* spectrum, const Word32* other) const {
  for (size_t i = 0; i < size_; i += kSlice) {
    m4_ref::multiply<32>(spectrum + i, spectrum + i, other + i);
  }
}

void Transform::backward(Word32* f, Word32* spectrum) const {
  const size_t slices = size_ / kSlice;
  for (size_t layer = 0; size_t{1} << layer < size_; ++layer) {
    butterflies<true>(spectrum, size_, layer);
  }
  for (size_t i = 0; i < slices; ++i) {
    Word32 column[kSlice] = {};
    add_image<kDecode>(column, spectrum + i * kSlice);
    for (size_t j = 0; j < kSlice; ++j) f[j * slices + i] = column[j];
  }
  from_novel_basis(f, 2 * factor_words_);
}

}  // namespace gf2ring::m4_ref
