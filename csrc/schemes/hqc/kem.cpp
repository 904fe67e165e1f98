// With the specification's letters:
//
//   key         s = x + h y, where h, x and y come from seeds
//   encryption  u = r1 + h r2 and v = Encode(m) + s r2 + e, where r2, e and r1 come from theta
//   decryption  m = Decode(v + u y)
//   secret      (K, theta) = G(H(pk), m, salt); on rejection, J(H(pk), sigma, ciphertext)
#include "schemes/hqc/kem.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "kernels/counters/counters.h"
#include "schemes/encoding.h"
#include "schemes/hashes.h"
#include "schemes/hqc/key_sampler.h"

namespace gf2ring::hqc {
namespace {

// A hash's last input byte says which function it is.
constexpr uint8_t kSeparators[] = {0, 1, 2, 3};
constexpr Bytes kG{kSeparators, 1}, kH{kSeparators + 1, 1}, kI{kSeparators + 2, 1},
    kJ{kSeparators + 3, 1};
constexpr Bytes kXof = kH;

constexpr char kEmbeddedKey[] = "the public key within the secret key";

// For a group, with up to three hashes of each row at once.
using GroupHashes = Hashes<3 * keccak::kMaxWidth>;

}  // namespace

Hqc::Hqc(size_t level, size_t version, Backend backend)
    : Hqc(kLevels[level], kVersions[version].w[level], kVersions[version].wr[level],
          kVersions[version], backend) {}

Hqc::Hqc(const Level& level, size_t w, size_t wr, const Version& version, Backend backend)
    : level_(level),
      version_(version),
      w_(w),
      wr_(wr),
      ring_(level_.n, backend),
      code_(level_, version_, backend),
      keccak_(keccak_kernels_for(backend)),
      sampler_(sampler_kernels_for(backend)) {}

Kem::Sizes Hqc::sizes() const {
  return {.public_key = public_key_bytes(),
          // The long form is the public key, seed_y, sigma and the seed.
          .secret_key =
              kSeedBytes + (version_.seed_only ? 0 : public_key_bytes() + kSeedBytes + level_.k),
          .ciphertext = payload_bytes() + kSaltBytes,
          .shared_secret = kHashBytes,
          .keygen_randomness = kSeedBytes,
          .encaps_randomness = level_.k + kSaltBytes,
          .key_parts = public_key_bytes() + 3 * element_bytes() + level_.k};
}

// What one vector takes of theta's stream.
size_t Hqc::stream_bytes() const { return round_up(4 * wr_, version_.block_reads ? 8 : 4); }

size_t Hqc::key_words() const {
  return 3 * Workspace::words_of(element_bytes()) + Workspace::words_of(kSeedBytes) +
         Workspace::words_of(kHashBytes) + Workspace::words_of(level_.k);
}

Key Hqc::key_at(Word* storage) const {
  Workspace memory(storage);
  return {memory.array<Word>(ring_.words()), memory.array<Word>(ring_.words()),
          memory.array<Word>(ring_.words()), memory.array<uint8_t>(kSeedBytes),
          memory.array<uint8_t>(kHashBytes), memory.array<uint8_t>(level_.k)};
}

void Hqc::allocate(Scratch& scratch, Key* keys, size_t count) const {
  for (size_t i = 0; i < count; ++i) keys[i] = key_at(scratch.words(key_words()));
}

// Fills a group with one key that serves `count` rows, with tapes that last from group to group.
void Hqc::share(Scratch& scratch, Key* keys, Key key, size_t count, bool secret) const {
  const auto new_tape = [&] {
    return new (scratch.array<Product::Tape>(1)) Product::Tape(ring_.new_tape(scratch, count));
  };
  key.h_tape = new_tape();
  key.s_tape = new_tape();
  if (secret) key.y_tape = new_tape();
  std::fill_n(keys, smaller(count, kGroup), key);
}

// Never destroyed: it is wiped with the rest of the scratch memory.
KeySampler* Hqc::new_sampler(Scratch& scratch) const {
  return new (scratch.bytes(sizeof(KeySampler))) KeySampler(
      scratch, keccak_.permute, static_cast<uint32_t>(level_.n), w_, version_.block_reads);
}

void Hqc::from_support(Word* out, const uint32_t* support, size_t weight) const {
  std::fill_n(out, ring_.words(), 0);
  sampler_.add_support(out, ring_.words(), support, weight, 0);
}

keccak::Job Hqc::xof(const uint8_t* seed, void* out, size_t size) const {
  return {keccak::kShake256,
          {{seed, kSeedBytes}, version_.bare_streams ? Bytes{} : kXof},
          static_cast<uint8_t*>(out),
          size};
}

keccak::Job Hqc::digest_job(const Key& key) const {
  return {keccak::kSha3_256,
          {{key.seed_h, kSeedBytes}, {as_bytes(key.s), element_bytes()}, kH},
          key.digest,
          kHashBytes};
}

void Hqc::check_padding(size_t count, Rows keys, const char* what) const {
  refuse_padding(count, keys, kSeedBytes, level_.n, what);
}

// a(i) y, for each key.
Table<Word> Hqc::times_y(Scratch& scratch, const Key* keys, size_t count,
                         const Product::Operands& a) const {
  const Table<Word> products(scratch, count, ring_.words());
  if (keys[0].lone_y_tape) {
    ring_.mul(products[0], a(0), keys[0].y, *keys[0].lone_y_tape);
  } else {
    ring_.mul_many(products[0], count, a, [&](size_t i) { return keys[i].y; }, 1, keys[0].y_tape);
  }
  return products;
}

// Key generation proper. Sets all of each key but its digest.
void Hqc::derive_keys(const Key* keys, size_t count, Rows seeds, uint8_t* seeds_y) const {
  Scratch scratch;
  GroupHashes hashes(keccak_, count);
  const Table<uint8_t> seed_pke(scratch, count, kSeedBytes + level_.k);  // then sigma
  const Table<uint8_t> seed_y(scratch, count, 2 * kSeedBytes);           // then seed_h
  KeySampler* samplers[kGroup] = {};
  for (size_t i = 0; i < count; ++i) samplers[i] = new_sampler(scratch);

  const auto k = static_cast<uint8_t>(level_.k);
  hashes.run([&](size_t i) -> keccak::Job {
    const Bytes separator = version_.bare_streams ? Bytes{&k, 1} : kXof;
    return {
        keccak::kShake256, {{seeds[i], kSeedBytes}, separator}, seed_pke[i], kSeedBytes + level_.k};
  });
  hashes.run([&](size_t i) -> keccak::Job {
    return {keccak::kSha3_512, {{seed_pke[i], kSeedBytes}, kI}, seed_y[i], 2 * kSeedBytes};
  });
  hashes.add([&](size_t i) { return xof(seed_y[i] + kSeedBytes, keys[i].h, element_bytes()); });
  hashes.run([&](size_t i) { return samplers[i]->start(xof(seed_y[i], nullptr, 0), 2); });

  for (size_t i = 0; i < count; ++i) {
    const Key& key = keys[i];
    std::memcpy(key.sigma, seed_pke[i] + kSeedBytes, level_.k);
    std::memcpy(key.seed_h, seed_y[i] + kSeedBytes, kSeedBytes);
    if (seeds_y) std::memcpy(seeds_y + i * kSeedBytes, seed_y[i], kSeedBytes);
    key.h[ring_.words() - 1] &= top_word_mask(level_.n);
    from_support(key.y, samplers[i]->draw_vartime(sampler_), w_);
  }
  const Table<Word> products = times_y(scratch, keys, count, [&](size_t i) { return keys[i].h; });
  for (size_t i = 0; i < count; ++i) {
    sampler_.add_support(products[i], ring_.words(), samplers[i]->draw_vartime(sampler_), w_,
                         0);  // x
    std::copy_n(products[i], ring_.words(), keys[i].s);
  }
}

// Expands public keys, or secret keys of the long form.
void Hqc::open_keys(const Key* keys, size_t count, Rows encoded, bool secret) const {
  Scratch scratch;
  GroupHashes hashes(keccak_, count);
  KeySampler* samplers[kGroup] = {};
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(keys[i].seed_h, encoded[i], kSeedBytes);
    decode_element(keys[i].s, encoded[i] + kSeedBytes, level_.n);
  }
  if (secret) {
    hashes.add([&](size_t i) {
      samplers[i] = new_sampler(scratch);
      return samplers[i]->start(xof(encoded[i] + public_key_bytes(), nullptr, 0), 1);
    });
  }
  hashes.add([&](size_t i) { return digest_job(keys[i]); });
  hashes.run([&](size_t i) { return xof(keys[i].seed_h, keys[i].h, element_bytes()); });
  for (size_t i = 0; i < count; ++i) {
    keys[i].h[ring_.words() - 1] &= top_word_mask(level_.n);
    if (!secret) continue;
    from_support(keys[i].y, samplers[i]->draw_vartime(sampler_), w_);
    std::memcpy(keys[i].sigma, encoded[i] + public_key_bytes() + kSeedBytes, level_.k);
  }
}

