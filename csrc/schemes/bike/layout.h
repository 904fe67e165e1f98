// BIKE's keys and ciphertexts, as bytes and in memory. Freestanding.
#pragma once

#include <cstring>

#include "mdpc/levels.h"
#include "schemes/encoding.h"
#include "schemes/workspace.h"

namespace gf2ring::bike {

using mdpc::find_level, mdpc::Level;

constexpr size_t kSeedBytes = 32;  // also of m, sigma, c1 and the shared secret
constexpr size_t kRandomnessBytes = 64;

// Where the fields of a secret key start, in bytes.
struct KeyLayout {
  bool is_long;  // if not, it has no supports and no public key
  size_t support[2], h[2], public_key, sigma, size;
};

// Sizes, in bytes.
struct Layout {
  constexpr explicit Layout(const Level& level)
      : element(bytes_for(level.r)), support(sizeof(uint32_t) * level.d) {}

  size_t element;
  size_t support;
  size_t ciphertext = element + kSeedBytes;
  KeyLayout long_key = key_layout(true);    // liboqs': two supports, h0, h1, the public key, sigma
  KeyLayout short_key = key_layout(false);  // the reference code's: h0, h1, sigma

 private:
  constexpr KeyLayout key_layout(bool is_long) const {
    const size_t h0 = is_long ? 2 * support : 0, public_key = h0 + 2 * element;
    const size_t sigma = public_key + (is_long ? element : 0);
    return {is_long, {0, support}, {h0, h0 + element}, public_key, sigma, sigma + kSeedBytes};
  }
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
      : h{memory.array<Word>(words_for(level.r)), memory.array<Word>(words_for(level.r))},
        support{memory.array<uint32_t>(level.d), memory.array<uint32_t>(level.d)},
        sigma(memory.array<uint8_t>(kSeedBytes)) {}

  Word* h[2];
  uint32_t* support[2];
  uint8_t* sigma;
};

// Copies the fields that the layout has, and checks nothing.
static inline void read_secret_key(const Level& level, const SecretKey& key, const KeyLayout& at,
                                   const uint8_t* bytes) {
  for (size_t block = 0; block < 2; ++block) {
    if (at.is_long)
      std::memcpy(key.support[block], bytes + at.support[block], Layout(level).support);
    decode_element(key.h[block], bytes + at.h[block], level.r);
  }
  std::memcpy(key.sigma, bytes + at.sigma, kSeedBytes);
}

// Writes all the fields of the layout but the public key.
static inline void write_secret_key(const Level& level, uint8_t* bytes, const KeyLayout& at,
                                    const SecretKey& key) {
  for (size_t block = 0; block < 2; ++block) {
    if (at.is_long)
      std::memcpy(bytes + at.support[block], key.support[block], Layout(level).support);
    std::memcpy(bytes + at.h[block], key.h[block], bytes_for(level.r));
  }
  std::memcpy(bytes + at.sigma, key.sigma, kSeedBytes);
}

}  // namespace gf2ring::bike
