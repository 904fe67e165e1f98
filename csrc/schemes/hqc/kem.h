// The HQC key encapsulation mechanism.
//
// Secret: randomness, secret keys, messages and shared secrets. Constant time, but for what
// key_sampler.h says that it reveals.
#pragma once

#include "base/scratch.h"
#include "kernels/keccak/keccak.h"
#include "kernels/sampler/sampler.h"
#include "ring/ring.h"
#include "schemes/hqc/code.h"
#include "schemes/kem.h"
#include "schemes/workspace.h"

namespace gf2ring::hqc {

constexpr size_t kSeedBytes = 32;
constexpr size_t kHashBytes = 32;
constexpr size_t kSaltBytes = 16;

class KeySampler;

// An expanded key, in memory that something else owns. A public key leaves y and sigma unset.
struct Key {
  Word *h, *s, *y;
  uint8_t *seed_h, *digest, *sigma;                                       // digest = H(public key)
  Product::Tape *h_tape = nullptr, *s_tape = nullptr, *y_tape = nullptr;  // if rows share the key
  // For a key that serves one row: the products h y, which loads the key, and u y share this tape.
  Product::Tape* lone_y_tape = nullptr;
};

class Hqc final : public Kem {
 public:
  struct Prepared final : PreparedKey {
    using PreparedKey::PreparedKey;
    Key key;
  };

  // Indices into kLevels and kVersions.
  Hqc(size_t level, size_t version, Backend backend);
  // Any sizes that Code takes, with a codeword that fits in n <= 2^22 bits. The weights are from 1
  // to the smaller of n and kMaxWeight. `version` is a row of kVersions.
  Hqc(const Level& level, size_t w, size_t wr, const Version& version, Backend backend);

  const Level& level() const { return level_; }

  Sizes sizes() const override;
  double cost() const override { return 5 * ring_.mul_cost(); }
  void keygen(size_t count, Rows randomness, uint8_t* public_keys,
              uint8_t* secret_keys) const override;
  void encaps(size_t count, Rows public_keys, Rows randomness, uint8_t* ciphertexts,
              uint8_t* shared_secrets) const override;
  void decaps(size_t count, Rows secret_keys, Rows ciphertexts,
              uint8_t* shared_secrets) const override;
  // The parts are the public key, h, x, y and sigma.
  void open(size_t count, Rows secret_keys, uint8_t* parts) const override;
  std::unique_ptr<PreparedKey> prepare(Bytes secret_key) const override;
  void decaps(const PreparedKey& key, size_t count, Rows ciphertexts,
              uint8_t* shared_secrets) const override;

  // Checks a public key, and writes its h.
  void expand_public_key(Word* h, const uint8_t* public_key) const;

 private:
  // Rows are handled in groups, whose hashes and products run side by side.
  static constexpr size_t kGroup = keccak::kMaxWidth;

  size_t element_bytes() const { return bytes_for(level_.n); }
  size_t public_key_bytes() const { return kSeedBytes + element_bytes(); }
  size_t payload_bytes() const { return element_bytes() + 8 * level_.code_words(); }  // u and v
  size_t stream_bytes() const;
  size_t key_words() const;
  Key key_at(Word* storage) const;
  void allocate(Scratch& scratch, Key* keys, size_t count) const;
  void share(Scratch& scratch, Key* keys, Key key, size_t count, bool secret) const;
  KeySampler* new_sampler(Scratch& scratch) const;
  void from_support(Word* out, const uint32_t* support, size_t weight) const;
  keccak::Job xof(const uint8_t* seed, void* out, size_t size) const;
  keccak::Job digest_job(const Key& key) const;

  void check_padding(size_t count, Rows keys, const char* what) const;
  Table<Word> times_y(Scratch& scratch, const Key* keys, size_t count,
                      const Product::Operands& a) const;
  void derive_keys(const Key* keys, size_t count, Rows seeds, uint8_t* seeds_y) const;
  void open_keys(const Key* keys, size_t count, Rows encoded, bool secret) const;
  Table<Word> recover_x(Scratch& scratch, const Key* keys, size_t count) const;
  void open_secret_keys(const Key* keys, size_t count, Rows secret_keys, size_t first_row) const;
  void encrypt(uint8_t* out, size_t stride, const Key* keys, size_t count, Rows messages,
               Table<uint8_t> streams) const;
  void decrypt(Table<uint8_t> messages, const Key* keys, size_t count, Rows ciphertexts) const;
  void encaps_group(const Key* keys, size_t count, Rows randomness, uint8_t* ciphertexts,
                    uint8_t* shared_secrets) const;
  void decaps_group(const Key* keys, size_t count, Rows ciphertexts, uint8_t* shared_secrets) const;

  Level level_;
  const Version& version_;
  size_t w_, wr_;
  Ring ring_;
  Code code_;
  const keccak::Kernels& keccak_;
  const sampler::Kernels& sampler_;
};

}  // namespace gf2ring::hqc
