// BIKE, at any parameters: key generation, encapsulation and decapsulation. Freestanding.
//
// The Engine is that of mdpc/decoder.h, with three more members, on elements of words_for(r) words:
//
//   void mul(Word* out, const Word* a, const Word* b);
//   // Consecutive products, whose operands are that many words apart.
//   void mul_many(Word* out, size_t count, const Word* a, size_t a_step, const Word* b,
//                 size_t b_step);
//   void inverse(Word* out, const Word* a, size_t count);  // of consecutive units
//
// No output of these overlaps an input. Secret: everything but public keys and ciphertexts.
#pragma once

#include "kernels/sampler/fixed_weight.h"
#include "mdpc/decoder.h"
#include "schemes/bike/key_sampler.h"
#include "schemes/bike/layout.h"
#include "schemes/hashes.h"

namespace gf2ring::bike {

// The three operations, on rows of well-formed input. Outputs lie one after another. Rows go in
// groups whose hashes run side by side. The caller wipes the workspace afterwards.
template <class Engine, size_t kGroup = 1>
class Scheme {
 public:
  // The workspace that each operation needs for `count` rows, in words.
  static constexpr size_t keygen_words(const Parameters& set, size_t count) {
    const Layout layout(set);
    return 2 * (count + 1) * padded(set) + (kGroup + 1) * Workspace::words_of(2 * layout.support);
  }

  static constexpr size_t encaps_words(const Parameters& set, size_t count) {
    return 4 * smaller(count, kGroup) * padded(set) + hashing_words(set);
  }

  static constexpr size_t decaps_words(const Parameters& set, size_t count, size_t engine_words) {
    return 2 * smaller(count, kGroup) * padded(set) + hashing_words(set) +
           round_up(decoding_elements(set) * engine_words, kMaxVecWords);
  }

  Scheme(const Parameters& set, Engine& engine, const keccak::Kernels& keccak,
         const sampler::Kernels& sampler)
      : set_(set),
        layout_(set),
        words_(words_for(set.r)),
        engine_(engine),
        keccak_(keccak),
        sampler_(sampler) {}

  void keygen(Workspace memory, size_t count, Rows randomness, uint8_t* public_keys,
              uint8_t* secret_keys) const {
    const KeyLayout& at = layout_.key;
    const Table<Word> h0(memory, count, words_), inverses(memory, count, words_);
    Word* const h1 = memory.array<Word>(words_);
    Word* const h = memory.array<Word>(words_);
    uint32_t* const support = memory.array<uint32_t>(set_.d);
    const Table<uint8_t> streams(memory, kGroup, 2 * layout_.support);

    for (size_t i = 0; i < count; ++i) {
      if (i % kGroup == 0) {
        expand(streams, 2 * layout_.support, smaller(count - i, kGroup), randomness.from(i));
      }
      UnbiasedSampler unbiased(keccak_.permute, {randomness[i], kSeedBytes},
                               {streams[i % kGroup], 2 * layout_.support});
      uint8_t* const key = secret_keys + i * at.size;
      for (size_t block = 0; block < 2; ++block) {
        const uint8_t* const stream = streams[i % kGroup] + block * layout_.support;
        Word* const secret = block == 0 ? h0[i] : h1;
        if (kAllVersions && set_.version.unbiased_keys) {
          unbiased.draw_vartime(sampler_, support, set_.d, set_.r);
        } else {
          sample(support, stream, set_.d, set_.r);
        }
        std::memset(secret, 0, words_ * sizeof(Word));
        sampler_.add_support(secret, words_, support, set_.d, 0);
        if (at.has_supports) std::memcpy(key + at.support[block], support, layout_.support);
        std::memcpy(key + at.h[block], secret, layout_.element);
      }
      std::memcpy(key + at.sigma, randomness[i] + kSeedBytes, kSeedBytes);
    }

    engine_.inverse(inverses[0], h0[0], count);  // an odd weight below r makes a unit

    for (size_t i = 0; i < count; ++i) {
      uint8_t* const key = secret_keys + i * at.size;
      decode_element(h1, key + at.h[1], set_.r);
      engine_.mul(h, h1, inverses[i]);
      ct::declassify(h, layout_.element);  // the public key
      std::memcpy(key + at.public_key, h, at.public_bytes);
      std::memcpy(public_keys + i * layout_.element, h, layout_.element);
    }
  }

  void encaps(Workspace memory, size_t count, Rows public_keys, Rows randomness,
              uint8_t* ciphertexts, uint8_t* shared_secrets) const {
    for (size_t i = 0; i < count; i += kGroup) {
      encaps_group(memory, smaller(count - i, kGroup), public_keys.from(i), randomness.from(i),
                   ciphertexts + i * layout_.ciphertext, shared_secrets + i * kSeedBytes);
    }
  }

