#include "schemes/bike/secret_key.h"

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
    refuse_if(padding_mask(encoded, level.r), "the secret key has a padding bit set in ", block,
              ": the unused high bits of its last byte must be zero");
  }

  void weight(size_t block) const {
    const Word found = counter_kernels_for(ring.backend()).weight(key.h[block], ring.words());
    refuse_if(~ct::equal_mask<Word>(found, level.d), "the secret key is damaged: ", block,
              " does not have the weight d of this level");
  }

  void support(size_t block) const {
    Word too_large = 0;
    for (size_t i = 0; i < level.d; ++i) too_large |= Word{level.r} - 1 - key.support[block][i];
    refuse_if(ct::sign_mask(too_large), "the secret key has an index of ", block,
              " that is out of range: each must be below r");

    Scratch scratch;
    Word* const listed = scratch.zeroed_words(ring.words());
    sampler_kernels_for(ring.backend())
        .add_support(listed, ring.words(), key.support[block], level.d, 0);
    refuse_if(difference_mask(listed, key.h[block], ring.words()),
              "the secret key's fields disagree: the indices of ", block,
              " are not the positions of its ones");
  }

  void public_key(const uint8_t* encoded) const {
    padding(encoded, kPublic);
    Scratch scratch;
    Word* const h = scratch.words(ring.words());
    decode_element(h, encoded, level.r);
    ring.mul(h, h, key.h[0]);
    refuse_if(difference_mask(h, key.h[1], ring.words()),
              "the secret key's fields disagree: ", kPublic, " in it is not h1 / h0");
  }

  const Level& level;
  const Ring& ring;
  const SecretKey& key;
  size_t row;
};

}  // namespace

void load_secret_key(const Level& level, const Ring& ring, const SecretKey& key, Bytes bytes,
                     size_t row) {
  const Layout layout(level);
  const KeyLayout& at = bytes.size == layout.long_key.size ? layout.long_key : layout.short_key;
  GF2RING_REQUIRE(bytes.size == at.size);
  read_secret_key(level, key, at, bytes.data);

  const KeyChecks check{level, ring, key, row};
  for (size_t block = 0; block < 2; ++block) {
    check.padding(bytes.data + at.h[block], block);
    check.weight(block);
    if (at.is_long) {
      check.support(block);
    } else {
      counter_kernels_for(ring.backend())
          .support(key.support[block], level.d, key.h[block], ring.words());
    }
  }
  if (at.is_long) check.public_key(bytes.data + at.public_key);
}

void store_secret_key(const Level& level, const Ring& ring, uint8_t* out, const KeyLayout& at,
                      const SecretKey& key) {
  write_secret_key(level, out, at, key);
  if (!at.is_long) return;
  Scratch scratch;
  Word* const inverse = scratch.words(ring.words());
  Word* const h = scratch.words(ring.words());
  mdpc::make_engine(scratch, ring, level.d).inverse(inverse, key.h[0], 1);
  ring.mul(h, key.h[1], inverse);
  std::memcpy(out + at.public_key, h, bytes_for(level.r));
}

}  // namespace gf2ring::bike
