// What the bindings need of a key encapsulation mechanism.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/ct.h"
#include "base/secret_work.h"

namespace gf2ring {

// A malformed key or ciphertext, in that row of the call. The message shows no secret.
struct BadRow : std::invalid_argument {
  BadRow(size_t row, const std::string& message) : std::invalid_argument(message), row(row) {}
  size_t row;
};

// Throws BadRow if the element at `offset` in a row has a padding bit set. That is public.
void refuse_padding(size_t count, Rows rows, size_t offset, size_t r, const char* what);

// One parameter set and version of a scheme, on one backend. Immutable, so safe from several
// threads.
//
// Each operation handles 1 <= count <= kMaxCount rows, whose sizes the caller has checked, and
// writes its results one after another. It may throw BadRow.
class Kem {
 public:
  static constexpr size_t kMaxCount = 64;
  static constexpr size_t kMaxWeight = 65535;  // sampling takes time quadratic in a weight

  struct Sizes {  // in bytes
    size_t public_key, secret_key, ciphertext, shared_secret, keygen_randomness, encaps_randomness;
    size_t key_parts;  // what open() writes
  };

  // A checked secret key, with the work done that no ciphertext changes. It wipes itself.
  struct PreparedKey {
    explicit PreparedKey(size_t words) : memory(words) {}
    virtual ~PreparedKey() { ct::wipe(memory.data(), memory.size() * sizeof(Word)); }

    std::vector<Word> memory;
  };

  virtual ~Kem() = default;

  virtual Sizes sizes() const = 0;
  // A rough time for one operation, in nanoseconds, by which batches are shared among threads.
  virtual double cost() const = 0;
  // For a scheme that reads more layouts than it writes.
  virtual bool is_secret_key_size(size_t size) const { return size == sizes().secret_key; }

  virtual void keygen(size_t count, Rows randomness, uint8_t* public_keys,
                      uint8_t* secret_keys) const = 0;
  virtual void encaps(size_t count, Rows public_keys, Rows randomness, uint8_t* ciphertexts,
                      uint8_t* shared_secrets) const = 0;
  virtual void decaps(size_t count, Rows secret_keys, Rows ciphertexts,
                      uint8_t* shared_secrets) const = 0;

  // Checks secret keys, and writes the elements and seeds that each stands for.
  virtual void open(size_t count, Rows secret_keys, uint8_t* parts) const = 0;

  virtual std::unique_ptr<PreparedKey> prepare(Bytes secret_key) const = 0;
  // `key` comes from prepare() of this very object.
  virtual void decaps(const PreparedKey& key, size_t count, Rows ciphertexts,
                      uint8_t* shared_secrets) const = 0;
};

}  // namespace gf2ring
