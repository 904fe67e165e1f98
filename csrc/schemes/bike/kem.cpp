#include "schemes/bike/kem.h"

#include <algorithm>
#include <vector>

#include "kernels/counters/counters.h"
#include "kernels/keccak/keccak.h"
#include "kernels/linear/linear.h"
#include "kernels/sampler/sampler.h"
#include "mdpc/engine.h"
#include "schemes/bike/scheme.h"

namespace gf2ring::bike {
namespace {

using HostScheme = Scheme<Engine, keccak::kMaxWidth>;

// Fills a SecretKey from either layout, or throws BadRow.
//
// Each check reveals only whether it passed, and every honest key passes them all.
class KeyLoader {
 public:
  KeyLoader(const Level& level, const Ring& ring, const SecretKey& key)
      : level_(level), layout_(level), ring_(ring), key_(key) {}

  void load(Bytes bytes, size_t row) {
    row_ = row;
    if (bytes.size == layout_.secret_key) {
      load_long(bytes.data);
    } else {
      load_short(bytes.data);
    }
  }

 private:
  void refuse_if(Word mask, const char* before, size_t block, const char* after) const {
    if (!ct::declassified(mask)) return;
    throw BadRow(
        row_, before + (block == kPublic ? "the public key" : "h" + std::to_string(block)) + after);
  }

  void check_padding(const uint8_t* encoded, size_t block) const {
    refuse_if(padding_mask(encoded, level_.r), "the secret key has a padding bit set in ", block,
              ": the unused high bits of its last byte must be zero");
  }

  void check_block(const uint8_t* encoded, size_t block) const {
    check_padding(encoded, block);
    const Word weight = linear_kernels_for(ring_.backend()).weight(key_.h[block], ring_.words());
    refuse_if(~ct::equal_mask<Word>(weight, level_.d), "the secret key is damaged: ", block,
              " does not have the weight d of this level");
  }

  Word differ(const Word* a, const Word* b) const {
    Word difference = 0;
    for (size_t i = 0, n = ring_.words(); i < n; ++i) difference |= a[i] ^ b[i];
    return ct::nonzero_mask(difference);
  }

  void check_support(size_t block) const {
    Word too_large = 0;
    for (size_t i = 0; i < level_.d; ++i) too_large |= Word{level_.r} - 1 - key_.support[block][i];
    refuse_if(ct::sign_mask(too_large), "the secret key has an index of ", block,
              " that is out of range: each must be below r");

    Scratch scratch;
    Word* const listed = scratch.zeroed_words(ring_.words());
    sampler_kernels_for(ring_.backend())
        .add_support(listed, ring_.words(), key_.support[block], level_.d, 0);
    refuse_if(differ(listed, key_.h[block]), "the secret key's fields disagree: the indices of ",
              block, " are not the positions of its ones");
  }

  void load_long(const uint8_t* bytes) const {
    read_secret_key(level_, key_, bytes);
    for (size_t block = 0; block < 2; ++block) {
      check_block(bytes + layout_.h_offset + block * layout_.element, block);
      check_support(block);
    }

    Scratch scratch;
    Word* const h = scratch.words(ring_.words());
    check_padding(bytes + layout_.public_key_offset, kPublic);
    decode_element(h, bytes + layout_.public_key_offset, level_.r);
    ring_.mul(h, h, key_.h[0]);
    refuse_if(differ(h, key_.h[1]), "the secret key's fields disagree: ", kPublic,
              " in it is not h1 / h0");
  }

  void load_short(const uint8_t* bytes) const {
    for (size_t block = 0; block < 2; ++block, bytes += layout_.element) {
      decode_element(key_.h[block], bytes, level_.r);
      check_block(bytes, block);
      counter_kernels_for(ring_.backend())
          .support(key_.support[block], level_.d, key_.h[block], ring_.words());
    }
    std::copy_n(bytes, kSeedBytes, key_.sigma);
  }

  static constexpr size_t kPublic = 2;  // in place of a block

  const Level& level_;
  Layout layout_;
  const Ring& ring_;
  const SecretKey& key_;
  size_t row_ = 0;
};

struct Prepared final : Kem::PreparedKey {
  explicit Prepared(const Level& level)
      : memory(SecretKey::words(level)), key(level, Workspace(memory.data())) {}
  ~Prepared() override { ct::wipe(memory.data(), memory.size() * sizeof(Word)); }

