#include "schemes/bike/secret_key.h"

#include <algorithm>
#include <array>

#include "base/contract.h"
#include "kernels/counters/counters.h"
#include "kernels/sampler/sampler.h"
#include "mdpc/engine.h"
#include "schemes/kem.h"

namespace gf2ring::bike {
namespace {

// The checks of a key that has been read.
struct KeyChecks {
  static constexpr size_t kPublic = 2;  // in place of a block

  void refuse_if(Word mask, const char* before, size_t block, const char* after) const {
    if (!ct::declassified(mask)) return;  // every honest key passes
    throw BadRow(
        row, before + (block == kPublic ? "the public key" : "h" + std::to_string(block)) + after);
  }

  void padding(const uint8_t* encoded, size_t block) const {
    refuse_if(padding_mask(encoded, set.r), "the secret key has a padding bit set in ", block,
              ": the unused high bits of its last byte must be zero");
  }

  void weight(size_t block) const {
    const Word found = counter_kernels_for(ring.backend()).weight(key.h[block], ring.words());
    refuse_if(~ct::equal_mask<Word>(found, set.d), "the secret key is damaged: ", block,
              " does not have the weight d of these parameters");
  }

  void support(size_t block) const {
    Word too_large = 0;
    for (size_t i = 0; i < set.d; ++i) too_large |= Word{set.r} - 1 - key.support[block][i];
    refuse_if(ct::sign_mask(too_large), "the secret key has an index of ", block,
              " that is out of range: each must be below r");

    Scratch scratch;
    Word* const listed = scratch.zeroed_words(ring.words());
    sampler_kernels_for(ring.backend())
        .add_support(listed, ring.words(), key.support[block], set.d, 0);
    refuse_if(difference_mask(listed, key.h[block], ring.words()),
              "the secret key's fields disagree: the indices of ", block,
              " are not the positions of its ones");
  }

  void public_key(const uint8_t* encoded) const {
    padding(encoded, kPublic);
    Scratch scratch;
    Word* const h = scratch.words(ring.words());
    decode_element(h, encoded, set.r);
    ring.mul(h, h, key.h[0]);
    refuse_if(difference_mask(h, key.h[1], ring.words()),
              "the secret key's fields disagree: ", kPublic, " in it is not h1 / h0");
  }

  const Parameters& set;
  const Ring& ring;
  const SecretKey& key;
  size_t row;
};

// Only the whole public key can vouch for mu, and computing it takes an inverse. So each thread
// keeps its latest ones, newest first. They are no secret, and are never trusted: one product
// checks that an entry is h1 / h0, whichever parameters it came from.
thread_local std::array<std::vector<uint8_t>, kRecentPublicKeys> recent;

bool has_recent_public_key(const Ring& ring, const Word* h0, const Word* h1, Bytes mu) {
  const auto found = std::find_if(recent.begin(), recent.end(), [&](const auto& key) {
    // mu is part of the public key.
    return key.size() == bytes_for(ring.r()) &&
           !ct::declassified(difference_mask(key.data(), mu.data, mu.size));
  });
  if (found == recent.end()) return false;
  std::rotate(recent.begin(), found, found + 1);
  if (padding_mask(recent[0].data(), ring.r())) return false;  // of a larger r
  Scratch scratch;
  Word* const h = scratch.words(ring.words());
  decode_element(h, recent[0].data(), ring.r());
  ring.mul(h, h, h0);
  return !ct::declassified(difference_mask(h, h1, ring.words()));  // every honest key passes
}

}  // namespace

void remember_public_key(const Parameters& set, const uint8_t* encoded) {
  if (!set.version.binds_key) return;
  std::rotate(recent.begin(), recent.end() - 1, recent.end());
  recent[0].assign(encoded, encoded + bytes_for(set.r));
}

void check_mu(const Parameters& set, const Ring& ring, size_t count, Rows secret_keys) {
  const Layout layout(set);
  if (!layout.mu) return;
  const size_t words = ring.words();
  Scratch scratch;
  const Table<Word> h0(scratch, count, words), h1(scratch, count, words),
      inverses(scratch, count, words);
  const auto mu = [&](size_t row) { return secret_keys[row] + layout.key.public_key; };
  for (size_t row = 0; row < count; ++row) {
    decode_element(h0[row], secret_keys[row] + layout.key.h[0], set.r);
    decode_element(h1[row], secret_keys[row] + layout.key.h[1], set.r);
  }
  if (count == 1 && has_recent_public_key(ring, h0[0], h1[0], {mu(0), layout.mu})) return;

  mdpc::make_engine(scratch, ring, set.d).inverse(inverses[0], h0[0], count);
  const Table<Word> h = h0;
  ring.mul_many(
      h[0], count, [&](size_t i) { return h1[i]; }, [&](size_t i) { return inverses[i]; });
  for (size_t row = 0; row < count; ++row) {
    const Word differs = difference_mask(as_bytes(h[row]), mu(row), layout.mu);
    if (!ct::declassified(differs)) continue;  // every honest key passes
    throw BadRow(row, "the secret key's fields disagree: mu is not the start of h1 / h0");
  }
  ct::declassify(h[count - 1], layout.element);  // the public key
  remember_public_key(set, as_bytes(h[count - 1]));
}

void load_secret_key(const Parameters& set, const Ring& ring, const SecretKey& key, Bytes bytes,
                     size_t row) {
  const Layout layout(set);
  const KeyLayout& at = bytes.size == layout.key.size ? layout.key : layout.short_key;
  GF2RING_REQUIRE(bytes.size == at.size);
  read_secret_key(set, key, at, bytes.data);

  const KeyChecks check{set, ring, key, row};
  for (size_t block = 0; block < 2; ++block) {
    check.padding(bytes.data + at.h[block], block);
    check.weight(block);
    if (at.has_supports) {
      check.support(block);
    } else {
      counter_kernels_for(ring.backend())
          .support(key.support[block], set.d, key.h[block], ring.words());
    }
  }
  if (at.has_supports) check.public_key(bytes.data + at.public_key);
}

void store_secret_key(const Parameters& set, const Ring& ring, uint8_t* out, const KeyLayout& at,
                      const SecretKey& key) {
  write_secret_key(set, out, at, key);
  if (!at.has_supports) return;
  Scratch scratch;
  Word* const inverse = scratch.words(ring.words());
  Word* const h = scratch.words(ring.words());
  mdpc::make_engine(scratch, ring, set.d).inverse(inverse, key.h[0], 1);
  ring.mul(h, key.h[1], inverse);
  std::memcpy(out + at.public_key, h, bytes_for(set.r));
}

}  // namespace gf2ring::bike
