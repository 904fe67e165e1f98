// BIKE and HQC at every level and version, and at sizes of no standard.
#include "base/cpu.h"
#include "cases.h"
#include "schemes/bike/kem.h"
#include "schemes/bike/layout.h"
#include "schemes/hqc/kem.h"

namespace gf2ring::taint {
namespace {

// Equal rows, so that two trials are likely to reveal the same.
Data repeated(const Data& row, size_t count) {
  Data all;
  while (count-- > 0) all.insert(all.end(), row.begin(), row.end());
  return all;
}

Rows rows(const Data& data, size_t size) { return {data.data(), size, size}; }

// The buffers of `count` exchanges.
class Exchange {
 public:
  Exchange(const Kem& kem, size_t count, Inputs& inputs)
      : kem_(kem),
        count_(count),
        sizes_(kem.sizes()),
        seeds(repeated(inputs.bytes(sizes_.keygen_randomness), count)),
        messages(inputs.bytes(count * sizes_.encaps_randomness)),
        public_keys(count * sizes_.public_key),
        secret_keys(count * sizes_.secret_key),
        ciphertexts(count * sizes_.ciphertext),
        shared_secrets(count * sizes_.shared_secret) {}

  void keygen() {
    kem_.keygen(count_, rows(seeds, sizes_.keygen_randomness), public_keys.data(),
                secret_keys.data());
  }
  void encaps() {
    kem_.encaps(count_, rows(public_keys, sizes_.public_key),
                rows(messages, sizes_.encaps_randomness), ciphertexts.data(),
                shared_secrets.data());
  }
  void encaps_to_first_key() {
    kem_.encaps(count_, {public_keys.data(), sizes_.public_key, 0},
                rows(messages, sizes_.encaps_randomness), ciphertexts.data(),
                shared_secrets.data());
  }
  void decaps() {
    kem_.decaps(count_, rows(secret_keys, sizes_.secret_key), rows(ciphertexts, sizes_.ciphertext),
                shared_secrets.data());
  }
  void decaps_prepared() {
    kem_.decaps(*kem_.prepare({secret_keys.data(), sizes_.secret_key}), count_,
                rows(ciphertexts, sizes_.ciphertext), shared_secrets.data());
  }

 private:
  const Kem& kem_;
  size_t count_;
  Kem::Sizes sizes_;

