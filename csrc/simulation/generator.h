// The random numbers of simulations, as docs/result-files.md defines them. Not cryptographic.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

namespace gf2ring::mdpc {

// xoshiro256++, by Blackman and Vigna. Each trial has a state of its own: the stream's key, offset
// by the index and passed through SplitMix64's output function.
class Generator {
 public:
  Generator(const std::array<uint64_t, 4>& key, uint64_t index) {
    for (size_t i = 0; i < 4; ++i) s_[i] = mix(key[i] + index * kGoldenRatio);
  }

  static constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

  static constexpr uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  // Exactly uniform in [0, bound), by Lemire's method.
  uint32_t below(uint32_t bound) {
    for (;;) {
      const uint64_t product = (next() >> 32) * bound;
      const auto fraction = static_cast<uint32_t>(product);
      if (fraction >= bound || fraction >= (0 - bound) % bound) {
        return static_cast<uint32_t>(product >> 32);
      }
    }
  }

  // Uniform among the residues coprime to r.
  uint32_t unit(uint32_t r) {
    for (;;) {
      if (const uint32_t value = below(r); std::gcd(value, r) == 1) return value;
    }
  }

  uint64_t next() {
    const uint64_t result = std::rotl(s_[0] + s_[3], 23) + s_[0];
    const uint64_t shifted = s_[1] << 17;
    s_[2] ^= s_[0];
    s_[3] ^= s_[1];
    s_[1] ^= s_[2];
    s_[0] ^= s_[3];
    s_[2] ^= shifted;
    s_[3] = std::rotl(s_[3], 45);
    return result;
  }

 private:
  uint64_t s_[4];
};

}  // namespace gf2ring::mdpc