// x = s + h y, for each key.
Table<Word> Hqc::recover_x(Scratch& scratch, const Key* keys, size_t count) const {
  const Table<Word> x = times_y(scratch, keys, count, [&](size_t i) { return keys[i].h; });
  for (size_t i = 0; i < count; ++i) {
    Word* const sum = x[i];
    const Word* const s = keys[i].s;
    for (size_t j = 0, n = ring_.words(); j < n; ++j) sum[j] ^= s[j];
  }
  return x;
}

// A key of the long form is checked: its x must have the weight w.
void Hqc::open_secret_keys(const Key* keys, size_t count, Rows secret_keys,
                           size_t first_row) const {
  if (version_.seed_only) {
    derive_keys(keys, count, secret_keys, nullptr);
    return GroupHashes(keccak_, count).run([&](size_t i) { return digest_job(keys[i]); });
  }
  open_keys(keys, count, secret_keys, true);
  Scratch scratch;
  const Table<Word> x = recover_x(scratch, keys, count);
  for (size_t i = 0; i < count; ++i) {
    const Word weight = counter_kernels_for(ring_.backend()).weight(x[i], ring_.words());
    if (ct::declassified(ct::equal_mask<Word>(weight, w_))) continue;  // every honest key passes
    throw BadRow(first_row + i,
                 "the fields of this secret key disagree: it is damaged, of other weights, or of "
                 "another version ('5.0' and '2026-02' have keys of the same length)");
  }
}

