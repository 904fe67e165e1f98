// BIKE's keys and ciphertexts, as bytes and in memory. Freestanding.
#pragma once

#include <cstring>

#include "base/ct.h"
#include "mdpc/rules.h"

namespace gf2ring::bike {

constexpr size_t kSeedBytes = 32;  // also of m, sigma, c1 and the shared secret
constexpr size_t kRandomnessBytes = 64;

// Sizes and offsets, in bytes. A long secret key is two supports, h0, h1, the public key and
// sigma. A short one is h0, h1 and sigma.
struct Layout {
  constexpr explicit Layout(const Level& level)
      : element(bytes_for(level.r)), support(sizeof(uint32_t) * level.d) {}

  size_t element;
  size_t support;
  size_t ciphertext = element + kSeedBytes;
  size_t h_offset = 2 * support;
  size_t public_key_offset = h_offset + 2 * element;
  size_t sigma_offset = public_key_offset + element;
  size_t secret_key = sigma_offset + kSeedBytes;
  size_t short_secret_key = 2 * element + kSeedBytes;
};

// Hands out the caller's memory in multiples of 64 bytes. A copy starts again where it was made.
class Workspace {
 public:
  explicit Workspace(Word* memory) : next_(memory) {}

  static constexpr size_t words_of(size_t bytes) { return round_up(bytes, 64) / sizeof(Word); }

  template <class T>
  T* take(size_t count) {
    Word* const taken = next_;
    next_ += words_of(count * sizeof(T));
    return reinterpret_cast<T*>(taken);
  }

 private:
  Word* next_;
};

// What decapsulation needs of a secret key.
struct SecretKey {
  static constexpr size_t words(const Level& level) {
    const Layout layout(level);
    return 2 * (Workspace::words_of(layout.element) + Workspace::words_of(layout.support)) +
           Workspace::words_of(kSeedBytes);
  }

  // Takes words(level) words, and leaves them unset.
  SecretKey(const Level& level, Workspace memory)
      : h{memory.take<Word>(words_for(level.r)), memory.take<Word>(words_for(level.r))},
        support{memory.take<uint32_t>(level.d), memory.take<uint32_t>(level.d)},
        sigma(memory.take<uint8_t>(kSeedBytes)) {}

  Word* h[2];
  uint32_t* support[2];
  uint8_t* sigma;
};

// Whether an encoded element has a bit set from r on. The caller decides if that is public.
static inline Word padding_mask(const uint8_t* encoded, size_t r) {
  return ct::nonzero_mask<Word>(encoded[bytes_for(r) - 1] >> 1 >> (r - 1) % 8);
}

static inline void decode_element(Word* out, const uint8_t* encoded, size_t r) {
  out[words_for(r) - 1] = 0;
  std::memcpy(out, encoded, bytes_for(r));
}

// Copies the fields of a long secret key, and checks nothing.
static inline void read_secret_key(const Level& level, const SecretKey& key, const uint8_t* bytes) {
  const Layout layout(level);
  for (size_t block = 0; block < 2; ++block) {
    std::memcpy(key.support[block], bytes + block * layout.support, layout.support);
    decode_element(key.h[block], bytes + layout.h_offset + block * layout.element, level.r);
  }
  std::memcpy(key.sigma, bytes + layout.sigma_offset, kSeedBytes);
}

}  // namespace gf2ring::bike
