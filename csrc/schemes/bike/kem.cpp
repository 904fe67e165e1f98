#include "schemes/bike/kem.h"

#include <algorithm>

#include "kernels/keccak/keccak.h"
#include "kernels/sampler/sampler.h"
#include "mdpc/batch.h"
#include "mdpc/engine.h"
#include "schemes/bike/scheme.h"
#include "schemes/bike/secret_key.h"

namespace gf2ring::bike {
namespace {

using mdpc::Engine, mdpc::make_engine;
using HostScheme = Scheme<Engine, keccak::kMaxWidth>;

bool flips_by_thresholds_alone(const mdpc::Settings& decoder) {
  using mdpc::Step;
  const mdpc::Schedule& steps = decoder.schedule;
  return !(decoder.near_codewords || steps.has(Step::kBackflip) || steps.has(Step::kLargest) ||
           steps.has(Step::kFix));
}

struct Prepared final : Kem::PreparedKey {
  Prepared(const Parameters& set, const Ring& ring)
      : PreparedKey(SecretKey::words(set)),
        set(set),
        ring(ring),
        key(set, Workspace(memory.data())) {}

  const Parameters& set;
  const Ring& ring;
  SecretKey key;
};

class BikeKem final : public Kem {
 public:
  BikeKem(const Parameters& set, Backend backend)
      : set_(set), layout_(set), ring_(set.r, backend) {}

  Sizes sizes() const override {
    return {layout_.element,
            layout_.key.size,
            layout_.ciphertext,
            kSeedBytes,
            kRandomnessBytes,
            kRandomnessBytes,
            2 * layout_.element + kSeedBytes};
  }

  double cost() const override { return 30 * ring_.mul_cost(); }

  bool is_secret_key_size(size_t size) const override {
    return size == layout_.key.size || size == layout_.short_key.size;
  }

  void keygen(size_t count, Rows randomness, uint8_t* public_keys,
              uint8_t* secret_keys) const override {
    Call call(*this, 0);
    call.scheme.keygen(call.workspace(HostScheme::keygen_words(set_, count)), count, randomness,
                       public_keys, secret_keys);
    remember_public_key(set_, public_keys + (count - 1) * layout_.element);
  }

  void encaps(size_t count, Rows public_keys, Rows randomness, uint8_t* ciphertexts,
              uint8_t* shared_secrets) const override {
    refuse_padding(count, public_keys, 0, set_.r, "the public key");
    Call call(*this, 0, public_keys.stride == 0 ? count : 0);
    call.scheme.encaps(call.workspace(HostScheme::encaps_words(set_, count)), count, public_keys,
                       randomness, ciphertexts, shared_secrets);
  }

  void decaps(size_t count, Rows secret_keys, Rows ciphertexts,
              uint8_t* shared_secrets) const override {
    Call call(*this, set_.d);
    const SecretKey key(set_, call.workspace(SecretKey::words(set_)));
    const auto key_of = [&](size_t row) -> const SecretKey& {
      if (row == 0 || secret_keys.stride != 0) {
        load_secret_key(set_, ring_, key, {secret_keys[row], secret_keys.size}, row);
      }
      return key;
    };
    decaps(call, count, key_of, ciphertexts, shared_secrets);
    check_mu(set_, ring_, count, secret_keys);
  }

  std::unique_ptr<PreparedKey> prepare(Bytes secret_key) const override {
    const SecretWork work;
    auto prepared = std::make_unique<Prepared>(set_, ring_);
    load_secret_key(set_, ring_, prepared->key, secret_key, 0);
    check_mu(set_, ring_, 1, {secret_key.data, secret_key.size, 0});
    return prepared;
  }

  void decaps(const PreparedKey& prepared, size_t count, Rows ciphertexts,
              uint8_t* shared_secrets) const override {
    Call call(*this, set_.d);
    const SecretKey& key = static_cast<const Prepared&>(prepared).key;
    decaps(
        call, count, [&](size_t) -> const SecretKey& { return key; }, ciphertexts, shared_secrets);
  }

  // The parts are h0, h1 and sigma.
  void open(size_t count, Rows secret_keys, uint8_t* parts) const override {
    const SecretWork work;
    Scratch scratch;
    const SecretKey key(set_, Workspace(scratch.words(SecretKey::words(set_))));
    for (size_t row = 0; row < count; ++row) {
      load_secret_key(set_, ring_, key, {secret_keys[row], secret_keys.size}, row);
      for (const Word* block : key.h) {
        parts = std::copy_n(reinterpret_cast<const uint8_t*>(block), layout_.element, parts);
      }
      parts = std::copy_n(key.sigma, kSeedBytes, parts);
    }
    check_mu(set_, ring_, count, secret_keys);
  }

 private:
  // The scheme for one call, in scratch memory that is wiped when the call ends.
  struct Call {
    Call(const BikeKem& kem, size_t d, size_t shared = 0)
        : engine(make_engine(scratch, kem.ring_, d, shared)),
          scheme(kem.set_, engine, keccak_kernels_for(kem.ring_.backend()),
                 sampler_kernels_for(kem.ring_.backend())) {}

    Workspace workspace(size_t words) { return Workspace(scratch.words(words)); }

    SecretWork work;
    Scratch scratch;
    Engine& engine;
    HostScheme scheme;
  };

  template <class KeyOf>
  void decaps(Call& call, size_t count, KeyOf key_of, Rows ciphertexts,
              uint8_t* shared_secrets) const {
    refuse_padding(count, ciphertexts, 0, set_.r, "the ciphertext's c0");
    const size_t words = HostScheme::decaps_words(set_, count, call.engine.words());
    const auto decode_row = [&](size_t row, Workspace memory, Word* error) -> const SecretKey& {
      const SecretKey& key = key_of(row);
      if (flips_by_thresholds_alone(set_)) {
        call.scheme.decode(memory, error, key, ciphertexts[row]);
      } else {
        decode_by_any_steps(error, key, ciphertexts[row]);
      }
      return key;
    };
    call.scheme.decaps(call.workspace(words), count, decode_row, ciphertexts, shared_secrets);
  }

  void decode_by_any_steps(Word* error, const SecretKey& key, const uint8_t* c0) const {
    const size_t words = ring_.words();
    Scratch scratch;
    Word *const h = scratch.words(2 * words), *const syndrome = scratch.words(words);
    std::copy_n(key.h[1], words, std::copy_n(key.h[0], words, h));
    decode_element(syndrome, c0, set_.r);
    ring_.mul(syndrome, syndrome, h);
    decode_batch(ring_, set_, {}, {1, {h, 0}, {syndrome, 0}, error, scratch.array<bool>(1)});
  }

  Parameters set_;
  Layout layout_;
  Ring ring_;
};

}  // namespace

std::unique_ptr<Kem> make_kem(const Parameters& set, Backend backend) {
  return std::make_unique<BikeKem>(set, backend);
}

Layout layout_of(const Kem::PreparedKey& key) {
  return Layout(dynamic_cast<const Prepared&>(key).set);
}

void store_prepared_key(uint8_t* out, const KeyLayout& at, const Kem::PreparedKey& key) {
  const auto& prepared = dynamic_cast<const Prepared&>(key);
  const SecretWork work;
  store_secret_key(prepared.set, prepared.ring, out, at, prepared.key);
}

}  // namespace gf2ring::bike