// Writes u and v for each row, `stride` bytes apart. The streams are those of theta.
void Hqc::encrypt(uint8_t* out, size_t stride, const Key* keys, size_t count, Rows messages,
                  Table<uint8_t> streams) const {
  Scratch scratch;
  const Table<Word> r2(scratch, count, ring_.words()), sums(scratch, count, ring_.words());
  auto* const positions = scratch.array<uint32_t>(wr_);
  enum Vector { kR2, kE, kR1 };  // in the order of the stream
  const auto support = [&](size_t i, Vector vector) {
    sampler::fixed_weight(sampler_, positions, streams[i] + vector * stream_bytes(), wr_,
                          static_cast<uint32_t>(level_.n), sampler::Order::kFirstFirst);
    return positions;
  };
  // The two products of a lone row share their work on r2. Those of a group share that on the key.
  Product::Tape r2_tape = count == 1 ? ring_.new_single_tape(scratch) : Product::Tape{};
  const auto times_r2 = [&](Word* Key::* element, Product::Tape* tape) {
    if (count == 1) return ring_.mul(sums[0], keys[0].*element, r2[0], r2_tape);
    ring_.mul_many(
        sums[0], count, [&](size_t i) { return r2[i]; }, [&](size_t i) { return keys[i].*element; },
        1, tape);
  };
  for (size_t i = 0; i < count; ++i) from_support(r2[i], support(i, kR2), wr_);

  times_r2(&Key::s, keys[0].s_tape);
  for (size_t i = 0; i < count; ++i) {
    sampler_.add_support(sums[i], ring_.words(), support(i, kE), wr_, 0);
    code_.add_codeword(sums[i], messages[i]);
    std::memcpy(out + i * stride + element_bytes(), sums[i], 8 * level_.code_words());
  }

  times_r2(&Key::h, keys[0].h_tape);
  for (size_t i = 0; i < count; ++i) {
    sampler_.add_support(sums[i], ring_.words(), support(i, kR1), wr_, 0);
    std::memcpy(out + i * stride, sums[i], element_bytes());
  }
}

void Hqc::decrypt(Table<uint8_t> messages, const Key* keys, size_t count, Rows ciphertexts) const {
  Scratch scratch;
  const Table<Word> u(scratch, count, ring_.words());
  for (size_t i = 0; i < count; ++i) decode_element(u[i], ciphertexts[i], level_.n);
  const Table<Word> noisy = times_y(scratch, keys, count, [&](size_t i) { return u[i]; });
  for (size_t i = 0; i < count; ++i) {
    Word* const word = noisy[i];
    const uint8_t* const v = ciphertexts[i] + element_bytes();
    for (size_t j = 0, n = level_.code_words(); j < n; ++j) word[j] ^= load_le<Word>(v + 8 * j);
    code_.decode(messages[i], word);
  }
}

