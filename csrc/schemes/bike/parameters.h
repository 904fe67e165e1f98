// BIKE's versions and parameter sets, as rows over one implementation. Freestanding.
#pragma once

#include "mdpc/levels.h"

namespace gf2ring::bike {

struct Version {
  const char* name;
  // H hashes mu, the start of the public key, after m. The secret key is h0, h1, mu and sigma.
  bool binds_key = false;
  // The key's sampler reduces its draws, and discards those that would be biased.
  bool unbiased_keys = false;
};

inline constexpr Version kVersion51{"5.1"};
inline constexpr Version kVersion52{.name = "5.2", .binds_key = true, .unbiased_keys = true};
inline constexpr Version kVersions[] = {kVersion52, kVersion51};

// A constant-time decoder of two blocks, which gives r, d and t. r is a prime with 2 primitive, and
// d is odd and below r, so that every h0 is a unit.
struct Parameters : mdpc::Settings {
  Version version;
};

static constexpr Parameters version_5_1(const mdpc::Level& level) {
  return {kem_settings(level), kVersion51};
}

}  // namespace gf2ring::bike
