// gf2ring._core.hqc: HQC's Kem, the parts of its keys, and its code alone.
#include "schemes/hqc/kem.h"

#include <cstring>

#include "bindings/kem.h"

namespace gf2ring::bindings {
namespace {

using hqc::Hqc;

const Hqc& as_hqc(const Kem& kem) { return dynamic_cast<const Hqc&>(kem); }

std::unique_ptr<Kem> create(int level, std::string_view version, std::string_view backend) {
  for (size_t i = 0; i < std::size(hqc::kLevels); ++i) {
    for (size_t j = 0; j < std::size(hqc::kVersions); ++j) {
      if (hqc::kLevels[i].number != level || hqc::kVersions[j].name != version) continue;
      return std::make_unique<Hqc>(i, j, usable_backend(backend));
    }
  }
  throw py::value_error("there is no such level and version of HQC");
}

py::tuple versions() {
  py::list names;
  for (const hqc::Version& version : hqc::kVersions) names.append(version.name);
  return names;
}

py::tuple parameters(const Kem& any_kem) {
  const Hqc& kem = as_hqc(any_kem);
  const hqc::Level& level = kem.level();
  return py::make_tuple(level.n, kem.w(), kem.wr(), level.k, level.n1, 128 * level.copies,
                        level.delta());
}

py::bytes element(const Hqc& kem, const Word* words) {
  return to_bytes({reinterpret_cast<const uint8_t*>(words), bytes_for(kem.level().n)});
}

py::bytes expand_public_key(const Kem& any_kem, const py::bytes& public_key) {
  const Hqc& kem = as_hqc(any_kem);
  require_sizes(view(public_key).size == kem.sizes().public_key);
  std::vector<Word> h(words_for(kem.level().n));
  kem.expand_public_key(h.data(), view(public_key).data);
  return element(kem, h.data());
}

py::tuple key_parts(const PreparedKey& prepared) {
  const Hqc& kem = as_hqc(*prepared.kem);
  const hqc::Key& key = static_cast<const Hqc::Prepared&>(*prepared.key).key;
  const WipeScratch wipe;
  Scratch scratch;
  Word* const x = scratch.words(words_for(kem.level().n));
  kem.recover_x(x, key);
  return py::make_tuple(to_bytes({key.seed_h, hqc::kSeedBytes}), element(kem, key.h),
                        element(kem, key.s), element(kem, x), element(kem, key.y),
                        to_bytes({key.sigma, kem.level().k}));
}

std::unique_ptr<hqc::Code> create_code(size_t k, size_t n1, size_t copies, std::string_view name,
                                       std::string_view backend) {
  const bool fits =
      1 <= k && k <= n1 && n1 <= hqc::kMaxN1 && 1 <= copies && copies <= hqc::kMaxCopies;
  for (const hqc::Version& version : hqc::kVersions) {
    if (!fits || version.name != name) continue;
    return std::make_unique<hqc::Code>(hqc::Level{0, 0, k, n1, copies}, version,
                                       usable_backend(backend));
  }
  throw py::value_error("there is no such code");
}

// Fills each row of a new array by convert(row out, row in, room for a codeword).
template <class Convert>
Array<uint8_t> map_rows(const hqc::Code& code, const Array<uint8_t>& in, size_t in_size,
                        size_t out_size, Convert convert) {
  require_sizes(in.ndim() == 2 && static_cast<size_t>(in.shape(1)) == in_size);
  const auto count = static_cast<size_t>(in.shape(0));
  Array<uint8_t> out({count, out_size});
  const uint8_t* const source = in.data();
  uint8_t* const target = out.mutable_data();
  {
    const NativeWork native(3e3 * static_cast<double>(count));
    const WipeScratch wipe;
    Scratch scratch;
    Word* const words = scratch.words(code.level().code_words());
    for (size_t i = 0; i < count; ++i, poll_interrupt()) {
      convert(target + i * out_size, source + i * in_size, words);
    }
  }
  return out;
}

Array<uint8_t> encode_messages(const hqc::Code& code, const Array<uint8_t>& messages) {
  const size_t size = 8 * code.level().code_words();
  return map_rows(code, messages, code.level().k, size,
                  [&](uint8_t* out, const uint8_t* in, Word* words) {
                    std::memset(words, 0, size);
                    code.add_codeword(words, in);
                    std::memcpy(out, words, size);
                  });
}

Array<uint8_t> decode_words(const hqc::Code& code, const Array<uint8_t>& received) {
  const size_t size = 8 * code.level().code_words();
  return map_rows(code, received, size, code.level().k,
                  [&](uint8_t* out, const uint8_t* in, Word* words) {
                    std::memcpy(words, in, size);
                    code.decode(out, words);
                  });
}

const Submodule hqc_module("hqc", [](py::module_& m) {
  m.def("create", create);
  m.def("versions", versions);
  m.def("parameters", parameters);
  m.def("expand_public_key", expand_public_key);
  m.def("key_parts", key_parts);
  py::class_<hqc::Code>(m, "Code")
      .def(py::init(&create_code))
      .def("encode", encode_messages)
      .def("decode", decode_words);
});

}  // namespace
}  // namespace gf2ring::bindings
