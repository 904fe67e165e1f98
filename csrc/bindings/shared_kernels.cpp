// gf2ring._core.shared_kernels: Keccak and the sampler, bare, for the tests.
#include "kernels/keccak/keccak.h"
#include "kernels/sampler/sampler.h"

#include <deque>
#include <vector>

#include "bindings/kem.h"

namespace gf2ring::bindings {
namespace {

keccak::Function function_named(const std::string& name) {
  if (name == "shake_256") return keccak::kShake256;
  if (name == "sha3_256") return keccak::kSha3_256;
  if (name == "sha3_384") return keccak::kSha3_384;
  if (name == "sha3_512") return keccak::kSha3_512;
  throw py::value_error("there is no function " + name);
}

// Each step has a (pieces, output size) for every function, and runs them as one batch of jobs.
// With several steps, each function is a sponge that goes on from one to the next.
py::list hash(std::string_view backend, const py::list& functions, const py::list& steps) {
  const keccak::Kernels& kernels = keccak_kernels_for(usable_backend(backend));
  std::deque<keccak::Sponge> sponges;
  std::vector<keccak::Job> jobs;
  for (const py::handle name : functions) {
    const keccak::Function function = function_named(name.cast<std::string>());
    sponges.emplace_back(function, kernels.permute);
    jobs.push_back({function, {}, nullptr, 0, steps.size() > 1 ? &sponges.back() : nullptr});
  }
  py::list outputs;
  for (const py::handle step : steps) {
    for (size_t j = 0; j < jobs.size(); ++j) {
      const auto [pieces, size] = step[py::int_(j)].cast<std::pair<py::tuple, size_t>>();
      for (size_t i = 0; i < keccak::Job::kPieces; ++i) {
        jobs[j].input[i] = i < pieces.size() ? view(pieces[i].cast<py::bytes>()) : Bytes{};
      }
      Array<uint8_t> out(static_cast<py::ssize_t>(size));
      jobs[j].out = out.mutable_data();
      jobs[j].out_size = size;
      outputs.append(out);
    }
    keccak::run(kernels, jobs.data(), jobs.size());
  }
  return outputs;
}

Array<uint32_t> fixed_weight(std::string_view backend, const py::bytes& stream, uint32_t n,
                             bool last_first) {
  const size_t count = view(stream).size / 4;
  Array<uint32_t> p(static_cast<py::ssize_t>(count));
  sampler::fixed_weight(sampler_kernels_for(usable_backend(backend)), p.mutable_data(),
                        view(stream).data, count, n,
                        last_first ? sampler::Order::kLastFirst : sampler::Order::kFirstFirst);
  return p;
}

void add_support(std::string_view backend, Array<uint64_t> words, const Array<uint32_t>& p,
                 uint32_t first) {
  sampler_kernels_for(usable_backend(backend))
      .add_support(words.mutable_data(), words.size(), p.data(), p.size(), first);
}

const Submodule shared_kernels_module("shared_kernels", [](py::module_& m) {
  m.def("hash", hash);
  m.def("fixed_weight", fixed_weight);
  m.def("add_support", add_support);
});

}  // namespace
}  // namespace gf2ring::bindings
