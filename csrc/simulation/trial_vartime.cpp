#include "simulation/trial_vartime.h"

#include <algorithm>

#include "base/contract.h"
#include "base/scratch.h"
#include "kernels/rotation/rotation.h"

namespace gf2ring::mdpc {
namespace {

constexpr uint32_t kColumnsPerScan = 12;  // the cost of listing the wrong positions

}  // namespace

Trial::Trial(const Settings& settings, Backend backend)
    : problem(settings.r, settings.blocks),
      backend_(backend),
      kernels_(flipping_kernels_for(backend)),
      ones_(words_for(settings.r)),
      syndrome_(doubled_words(settings.r)),
      checks_{settings.r,   settings.d, settings.blocks, reciprocal_of(settings.r),
              ones_.data(), blocks_,    supports_} {
  std::fill_n(ones_.data(), words_for(settings.r), ~Word{0});
  ones_.data()[words_for(settings.r) - 1] = top_word_mask(settings.r);
}

void Trial::load_key() {
  for (size_t block = 0; block < checks_.blocks; ++block) {
    Support& h = problem.h[block];
    kernels_.repeat(h.words(), checks_.r);
    blocks_[block] = h.words();
    supports_[block] = h.positions().data();
  }
}

void Trial::begin() {
  error_known_ = true;
  flip_count_ = 0;
  wrong_ = static_cast<uint32_t>(problem.error.positions().size());
  std::fill_n(syndrome_.data(), words_for(checks_.r), 0);
  add_columns(problem.error.positions());
}

void Trial::begin(const Word* syndrome, bool error_known) {
  if (!error_known) problem.error.clear(checks_.blocks * checks_.r);
  error_known_ = error_known;
  flip_count_ = 0;
  wrong_ = static_cast<uint32_t>(problem.error.positions().size());
  std::copy_n(syndrome, words_for(checks_.r), syndrome_.data());
  add_columns({});
}

void Trial::add_columns(Positions positions) {
  weight_ = kernels_.add_columns(syndrome_.data(), checks_, positions.data(), positions.size());
}

void Trial::flip(Positions positions) {
  if (positions.empty()) return;
  Word* error = problem.error.words();
  uint32_t spoilt = 0;
  for (uint32_t position : positions) {
    Word& word = error[position / kWordBits];
    word ^= Word{1} << position % kWordBits;
    spoilt += word >> position % kWordBits & 1;
  }
  flip_count_ += static_cast<uint32_t>(positions.size());
  wrong_ += 2 * spoilt - static_cast<uint32_t>(positions.size());
  if (error_known_ && wrong_ == 0) {
    weight_ = 0;  // no need to compute the syndrome of nothing
  } else if (error_known_ && wrong_ + kColumnsPerScan < positions.size()) {
    restart_from_wrong();
  } else {
    add_columns(positions);
  }
}

void Trial::restart_from_wrong() {
  Scratch scratch;
  const auto wrong = static_cast<uint32_t*>(scratch.bytes(wrong_ * sizeof(uint32_t)));
  uint32_t* next = wrong;
  for_each_one(problem.error.words(), checks_.blocks * checks_.r,
               [&](uint32_t position) { *next++ = position; });
  GF2RING_REQUIRE(next == wrong + wrong_);
  std::fill_n(syndrome_.data(), words_for(checks_.r), 0);
  add_columns({wrong, wrong_});
}

// The syndrome of x^v h_b has its ones at v + 2p. So any one of them gives d candidates for v.
void Trial::leave_near_codeword() {
  const uint32_t r = checks_.r, d = checks_.d;
  if (weight_ != d) return;
  uint32_t one = 0;
  while (!unsatisfied(one)) ++one;
  for (uint32_t block = 0; block < checks_.blocks; ++block) {
    std::vector<uint32_t> word = problem.h[block].positions();
    uint32_t first = r;
    for (uint32_t p : word) {
      const uint32_t v = (one + 2 * (r - p)) % r;
      const auto is_met = [&](uint32_t q) { return unsatisfied((v + 2 * q) % r); };
      if (v < first && std::all_of(word.begin(), word.end(), is_met)) first = v;
    }
    if (first == r) continue;
    for (uint32_t& p : word) p = block * r + (first + p) % r;
    return flip(word);
  }
}

void Trial::count_all(void* counters, size_t width, const Word* syndrome) const {
  const size_t r = checks_.r, bits = bit_length(checks_.d), words = bits * padded_words(r);
  Scratch scratch;
  Word* const planes = scratch.words(checks_.blocks * words);
  kernels_.count_all(planes, syndrome, checks_);
  for (size_t block = 0; block < checks_.blocks; ++block) {
    planes_to_integers(backend_, r, static_cast<char*>(counters) + block * r * width, width,
                       planes + block * words, bits);
  }
}

void Trial::estimate_bits(Word* bits) const {
  std::copy_n(problem.error.words(), words_for(checks_.blocks * checks_.r), bits);
  for (uint32_t position : problem.error.positions()) {
    bits[position / kWordBits] ^= Word{1} << position % kWordBits;
  }
}

void Trial::write_syndrome(Word* out) const {
  for (size_t i = 0; i < words_for(checks_.r); ++i) {
    out[i] = weight_ == 0 ? 0 : syndrome()[i] & ones_.data()[i];
  }
}

void Trial::write_estimate(Word* out) const {
  const size_t r = checks_.r, words = words_for(r);
  Scratch scratch;
  Word* const bits = scratch.zeroed_words(words_for(checks_.blocks * r) + 2);
  estimate_bits(bits);
  for (size_t block = 0; block < checks_.blocks; ++block, out += words) {
    const Word* const from = bits + block * r / kWordBits;
    const size_t shift = block * r % kWordBits;
    for (size_t i = 0; i < words; ++i) out[i] = from[i] >> shift | from[i + 1] << 1 << (63 - shift);
    out[words - 1] &= top_word_mask(r);
  }
}

}  // namespace gf2ring::mdpc
