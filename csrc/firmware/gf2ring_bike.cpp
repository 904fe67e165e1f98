// The C interface: the host's scheme code, on the microcontroller's engine.
#include "firmware/gf2ring_bike.h"

#include "m4_ref/engine.h"
#include "m4_ref/keccak.h"
#include "schemes/bike/scheme.h"

namespace gf2ring::m4_ref {
namespace {

using bike::Layout, bike::Parameters, bike::SecretKey;
using Scheme = bike::Scheme<Engine<>>;

constexpr keccak::Kernels kKeccak{keccak_permute};

constexpr Parameters kLevel1 = bike::version_5_1(*mdpc::find_level(1));
constexpr Parameters kLevel3 = bike::version_5_1(*mdpc::find_level(3));

constexpr const Parameters& parameters_of(int number) { return number == 1 ? kLevel1 : kLevel3; }

// A workspace holds the scheme's share and then the engine's. Both count 64-bit words.
struct Shares {
  size_t scheme, engine;

  constexpr size_t total() const { return scheme + engine; }
};

constexpr Shares keygen_shares(const Parameters& level) {
  return {Scheme::keygen_words(level, 1), Multiplier::memory_words(level.r) / 2};
}

constexpr Shares encaps_shares(const Parameters& level) {
  return {Scheme::encaps_words(level, 1), Multiplier::memory_words(level.r) / 2};
}

constexpr Shares decaps_shares(const Parameters& level) {
  return {SecretKey::words(level) + Scheme::decaps_words(level, 1, words_for(level.r)),
          Engine<>::memory_words(level.r, level.d) / 2};
}

constexpr bool has_sizes(int number, size_t public_key, size_t secret_key, size_t ciphertext) {
  const Layout layout(parameters_of(number));
  return public_key == layout.element && secret_key == layout.key.size &&
         ciphertext == layout.ciphertext;
}
static_assert(has_sizes(1, GF2RING_BIKE1_PUBLIC_KEY_BYTES, GF2RING_BIKE1_SECRET_KEY_BYTES,
                        GF2RING_BIKE1_CIPHERTEXT_BYTES));
static_assert(has_sizes(3, GF2RING_BIKE3_PUBLIC_KEY_BYTES, GF2RING_BIKE3_SECRET_KEY_BYTES,
                        GF2RING_BIKE3_CIPHERTEXT_BYTES));

// Checks the arguments, calls operation(level, scheme) and wipes the workspace. `element` is the
// public input that starts with an encoded element, if there is one.
template <Shares (*shares_of)(const Parameters&), size_t kWords1, size_t kWords3, class Operation>
gf2ring_bike_status run(int number, const uint8_t* element, Word* workspace, size_t words,
                        Operation operation) {
  static_assert(shares_of(parameters_of(1)).total() <= kWords1 &&
                    shares_of(parameters_of(3)).total() <= kWords3,
                "the header's sizes are too small");
  if (number != 1 && number != 3) return GF2RING_BIKE_BAD_LEVEL;
  const Parameters& level = parameters_of(number);
  const size_t needed = number == 1 ? kWords1 : kWords3;
  if (!workspace || words < needed) return GF2RING_BIKE_SMALL_WORKSPACE;
  if (element && padding_mask(element, level.r)) return GF2RING_BIKE_BAD_PADDING;

  Engine<> engine(level.r, level.d, reinterpret_cast<Word32*>(workspace + shares_of(level).scheme));
  operation(level, Scheme(level, engine, kKeccak, sampler::kPlain));
  ct::wipe(workspace, needed * sizeof(Word));
  return GF2RING_BIKE_OK;
}

constexpr Rows one_row(const uint8_t* data, size_t size) { return {data, size, 0}; }

}  // namespace

extern "C" gf2ring_bike_status gf2ring_bike_keygen(int number, uint8_t* public_key,
                                                   uint8_t* secret_key, const uint8_t* randomness,
                                                   uint64_t* workspace, size_t words) {
  const auto keygen = [&](const Parameters&, const Scheme& scheme) {
    scheme.keygen(Workspace(workspace), 1, one_row(randomness, bike::kRandomnessBytes), public_key,
                  secret_key);
  };
  return run<keygen_shares, GF2RING_BIKE1_KEYGEN_WORDS, GF2RING_BIKE3_KEYGEN_WORDS>(
      number, nullptr, workspace, words, keygen);
}

extern "C" gf2ring_bike_status gf2ring_bike_encaps(int number, uint8_t* ciphertext,
                                                   uint8_t* shared_secret,
                                                   const uint8_t* public_key,
                                                   const uint8_t* randomness, uint64_t* workspace,
                                                   size_t words) {
  const auto encaps = [&](const Parameters& level, const Scheme& scheme) {
    scheme.encaps(Workspace(workspace), 1, one_row(public_key, Layout(level).element),
                  one_row(randomness, bike::kRandomnessBytes), ciphertext, shared_secret);
  };
  return run<encaps_shares, GF2RING_BIKE1_ENCAPS_WORDS, GF2RING_BIKE3_ENCAPS_WORDS>(
      number, public_key, workspace, words, encaps);
}

extern "C" gf2ring_bike_status gf2ring_bike_decaps(int number, uint8_t* shared_secret,
                                                   const uint8_t* secret_key,
                                                   const uint8_t* ciphertext, uint64_t* workspace,
                                                   size_t words) {
  const auto decaps = [&](const Parameters& level, const Scheme& scheme) {
    const SecretKey key(level, Workspace(workspace));
    bike::read_secret_key(level, key, Layout(level).key, secret_key);
    const auto decode = [&](size_t, Workspace memory, Word* error) -> const SecretKey& {
      scheme.decode(memory, error, key, ciphertext);
      return key;
    };
    scheme.decaps(Workspace(workspace + SecretKey::words(level)), 1, decode,
                  one_row(ciphertext, Layout(level).ciphertext), shared_secret);
  };
  return run<decaps_shares, GF2RING_BIKE1_DECAPS_WORDS, GF2RING_BIKE3_DECAPS_WORDS>(
      number, ciphertext, workspace, words, decaps);
}

}  // namespace gf2ring::m4_ref
