// BIKE's keys and ciphertexts, as bytes and in memory. Freestanding.
#pragma once

#include <cstring>

#include "schemes/bike/parameters.h"
#include "schemes/encoding.h"
#include "schemes/workspace.h"

namespace gf2ring::bike {

constexpr size_t kSeedBytes = 32;  // also of m, sigma, mu, c1 and the shared secret
constexpr size_t kRandomnessBytes = 64;

// Where the fields of a secret key start, in bytes.
struct KeyLayout {
  bool has_supports;
  size_t public_bytes;  // how much of the public key it holds: all, mu or nothing
  size_t support[2], h[2], public_key, sigma, size;
};

// Sizes, in bytes.
struct Layout {
  constexpr explicit Layout(const Parameters& set)
      : element(bytes_for(set.r)),
        support(sizeof(uint32_t) * set.d),
        mu(set.version.binds_key ? smaller(element, kSeedBytes) : 0) {}

  size_t element;
  size_t support;
  size_t mu;
  size_t ciphertext = element + kSeedBytes;
  // The BIKE team's layout: h0, h1, mu and sigma.
  KeyLayout short_key = key_layout(false, mu);
  // What keygen writes. In version 5.1 it is liboqs': two supports, h0, h1, the public key, sigma.
  KeyLayout key = mu ? short_key : key_layout(true, element);

 private:
  constexpr KeyLayout key_layout(bool has_supports, size_t public_bytes) const {
    const size_t h0 = has_supports ? 2 * support : 0, public_key = h0 + 2 * element;
    const size_t sigma = public_key + public_bytes;
    return {has_supports, public_bytes, {0, support},      {h0, h0 + element},
            public_key,   sigma,        sigma + kSeedBytes};
  }
};

// What decapsulation needs of a secret key.
struct SecretKey {
  static constexpr size_t words(const Parameters& set) {
    const Layout layout(set);
    return 2 * (Workspace::words_of(layout.element) + Workspace::words_of(layout.support)) +
           Workspace::words_of(2 * kSeedBytes);
  }

  // Takes words(set) words, and leaves them unset.
  SecretKey(const Parameters& set, Workspace memory)
      : h{memory.array<Word>(words_for(set.r)), memory.array<Word>(words_for(set.r))},
        support{memory.array<uint32_t>(set.d), memory.array<uint32_t>(set.d)},
        sigma(memory.array<uint8_t>(2 * kSeedBytes)),
        mu(sigma + kSeedBytes) {}

  Word* h[2];
  uint32_t* support[2];
  uint8_t *sigma, *mu;
};

// Copies the fields that the layout has, and checks nothing.
static inline void read_secret_key(const Parameters& set, const SecretKey& key, const KeyLayout& at,
                                   const uint8_t* bytes) {
  for (size_t block = 0; block < 2; ++block) {
    if (at.has_supports)
      std::memcpy(key.support[block], bytes + at.support[block], Layout(set).support);
    decode_element(key.h[block], bytes + at.h[block], set.r);
  }
  std::memcpy(key.mu, bytes + at.public_key, Layout(set).mu);
  std::memcpy(key.sigma, bytes + at.sigma, kSeedBytes);
}

// Writes all the fields of the layout but a whole public key.
static inline void write_secret_key(const Parameters& set, uint8_t* bytes, const KeyLayout& at,
                                    const SecretKey& key) {
  for (size_t block = 0; block < 2; ++block) {
    if (at.has_supports)
      std::memcpy(bytes + at.support[block], key.support[block], Layout(set).support);
    std::memcpy(bytes + at.h[block], key.h[block], bytes_for(set.r));
  }
  std::memcpy(bytes + at.public_key, key.mu, Layout(set).mu);
  std::memcpy(bytes + at.sigma, key.sigma, kSeedBytes);
}

}  // namespace gf2ring::bike