 public:
  Data seeds, messages, public_keys, secret_keys, ciphertexts, shared_secrets;
};

void mark(const Data& data) { mark_secret(data.data(), data.size()); }

void add_kem(Cases& cases, std::string name, std::shared_ptr<const Kem> kem, size_t count) {
  if (count > 1) name += ", batch";
  cases.push_back({name + ", keygen", [=](Inputs& inputs) {
                     Exchange exchange(*kem, count, inputs);
                     mark(exchange.seeds);
                     exchange.keygen();
                     return exchange.secret_keys;
                   }});
  cases.push_back({name + ", encaps", [=](Inputs& inputs) {
                     Exchange exchange(*kem, count, inputs);
                     exchange.keygen();
                     mark(exchange.messages);
                     exchange.encaps();
                     return exchange.shared_secrets;
                   }});
  const auto add_decaps = [&](const char* kind, void (Exchange::*decaps)()) {
    cases.push_back({name + kind, [=](Inputs& inputs) {
                       Exchange exchange(*kem, count, inputs);
                       exchange.keygen();
                       exchange.encaps();
                       // In turn: intact, slightly damaged, and beyond decoding.
                       const size_t damaged[] = {0, 1, kem->sizes().public_key / 2};
                       const Data noise = inputs.bytes(damaged[2]);
                       for (size_t i = 0; i < damaged[inputs.trial() % 3]; ++i)
                         exchange.ciphertexts[i] ^= noise[i] | 1;
                       mark(exchange.secret_keys);
                       (exchange.*decaps)();
                       return exchange.shared_secrets;
                     }});
  };
  add_decaps(", decaps", &Exchange::decaps);
  if (count > 1) add_decaps(", decaps with a prepared key", &Exchange::decaps_prepared);
}

// Two groups of rows: the first records its products by the key, and the second replays them.
void add_one_key(Cases& cases, std::string name, std::shared_ptr<const Kem> kem, bool decaps) {
  cases.push_back({name + " level 1, a batch under one key", [=](Inputs& inputs) {
                     Exchange exchange(*kem, 2 * keccak::kMaxWidth, inputs);
                     exchange.keygen();
                     if (!decaps) mark(exchange.messages);
                     exchange.encaps_to_first_key();
                     if (decaps) {
                       mark(exchange.secret_keys);
                       exchange.decaps_prepared();
                     }
                     return exchange.shared_secrets;
                   }});
}

// The short layout is h0, h1 and sigma. It has no indices, so loading must find them. The
// case also writes the key in the long layout.
void add_short_key(Cases& cases, Backend backend) {
  const bike::Parameters level = bike::version_5_1(*mdpc::find_level(1));
  const std::shared_ptr<const Kem> kem = bike::make_kem(level, backend);
  cases.push_back(
      {"BIKE level 1, decaps with a short key", [=](Inputs& inputs) {
         const bike::Layout layout(level);
         Exchange exchange(*kem, 1, inputs);
         exchange.keygen();
         exchange.encaps();
         Data key(layout.short_key.size);
         bike::store_prepared_key(key.data(), layout.short_key,
                                  *kem->prepare({exchange.secret_keys.data(), layout.key.size}));
         mark(key);
         kem->decaps(1, rows(key, key.size()), rows(exchange.ciphertexts, layout.ciphertext),
                     exchange.shared_secrets.data());
         Data again(layout.key.size);
         bike::store_prepared_key(again.data(), layout.key,
                                  *kem->prepare({key.data(), key.size()}));
         again.insert(again.begin(), exchange.shared_secrets.begin(),
                      exchange.shared_secrets.end());
         return again;
       }});
}

bike::Parameters version_5_2(const mdpc::Level& level) {
  bike::Parameters set{kem_settings(level), bike::kVersion52};
  set.schedule = {mdpc::Step::kSinking};
  set.lines[0] = level_line(level, set.schedule, level.d);
  set.delta = 3;
  return set;
}

void add_odd_sets(Cases& cases, Backend backend) {
  bike::Parameters set = version_5_2(*mdpc::find_level(1));
  set.r = 1019, set.d = 15, set.t = 18;
  set.lines[0].minimum = 9, set.line_count = 2;
  set.lines[1] = {uint64_t{8} << mdpc::kLineBits, 0};
  add_kem(cases, "BIKE at r = 1019", bike::make_kem(set, backend), 1);
  set.near_codewords = true;  // which takes the general decoder
  add_kem(cases, "BIKE at r = 1019, with near-codewords", bike::make_kem(set, backend), 1);
  // The message and the weight are longer than those of any level.
  const hqc::Level sizes{0, 5147, 33, 40, 1};
  add_kem(cases, "HQC at n = 5147",
          std::make_shared<hqc::Hqc>(sizes, 5, 151, hqc::kVersions[1], backend), 1);
}

}  // namespace

void add_scheme_cases(Cases& cases, Backend backend) {
  constexpr size_t kBatch = 5;  // enough for the widest Keccak
  const auto add = [&](std::string name, int level, std::shared_ptr<const Kem> kem) {
    name += " level " + std::to_string(level);
    add_kem(cases, name, kem, 1);
    if (level == 1) add_kem(cases, name, kem, kBatch);
  };
  for (const int level : {1, 3, 5}) {
    add("BIKE 5.2", level, bike::make_kem(version_5_2(*mdpc::find_level(level)), backend));
    add("BIKE", level, bike::make_kem(bike::version_5_1(*mdpc::find_level(level)), backend));
  }
  for (size_t i = 0; i < std::size(hqc::kLevels); ++i) {
    for (size_t j = 0; j < std::size(hqc::kVersions); ++j) {
      add(std::string("HQC ") + hqc::kVersions[j].name, hqc::kLevels[i].number,
          std::make_shared<hqc::Hqc>(i, j, backend));
    }
  }
  if (backend != Backend::m4_ref) {
    add_one_key(cases, "BIKE", bike::make_kem(bike::version_5_1(*mdpc::find_level(1)), backend),
                false);
    add_one_key(cases, "HQC", std::make_shared<hqc::Hqc>(0, 0, backend), true);
  }
  if (backend == Backend::avx512) {
    // The cases above take one of its two forms of Keccak, and these take the other.
    const Tuning own = tuning(), other = own == Tuning::zen5 ? Tuning::usual : Tuning::zen5;
    const size_t first = cases.size();
    add_kem(cases, "HQC in the other tuning", std::make_shared<hqc::Hqc>(0, 0, backend), 1);
    for (size_t i = first; i < cases.size(); ++i) {
      cases[i].body = [=, body = cases[i].body](Inputs& inputs) {
        set_tuning(other);
        const Data result = body(inputs);
        set_tuning(own);
        return result;
      };
    }
  }
  add_odd_sets(cases, backend);
  add_short_key(cases, backend);
  add_decoder_cases(cases, backend);
}

}  // namespace gf2ring::taint
