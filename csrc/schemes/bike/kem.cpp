#include "schemes/bike/kem.h"

#include "kernels/keccak/keccak.h"
#include "kernels/sampler/sampler.h"
#include "mdpc/engine.h"
#include "schemes/bike/scheme.h"
#include "schemes/bike/secret_key.h"

namespace gf2ring::bike {
namespace {

using mdpc::Engine, mdpc::make_engine;
using HostScheme = Scheme<Engine, keccak::kMaxWidth>;

struct Prepared final : Kem::PreparedKey {
  Prepared(const Level& level, const Ring& ring)
      : PreparedKey(SecretKey::words(level)),
        level(level),
        ring(ring),
        key(level, Workspace(memory.data())) {}

  const Level& level;
  const Ring& ring;
  SecretKey key;
};

class BikeKem final : public Kem {
 public:
  BikeKem(const Level& level, Backend backend)
      : level_(level), layout_(level), ring_(level.r, backend) {}

  Sizes sizes() const override {
    return {layout_.element, layout_.long_key.size, layout_.ciphertext,
            kSeedBytes,      kRandomnessBytes,      kRandomnessBytes};
  }

  bool is_secret_key_size(size_t size) const override {
    return size == layout_.long_key.size || size == layout_.short_key.size;
  }

  void keygen(size_t count, Rows randomness, uint8_t* public_keys,
              uint8_t* secret_keys) const override {
    Call call(*this);
    call.scheme.keygen(call.workspace(HostScheme::keygen_words(level_, count)), count, randomness,
                       public_keys, secret_keys);
  }

  void encaps(size_t count, Rows public_keys, Rows randomness, uint8_t* ciphertexts,
              uint8_t* shared_secrets) const override {
    refuse_padding(count, public_keys, 0, level_.r, "the public key");
    Call call(*this, public_keys.stride == 0 ? count : 0);
    call.scheme.encaps(call.workspace(HostScheme::encaps_words(level_, count)), count, public_keys,
                       randomness, ciphertexts, shared_secrets);
  }

  void decaps(size_t count, Rows secret_keys, Rows ciphertexts,
              uint8_t* shared_secrets) const override {
    Call call(*this);
    const SecretKey key(level_, call.workspace(SecretKey::words(level_)));
    const auto key_of = [&](size_t row) -> const SecretKey& {
      if (row == 0 || secret_keys.stride != 0) {
        load_secret_key(level_, ring_, key, {secret_keys[row], secret_keys.size}, row);
      }
      return key;
    };
    decaps(call, count, key_of, ciphertexts, shared_secrets);
  }

  std::unique_ptr<PreparedKey> prepare(Bytes secret_key) const override {
    const WipeScratch wipe;
    auto prepared = std::make_unique<Prepared>(level_, ring_);
    load_secret_key(level_, ring_, prepared->key, secret_key, 0);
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
    explicit Call(const BikeKem& kem, size_t shared = 0)
        : engine(make_engine(scratch, kem.ring_, kem.level_.d, shared)),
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
    refuse_padding(count, ciphertexts, 0, level_.r, "the ciphertext's c0");
    const size_t words = HostScheme::decaps_words(level_, count, call.engine.words());
    call.scheme.decaps(call.workspace(words), count, key_of, ciphertexts, shared_secrets);
  }

  const Level& level_;
  Layout layout_;
  Ring ring_;
};

}  // namespace

std::unique_ptr<Kem> make_kem(const Level& level, Backend backend) {
  return std::make_unique<BikeKem>(level, backend);
}

Layout layout_of(const Kem::PreparedKey& key) {
  return Layout(dynamic_cast<const Prepared&>(key).level);
}

void store_prepared_key(uint8_t* out, const KeyLayout& at, const Kem::PreparedKey& key) {
  const auto& prepared = dynamic_cast<const Prepared&>(key);
  const WipeScratch wipe;
  store_secret_key(prepared.level, prepared.ring, out, at, prepared.key);
}

}  // namespace gf2ring::bike