  // decode_row(i, memory, error) is called for each row in turn. It writes (e0, e1), as decode()
  // does, and returns the row's key, which is used until the next call.
  template <class Decode>
  void decaps(Workspace memory, size_t count, Decode decode_row, Rows ciphertexts,
              uint8_t* shared_secrets) const {
    for (size_t i = 0; i < count; i += kGroup) {
      const auto in_group = [&](size_t j, Workspace rest, Word* error) -> const SecretKey& {
        return decode_row(i + j, rest, error);
      };
      decaps_group(memory, smaller(count - i, kGroup), in_group, ciphertexts.from(i),
                   shared_secrets + i * kSeedBytes);
    }
  }

  // The decoder's estimate after its last step, whether or not that explains the syndrome.
  // It skips the last update, so the decoder must need none, and must flip by thresholds alone.
  void decode(Workspace memory, Word* error, const SecretKey& key, const uint8_t* c0) const {
    Engine* const engines[] = {&engine_};
    mdpc::Decoding<Engine> decoding(set_, engines,
                                    memory.array<Word>(decoding_elements(set_) * engine_.words()));
    engine_.load_key(key.h, key.support);

    Word* const borrowed = decoding.estimate(0);
    decode_element(borrowed, c0, set_.r);
    engine_.enter(borrowed);
    engine_.add_syndrome(decoding.syndrome(), borrowed, nullptr);
    std::memset(borrowed, 0, engine_.words() * sizeof(Word));

    decoding.start();
    for (uint32_t step = 0; step < set_.steps; ++step) {
      if (step > 0) decoding.update();
      decoding.flip(step, line_value(set_, step, decoding.syndrome_weight()));
    }
    for (int block = 0; block < 2; ++block) {
      engine_.leave(decoding.estimate(block));
      std::memcpy(error + block * words_, decoding.estimate(block), words_ * sizeof(Word));
    }
  }

 private:
  // Firmware has version 5.1 alone, and is spared the other sampler.
  static constexpr bool kAllVersions = __STDC_HOSTED__;

  static constexpr size_t padded(const Parameters& set) {
    return Workspace::words_of(bytes_for(set.r));
  }

  // For a group's streams and seeds, and one error's support.
  static constexpr size_t hashing_words(const Parameters& set) {
    return (kGroup + 1) * Workspace::words_of(sizeof(uint32_t) * set.t) +
           2 * Workspace::words_of(kGroup * 2 * kSeedBytes);
  }

  size_t error_stream_bytes() const { return sizeof(uint32_t) * set_.t; }

  // The first `size` bytes of the stream of each seed, followed by its suffix.
  void expand(Table<uint8_t> streams, size_t size, size_t count, Rows seeds,
              Rows suffixes = {}) const {
    Hashes<kGroup>(keccak_, count).run([&](size_t i) {
      return keccak::Job{keccak::kShake256,
                         {{seeds[i], kSeedBytes}, {suffixes[i], suffixes.size}},
                         streams[i],
                         size};
    });
  }

  // L(e0, e1), for e1 right after e0.
  keccak::Job l_job(uint8_t* out, const Word* error) const {
    const auto* const e0 = reinterpret_cast<const uint8_t*>(error);
    const auto* const e1 = reinterpret_cast<const uint8_t*>(error + words_);
    return {keccak::kSha3_384, {{e0, layout_.element}, {e1, layout_.element}}, out, kSeedBytes};
  }

  // K(m, ciphertext).
  keccak::Job k_job(uint8_t* out, const uint8_t* m, const uint8_t* ciphertext) const {
    return {
        keccak::kSha3_384, {{m, kSeedBytes}, {ciphertext, layout_.ciphertext}}, out, kSeedBytes};
  }

  void sample(uint32_t* support, const uint8_t* stream, uint32_t weight, uint32_t length) const {
    sampler::fixed_weight(sampler_, support, stream, weight, length, sampler::Order::kLastFirst);
  }

  // (e0, e1) += H(m), given the stream of m.
  void add_error(Workspace memory, Word* error, const uint8_t* stream) const {
    uint32_t* const support = memory.array<uint32_t>(set_.t);
    sample(support, stream, set_.t, 2 * set_.r);
    sampler_.add_support(error, words_, support, set_.t, 0);
    error[words_ - 1] &= top_word_mask(set_.r);
    sampler_.add_support(error + words_, words_, support, set_.t, set_.r);
  }

  static void add_seed(uint8_t* seed, const uint8_t* other) {
    for (size_t i = 0; i < kSeedBytes; ++i) seed[i] ^= other[i];
  }

