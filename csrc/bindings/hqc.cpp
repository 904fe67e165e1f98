// gf2ring._core.hqc: HQC's levels, its Kem, and its code alone.
#include "schemes/hqc/kem.h"

#include <cstring>

#include "bindings/kem.h"

namespace gf2ring::bindings {
namespace {

using hqc::Hqc;

// For each level: n, w, wr, k, n1 and n2.
py::dict hqc_levels(std::string_view name) {
  const hqc::Version& version = named(hqc::kVersions, name);
  py::dict levels;
  for (size_t i = 0; i < std::size(hqc::kLevels); ++i) {
    const hqc::Level& level = hqc::kLevels[i];
    levels[py::int_(level.number)] =
        py::make_tuple(level.n, version.w[i], version.wr[i], level.k, level.n1, 128 * level.copies);
  }
  return levels;
}

hqc::Level own_level(size_t n, size_t k, size_t n1, size_t n2) {
  const size_t copies = n2 / 128;
  require_sizes(1 <= k && k <= n1 && n1 <= hqc::kMaxN1 && 1 <= copies && copies <= hqc::kMaxCopies);
  return {0, n, k, n1, copies};
}

std::unique_ptr<Kem> create_hqc(size_t n, size_t w, size_t wr, size_t k, size_t n1, size_t n2,
                                std::string_view version, std::string_view backend) {
  require_sizes(n1 * n2 <= n && n <= size_t{1} << 22 && smaller(w, wr) >= 1 &&
                larger(w, wr) <= smaller(n, Kem::kMaxWeight));
  return std::make_unique<Hqc>(own_level(n, k, n1, n2), w, wr, named(hqc::kVersions, version),
                               usable_backend(backend));
}

py::bytes expand_public_key(const Kem& any_kem, const py::bytes& public_key) {
  const auto& kem = dynamic_cast<const Hqc&>(any_kem);
  require_sizes(view(public_key).size == kem.sizes().public_key);
  std::vector<Word> h(words_for(kem.level().n));
  kem.expand_public_key(h.data(), view(public_key).data);
  return {reinterpret_cast<const char*>(h.data()), bytes_for(kem.level().n)};
}

std::unique_ptr<hqc::Code> create_code(size_t k, size_t n1, size_t n2, std::string_view version,
                                       std::string_view backend) {
  return std::make_unique<hqc::Code>(own_level(0, k, n1, n2), named(hqc::kVersions, version),
                                     usable_backend(backend));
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
    const SecretWork work;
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
  m.def("create", create_hqc);
  m.def("versions", [] { return names_of(hqc::kVersions); });
  m.def("levels", hqc_levels);
  m.def("expand_public_key", expand_public_key);
  py::class_<hqc::Code>(m, "Code")
      .def(py::init(&create_code))
      .def("encode", encode_messages)
      .def("decode", decode_words);
});

}  // namespace
}  // namespace gf2ring::bindings
