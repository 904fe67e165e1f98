// native_test BACKEND: that backend against the portable one, and against the schemes' known
// answers. It needs no Python, so it runs cross-compiled and under emulators.
// native_test --list: the backends that run here. avx2_vpclmul is avx2 with its second multiplier.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "../known_answers.h"
#include "base/cpu.h"
#include "base/ct.h"
#include "base/scratch.h"
#include "kernels/counters/counters.h"
#include "ring/algebra/correlation.h"
#include "ring/inverse/divsteps.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/product/sparse.h"
#include "schemes/bike/kem.h"
#include "schemes/hqc/kem.h"
#include "simulation/simulator_vartime.h"
#include "simulation/trial_sampler_vartime.h"

using namespace gf2ring;

namespace {

using Words = std::vector<Word>;
using String = std::vector<uint8_t>;

Backend tested;
int checks, failures;
std::mt19937_64 generator(1);

void expect(bool condition, const std::string& what) {
  ++checks;
  if (condition) return;
  ++failures;
  std::printf("FAILED: %s\n", what.c_str());
}

// compute(backend, out) must write the same `words` words on both backends, and no more.
template <class Compute>
void compare(const std::string& what, size_t r, size_t words, Compute compute) {
  Words found(words + kMaxVecWords, 7), portable = found;
  compute(tested, found.data());
  compute(Backend::portable, portable.data());
  expect(found == portable, what + " at r = " + std::to_string(r));
}

Words random_element(size_t r) {
  Words a(words_for(r));
  for (Word& word : a) word = generator();
  a.back() &= top_word_mask(r);
  return a;
}

void check_products(size_t r) {
  const Words a = random_element(r), b = random_element(r);
  const size_t n = a.size();
  for (size_t m = 0; m < product_methods().size(); ++m) {
    compare(std::string(product_methods()[m]), r, n,
            [&](Backend backend, Word* out) { Ring(r, backend, m).mul(out, a.data(), b.data()); });
  }
  Words sparse(n);
  for (int i = 0; i < 9; ++i) {
    const size_t at = generator() % r;
    sparse[at / kWordBits] |= Word{1} << at % kWordBits;
  }
  compare("mul_sparse", r, n, [&](Backend backend, Word* out) {
    mul_sparse(backend, r, out, a.data(), sparse.data());
  });
}

void check_linear_maps(size_t r) {
  const Words a = random_element(r), b = random_element(r);
  const size_t n = a.size(), shift = generator() % r;
  compare("square", r, n, [&](Backend on, Word* out) { Ring(r, on).square(out, a.data()); });
  compare("shift", r, n, [&](Backend on, Word* out) { Ring(r, on).shift(out, a.data(), shift); });
  compare("conjugate", r, n, [&](Backend on, Word* out) { Ring(r, on).conjugate(out, a.data()); });
  compare("weight", r, 1,
          [&](Backend on, Word* out) { *out = counter_kernels_for(on).weight(a.data(), n); });
  compare("correlate", r, r, [&](Backend on, Word* out) {
    correlate(Ring(r, on), reinterpret_cast<int64_t*>(out), a.data(), b.data());
  });
  for (size_t m = 0; m < ksquare_methods().size(); ++m) {
    if (ksquare_methods()[m].objection(r)) continue;
    for (const size_t k : {1, 6, 47, 193}) {
      compare(ksquare_methods()[m].name, r, n,
              [&](Backend on, Word* out) { Ring(r, on, 0, m).ksquare(out, a.data(), k); });
    }
  }
}

void check_inverses(size_t r) {
  const Ring reference(r, Backend::portable);
  const size_t n = words_for(r);
  Words a = random_element(r), one(n), product(n);
  one[0] = 1;
  compare("gcd", r, n,
          [&](Backend on, Word* out) { gcd_with_modulus(Ring(r, on), out, a.data(), 1); });
  while (!coprime_to_modulus(reference, a.data())) a = random_element(r);
  for (const InverseMethod& method : inverse_methods()) {
    if (method.objection(r)) continue;
    const Word is_unit = method.invert(Ring(r, tested), product.data(), a.data());
    reference.mul(product.data(), product.data(), a.data());
    expect(is_unit && product == one, method.name + (" at r = " + std::to_string(r)));
  }
}

// At this r about half of the trials fail, so a wrong counter shows.
void check_simulator() {
  constexpr size_t kTrials = 40;
  mdpc::Settings settings = mdpc::kem_settings(*mdpc::find_level(1));
  settings.r = 9661;
  mdpc::Stream stream{};
  stream.key = {generator(), generator(), generator(), generator()};
  stream.r = settings.r, stream.d = settings.d, stream.t = settings.t;
  mdpc::Sampler sampler(stream);
  compare("the simulator", settings.r, kTrials, [&](Backend backend, Word* out) {
    mdpc::Outcome outcomes[kTrials];
    const auto source = [&](size_t i, mdpc::Problem& problem) { sampler.draw(i, problem); };
    mdpc::simulate_vartime(settings, {}, backend, source, kTrials, outcomes);
    for (size_t i = 0; i < kTrials; ++i) out[i] = outcomes[i].wrong;
    const size_t count = std::count(out, out + kTrials, 0);
    expect(0 < count && count < kTrials, "some trials fail, and some succeed");
  });
}

// Zeroes the bottom of this thread's scratch space, and tells whether that changed anything.
bool clear_scratch() {
  constexpr size_t kWords = size_t{1} << 16;
  Scratch scratch;
  Word* const words = scratch.words(kWords);
  const bool used = std::any_of(words, words + kWords, [](Word word) { return word != 0; });
  ct::wipe(words, kWords * sizeof(Word));
  return used;
}

template <class Call>
bool leaves_traces(Call call) {
  call();  // builds the plans, which are public
  clear_scratch();
  call();
  return clear_scratch();
}

void check_that_traces_show() {
  Words a = random_element(12323);
  expect(leaves_traces([&] { Ring(12323, tested).mul(a.data(), a.data(), a.data()); }),
         "a plain product leaves traces");
}

// Three equal rows, so that the code for batches runs too.
void check_kem(const std::string& name, const Kem& kem, const known::Answer& answer,
               const uint8_t* keygen_randomness, const uint8_t* encaps_randomness) {
  const Kem::Sizes size = kem.sizes();
  for (const size_t count : {1, 3}) {
    const auto last_of = [&](const String& rows) {
      return Bytes{rows.data() + rows.size() / count * (count - 1), rows.size() / count};
    };
    const auto rows_of = [&](const String& rows) {
      return Rows{rows.data(), rows.size() / count, rows.size() / count};
    };
    String pk(count * size.public_key), sk(count * size.secret_key), ct(count * size.ciphertext);
    String sent(count * size.shared_secret), received(sent.size());
    const std::string title = name + " level " + std::to_string(answer.level) + ": ";
    const std::string what = title + "the known ";

    const auto keygen = [&] {
      kem.keygen(count, {keygen_randomness, size.keygen_randomness, 0}, pk.data(), sk.data());
    };
    const auto encaps = [&] {
      kem.encaps(count, rows_of(pk), {encaps_randomness, size.encaps_randomness, 0}, ct.data(),
                 sent.data());
    };
    const auto decaps = [&] { kem.decaps(count, rows_of(sk), rows_of(ct), received.data()); };

    expect(!leaves_traces(keygen), title + "keygen wipes its scratch space");
    expect(!leaves_traces(encaps), title + "encaps wipes its scratch space");
    const keccak::Permutation permute = keccak_kernels_for(tested).permute;
    expect(known::digest(permute, {last_of(pk), last_of(sk), last_of(ct)}) == answer.record,
           what + "keys and ciphertext");
    expect(!leaves_traces(decaps), title + "decaps wipes its scratch space");
    expect(sent == received && known::starts_with(sent.data(), answer.secret), what + "secret");
    ct[0] ^= 1;
    decaps();
    expect(known::starts_with(received.data(), answer.rejected), what + "rejection");
  }
}

// `make neon` runs this on a CPU without the bit, and on one with it. qemu 7 has the bit but does
// not report it, hence the variable.
void check_data_independent_timing() {
#if defined(__aarch64__)
  if (!read_cpu_features().dit && !std::getenv("CPU_HAS_DIT")) return;
  const auto is_on = [] {
    uint64_t value;
    __asm__ __volatile__("mrs %0, s3_3_c4_c2_5" : "=r"(value));
    return value != 0;
  };
  const bool before = is_on();
  {
    const DataIndependentTiming outer(true);
    {
      const DataIndependentTiming inner(true);
    }
    expect(is_on(), "DIT is on during secret work");
  }
  expect(is_on() == before, "DIT is restored");
#endif
}

void check_hqc(size_t level) {
  const struct {
    std::string version;
    const known::Answer* answers;
    const uint8_t* randomness;
  } versions[] = {{"5.1", known::kHqc51, known::kHqc51Randomness[level].data()},
                  {"5.0", known::kHqc50, known::kHqcRandomness.data()},
                  {"2026-02", known::kHqc, known::kHqcRandomness.data()}};
  static_assert(sizeof(versions) / sizeof(*versions) == std::size(hqc::kVersions));
  for (size_t i = 0; const auto& [version, answers, randomness] : versions) {
    expect(version == hqc::kVersions[i].name, "the order of HQC's versions");
    check_kem("HQC " + version, hqc::Hqc(level, i++, tested), answers[level], randomness,
              randomness + hqc::kSeedBytes);
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::string_view name = argc == 2 ? argv[1] : "";
  if (set_avx2_uses_vpclmul(name == "avx2_vpclmul") && avx2_uses_vpclmul()) name = "avx2";
  if (name == "--list") {
    for (const Backend backend : kBackends) {
      if (backend_status(backend) == BackendStatus::usable) std::puts(backend_name(backend));
    }
    if (set_avx2_uses_vpclmul(true)) std::puts("avx2_vpclmul");
    return 0;
  }
  const Backend* const named =
      std::find_if(std::begin(kBackends), std::end(kBackends),
                   [&](Backend backend) { return name == backend_name(backend); });
  if (named == std::end(kBackends) || backend_status(*named) != BackendStatus::usable) {
    std::puts("FAILED: name one backend that was built, and that this CPU runs");
    return 1;
  }
  tested = *named;
  for (const size_t r : {2,   3,   11,  63,  64,   65,   127,  128,   129,   191,  256,
                         317, 511, 587, 947, 1024, 2053, 4099, 12323, 17669, 24659}) {
    check_products(r);
    check_linear_maps(r);
    check_inverses(r);
  }
  for (const size_t r : {40973, 57637, 131101}) check_products(r);
  check_simulator();
  check_data_independent_timing();
  check_that_traces_show();
  for (size_t i = 0; i < 3; ++i) {
    check_kem("BIKE", *bike::make_kem(bike::version_5_1(mdpc::kLevels[i]), tested), known::kBike[i],
              known::kBikeKeygenRandomness.data(), known::kBikeEncapsRandomness.data());
    check_hqc(i);
  }
  std::printf("%s: %d checks, %d failed\n", argv[1], checks, failures);
  return failures != 0;
}