void Hqc::encaps_group(const Key* keys, size_t count, Rows randomness, uint8_t* ciphertexts,
                       uint8_t* shared_secrets) const {
  Scratch scratch;
  GroupHashes hashes(keccak_, count);
  const Table<uint8_t> secret(scratch, count, kHashBytes + kSeedBytes);  // then theta
  const Table<uint8_t> stream(scratch, count, 3 * stream_bytes());
  hashes.run([&](size_t i) -> keccak::Job {
    return {keccak::kSha3_512,
            {{keys[i].digest, kHashBytes}, {randomness[i], randomness.size}, kG},
            secret[i],
            kHashBytes + kSeedBytes};
  });
  hashes.run([&](size_t i) { return xof(secret[i] + kHashBytes, stream[i], 3 * stream_bytes()); });
  encrypt(ciphertexts, payload_bytes() + kSaltBytes, keys, count, randomness, stream);
  for (size_t i = 0; i < count; ++i, ciphertexts += payload_bytes() + kSaltBytes) {
    std::memcpy(ciphertexts + payload_bytes(), randomness[i] + level_.k, kSaltBytes);
    std::memcpy(shared_secrets + i * kHashBytes, secret[i], kHashBytes);
  }
}

void Hqc::decaps_group(const Key* keys, size_t count, Rows ciphertexts,
                       uint8_t* shared_secrets) const {
  Scratch scratch;
  GroupHashes hashes(keccak_, count);
  const Table<uint8_t> message(scratch, count, level_.k);
  const Table<uint8_t> secret(scratch, count, kHashBytes + kSeedBytes);  // then theta
  const Table<uint8_t> rejection(scratch, count, kHashBytes);
  const Table<uint8_t> stream(scratch, count, 3 * stream_bytes());
  const Table<uint8_t> again(scratch, count, payload_bytes());

  decrypt(message, keys, count, ciphertexts);
  hashes.run([&](size_t i) -> keccak::Job {
    const Bytes salt{ciphertexts[i] + payload_bytes(), kSaltBytes};
    return {keccak::kSha3_512,
            {{keys[i].digest, kHashBytes}, {message[i], level_.k}, salt, kG},
            secret[i],
            kHashBytes + kSeedBytes};
  });
  hashes.add([&](size_t i) -> keccak::Job {
    const Bytes received{ciphertexts[i], ciphertexts.size};
    return {keccak::kSha3_256,
            {{keys[i].digest, kHashBytes}, {keys[i].sigma, level_.k}, received, kJ},
            rejection[i],
            kHashBytes};
  });
  hashes.run([&](size_t i) { return xof(secret[i] + kHashBytes, stream[i], 3 * stream_bytes()); });

  encrypt(again[0], payload_bytes(), keys, count, {message[0], level_.k, level_.k}, stream);
  for (size_t i = 0; i < count; ++i) {
    // The bytes as received, so a padding bit makes a difference.
    const Word accepted = ~difference_mask(again[i], ciphertexts[i], payload_bytes());
    for (size_t j = 0; j < kHashBytes; j += 8) {
      const Word word =
          ct::select(accepted, load_le<Word>(secret[i] + j), load_le<Word>(rejection[i] + j));
      store_le(shared_secrets + i * kHashBytes + j, word);
    }
  }
}

void Hqc::keygen(size_t count, Rows randomness, uint8_t* public_keys, uint8_t* secret_keys) const {
  const SecretWork work;
  Scratch scratch;
  Key keys[kGroup];
  allocate(scratch, keys, smaller(count, kGroup));
  const Table<uint8_t> seed_y(scratch, kGroup, kSeedBytes);
  for (size_t row = 0; row < count; ++row) {
    const size_t i = row % kGroup;
    if (i == 0) derive_keys(keys, smaller(count - row, kGroup), randomness.from(row), seed_y[0]);
    const uint8_t* const public_key = public_keys;
    public_keys = std::copy_n(keys[i].seed_h, kSeedBytes, public_keys);
    public_keys = std::copy_n(as_bytes(keys[i].s), element_bytes(), public_keys);
    if (!version_.seed_only) {
      secret_keys = std::copy_n(public_key, public_key_bytes(), secret_keys);
      secret_keys = std::copy_n(seed_y[i], kSeedBytes, secret_keys);
      secret_keys = std::copy_n(keys[i].sigma, level_.k, secret_keys);
    }
    secret_keys = std::copy_n(randomness[row], kSeedBytes, secret_keys);
  }
}