  std::vector<Word> memory;
  SecretKey key;
};

class BikeKem final : public Kem {
 public:
  BikeKem(const Level& level, Backend backend)
      : level_(level), layout_(level), ring_(level.r, backend) {}

  Sizes sizes() const override {
    return {layout_.element, layout_.secret_key, layout_.ciphertext,
            kSeedBytes,      kRandomnessBytes,   kRandomnessBytes};
  }

  bool is_secret_key_size(size_t size) const override {
    return size == layout_.secret_key || size == layout_.short_secret_key;
  }

  void keygen(size_t count, Rows randomness, uint8_t* public_keys,
              uint8_t* secret_keys) const override {
    Call call(*this);
    call.scheme.keygen(call.workspace(HostScheme::keygen_words(level_, count)), count, randomness,
                       public_keys, secret_keys);
  }

  void encaps(size_t count, Rows public_keys, Rows randomness, uint8_t* ciphertexts,
              uint8_t* shared_secrets) const override {
    check_padding(count, public_keys, "the public key");
    Call call(*this);
    call.scheme.encaps(call.workspace(HostScheme::encaps_words(level_, count)), count, public_keys,
                       randomness, ciphertexts, shared_secrets);
  }

  void decaps(size_t count, Rows secret_keys, Rows ciphertexts,
              uint8_t* shared_secrets) const override {
    Call call(*this);
    const SecretKey key(level_, call.workspace(SecretKey::words(level_)));
    KeyLoader loader(level_, ring_, key);
    const auto key_of = [&](size_t row) -> const SecretKey& {
      if (row == 0 || secret_keys.stride != 0)
        loader.load({secret_keys[row], secret_keys.size}, row);
      return key;
    };
    decaps(call, count, key_of, ciphertexts, shared_secrets);
  }

  std::unique_ptr<PreparedKey> prepare(Bytes secret_key) const override {
    const WipeScratch wipe;
    auto prepared = std::make_unique<Prepared>(level_);
    KeyLoader(level_, ring_, prepared->key).load(secret_key, 0);
    return prepared;
  }

  void decaps(const PreparedKey& prepared, size_t count, Rows ciphertexts,
              uint8_t* shared_secrets) const override {
    Call call(*this);
    const SecretKey& key = static_cast<const Prepared&>(prepared).key;
    decaps(
        call, count, [&](size_t) -> const SecretKey& { return key; }, ciphertexts, shared_secrets);
  }

 private:
  // The scheme for one call, in scratch memory that is wiped when the call ends.
  struct Call {
    explicit Call(const BikeKem& kem)
        : engine(make_engine(scratch, kem.ring_, kem.level_.d)),
          scheme(kem.level_, engine, keccak_kernels_for(kem.ring_.backend()),
                 sampler_kernels_for(kem.ring_.backend())) {}

    Workspace workspace(size_t words) { return Workspace(scratch.words(words)); }

    WipeScratch wipe;
    Scratch scratch;
    Engine& engine;
    HostScheme scheme;
  };

  template <class KeyOf>
  void decaps(Call& call, size_t count, KeyOf key_of, Rows ciphertexts,
              uint8_t* shared_secrets) const {
    check_padding(count, ciphertexts, "the ciphertext's c0");
    const size_t words = HostScheme::decaps_words(level_, count, call.engine.words());
    call.scheme.decaps(call.workspace(words), count, key_of, ciphertexts, shared_secrets);
  }

  // For rows that start with a public element.
  void check_padding(size_t count, Rows rows, const char* what) const {
    for (size_t row = 0; row < count; ++row) {
      if (!padding_mask(rows[row], level_.r)) continue;
      throw BadRow(
          row, std::string(what) + " has a padding bit set: with r=" + std::to_string(level_.r) +
                   ", the top " + std::to_string(8 * layout_.element - level_.r) +
                   " bits of byte " + std::to_string(layout_.element - 1) + " must be zero");
    }
  }

  const Level& level_;
  Layout layout_;
  Ring ring_;
};

}  // namespace

std::unique_ptr<Kem> make_kem(const Level& level, Backend backend) {
  return std::make_unique<BikeKem>(level, backend);
}

}  // namespace gf2ring::bike