  void encaps_group(Workspace memory, size_t count, Rows public_keys, Rows m, uint8_t* ciphertexts,
                    uint8_t* shared_secrets) const {
    const Table<Word> errors(memory, count, 2 * words_);
    const bool one_key = public_keys.stride == 0;
    const size_t keys = one_key ? 1 : count;
    const Table<Word> h(memory, keys, words_), products(memory, count, words_);
    const Table<uint8_t> streams(memory, count, error_stream_bytes());
    const auto ciphertext = [&](size_t i) { return ciphertexts + i * layout_.ciphertext; };
    const auto c1 = [&](size_t i) { return ciphertext(i) + layout_.element; };

    expand(streams, error_stream_bytes(), count, m,
           {public_keys.data, layout_.mu, public_keys.stride});
    std::memset(errors[0], 0, count * 2 * words_ * sizeof(Word));
    for (size_t i = 0; i < count; ++i) add_error(memory, errors[i], streams[i]);
    for (size_t i = 0; i < keys; ++i) decode_element(h[i], public_keys[i], set_.r);
    engine_.mul_many(products[0], count, errors[0] + words_, 2 * words_, h[0],
                     one_key ? 0 : words_);
    for (size_t i = 0; i < count; ++i) {
      const Word* const e0 = errors[i];
      Word* const c0 = products[i];
      for (size_t j = 0, n = words_; j < n; ++j) c0[j] ^= e0[j];
      std::memcpy(ciphertext(i), c0, layout_.element);
    }

    if (count == 1) {
      // Only the last block of K waits for L, so the rest runs beside it.
      keccak::Sponge k(keccak::kSha3_384, keccak_.permute);
      const keccak::Job jobs[] = {l_job(c1(0), errors[0]),
                                  {keccak::kSha3_384,
                                   {{m[0], kSeedBytes}, {ciphertexts, layout_.element}},
                                   nullptr,
                                   0,
                                   &k}};
      keccak::run(keccak_, jobs, 2);
      add_seed(c1(0), m[0]);
      k.absorb(c1(0), kSeedBytes);
      k.squeeze(shared_secrets, kSeedBytes);
    } else {
      Hashes<kGroup>(keccak_, count).run([&](size_t i) { return l_job(c1(i), errors[i]); });
      for (size_t i = 0; i < count; ++i) add_seed(c1(i), m[i]);
      Hashes<kGroup>(keccak_, count).run([&](size_t i) {
        return k_job(shared_secrets + i * kSeedBytes, m[i], ciphertext(i));
      });
    }
    ct::declassify(ciphertexts, count * layout_.ciphertext);  // they are sent in the clear
  }

  template <class Decode>
  void decaps_group(Workspace memory, size_t count, Decode decode_row, Rows ciphertexts,
                    uint8_t* shared_secrets) const {
    const Table<Word> errors(memory, count, 2 * words_);
    const Table<uint8_t> streams(memory, count, error_stream_bytes());
    const Table<uint8_t> m(memory, count, kSeedBytes);
    const Table<uint8_t> sigmas(memory, count, 2 * kSeedBytes);  // each followed by mu

    for (size_t i = 0; i < count; ++i) {
      const SecretKey& key = decode_row(i, memory, errors[i]);
      std::memcpy(sigmas[i], key.sigma, kSeedBytes);
      std::memcpy(sigmas[i] + kSeedBytes, key.mu, layout_.mu);
    }
    Hashes<kGroup>(keccak_, count).run([&](size_t i) { return l_job(m[i], errors[i]); });
    for (size_t i = 0; i < count; ++i) add_seed(m[i], ciphertexts[i] + layout_.element);

    // Implicit rejection: sigma takes the place of m, unless H(m) is the error that was found.
    expand(streams, error_stream_bytes(), count, {m[0], kSeedBytes, kSeedBytes},
           {sigmas[0] + kSeedBytes, layout_.mu, 2 * kSeedBytes});
    for (size_t i = 0; i < count; ++i) {
      add_error(memory, errors[i], streams[i]);
      Word difference = 0;
      for (size_t j = 0, n = 2 * words_; j < n; ++j) difference |= errors[i][j];
      const auto rejected = static_cast<uint32_t>(ct::nonzero_mask(difference));
      for (size_t j = 0; j < kSeedBytes; ++j) {
        m[i][j] = static_cast<uint8_t>(ct::select<uint32_t>(rejected, sigmas[i][j], m[i][j]));
      }
    }
    Hashes<kGroup>(keccak_, count).run([&](size_t i) {
      return k_job(shared_secrets + i * kSeedBytes, m[i], ciphertexts[i]);
    });
  }

  const Parameters& set_;
  Layout layout_;
  size_t words_;
  Engine& engine_;
  const keccak::Kernels& keccak_;
  const sampler::Kernels& sampler_;
};

}  // namespace gf2ring::bike