void Hqc::encaps(size_t count, Rows public_keys, Rows randomness, uint8_t* ciphertexts,
                 uint8_t* shared_secrets) const {
  check_padding(count, public_keys, "the public key");
  const SecretWork work;
  Scratch scratch;
  Key keys[kGroup];
  const bool one_key = public_keys.stride == 0;
  allocate(scratch, keys, one_key ? 1 : smaller(count, kGroup));
  if (one_key) {
    open_keys(keys, 1, public_keys, false);
    share(scratch, keys, keys[0], count, false);
  }
  for (size_t row = 0; row < count; row += kGroup) {
    const size_t group = smaller(count - row, kGroup);
    if (!one_key) open_keys(keys, group, public_keys.from(row), false);
    encaps_group(keys, group, randomness.from(row), ciphertexts + row * sizes().ciphertext,
                 shared_secrets + row * kHashBytes);
  }
}

void Hqc::decaps(size_t count, Rows secret_keys, Rows ciphertexts, uint8_t* shared_secrets) const {
  if (!version_.seed_only) check_padding(count, secret_keys, kEmbeddedKey);
  const SecretWork work;
  Scratch scratch;
  Key keys[kGroup];
  allocate(scratch, keys, smaller(count, kGroup));
  Product::Tape y_tape;
  if (count == 1) {
    y_tape = ring_.new_single_tape(scratch);
    keys[0].lone_y_tape = &y_tape;
  }
  for (size_t row = 0; row < count; row += kGroup) {
    const size_t group = smaller(count - row, kGroup);
    open_secret_keys(keys, group, secret_keys.from(row), row);
    decaps_group(keys, group, ciphertexts.from(row), shared_secrets + row * kHashBytes);
  }
}

void Hqc::open(size_t count, Rows secret_keys, uint8_t* parts) const {
  if (!version_.seed_only) check_padding(count, secret_keys, kEmbeddedKey);
  const SecretWork work;
  for (size_t row = 0; row < count; row += kGroup) {
    const size_t group = smaller(count - row, kGroup);
    Scratch scratch;
    Key keys[kGroup];
    allocate(scratch, keys, group);
    open_secret_keys(keys, group, secret_keys.from(row), row);
    const Table<Word> x = recover_x(scratch, keys, group);
    for (size_t i = 0; i < group; ++i) {
      parts = std::copy_n(keys[i].seed_h, kSeedBytes, parts);
      for (Word* element : {keys[i].s, keys[i].h, x[i], keys[i].y}) {
        parts = std::copy_n(as_bytes(element), element_bytes(), parts);
      }
      parts = std::copy_n(keys[i].sigma, level_.k, parts);
    }
  }
}

std::unique_ptr<Kem::PreparedKey> Hqc::prepare(Bytes secret_key) const {
  const Rows row{secret_key.data, secret_key.size, 0};
  if (!version_.seed_only) check_padding(1, row, kEmbeddedKey);
  const SecretWork work;
  auto prepared = std::make_unique<Prepared>(key_words());
  prepared->key = key_at(prepared->memory.data());
  open_secret_keys(&prepared->key, 1, row, 0);
  return prepared;
}

void Hqc::decaps(const PreparedKey& key, size_t count, Rows ciphertexts,
                 uint8_t* shared_secrets) const {
  const SecretWork work;
  Scratch scratch;
  Key keys[kGroup];
  share(scratch, keys, static_cast<const Prepared&>(key).key, count, true);
  for (size_t row = 0; row < count; row += kGroup) {
    decaps_group(keys, smaller(count - row, kGroup), ciphertexts.from(row),
                 shared_secrets + row * kHashBytes);
  }
}

void Hqc::expand_public_key(Word* h, const uint8_t* public_key) const {
  const Rows row{public_key, public_key_bytes(), 0};
  check_padding(1, row, "the public key");
  Scratch scratch;
  Key key;
  allocate(scratch, &key, 1);
  open_keys(&key, 1, row, false);
  std::copy_n(key.h, ring_.words(), h);
}

}  // namespace gf2ring::hqc
