// gf2ring._core.simulator: the variable-time failure-rate simulator. Python checks the arguments.
#include <pybind11/stl.h>

#include <algorithm>
#include <span>

#include "bindings/bike_settings.h"
#include "bindings/common.h"
#include "mdpc/simulator_vartime.h"

namespace gf2ring::bindings {
namespace {

template <class Enum>
Enum find_class(const std::string& name, std::initializer_list<const char*> names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw py::value_error("unknown class: " + name);
  return static_cast<Enum>(found - names.begin());
}

// Reads a gf2ring.experiments._streams.Stream.
sim::Stream to_stream(const py::object& stream) {
  const auto [keys, multiplicity] = stream.attr("keys").cast<std::pair<std::string, uint32_t>>();
  const auto [errors, overlap] = stream.attr("errors").cast<std::pair<std::string, uint32_t>>();
  return {
      stream.attr("key").cast<std::array<uint64_t, 4>>(),
      stream.attr("r").cast<uint32_t>(),
      stream.attr("d").cast<uint32_t>(),
      stream.attr("t").cast<uint32_t>(),
      find_class<sim::KeyClass>(keys, {"fresh", "given", "filtered", "type1", "type2", "type3"}),
      multiplicity,
      stream.attr("given_key").cast<std::vector<uint32_t>>(),
      find_class<sim::ErrorClass>(errors, {"uniform", "N", "2N", "C"}),
      overlap,
  };
}

// Signals reach the main thread alone, so a worker thread asks a Python function, which may raise.
void call_check(void* check) {
  const HeldGil held;
  call_python(*static_cast<const py::object*>(check));
}

Array<bool> simulate(const bike::BoundSettings& decoder, std::string_view backend_name,
                     const sim::Source& source, size_t count, py::object check) {
  const Backend backend = usable_backend(backend_name);
  const bike::CallerRule rule = decoder.caller_rule();
  Array<bool> failed(static_cast<py::ssize_t>(count));
  bool* const out = failed.mutable_data();
  const bool checked = !check.is_none();
  {
    const NativeWork work;
    std::optional<InterruptCheck> cancellation;
    if (checked) cancellation.emplace(call_check, &check);
    sim::simulate_vartime(decoder.settings, rule, backend, source, count, out);
  }
  return failed;
}

Array<bool> run_trials(const bike::BoundSettings& decoder, std::string_view backend,
                       const py::object& described, uint64_t start, size_t count,
                       const py::object& check) {
  const sim::Stream stream = to_stream(described);
  sim::Sampler sampler(stream);
  const auto source = [&](size_t i, sim::Problem& problem) { sampler.draw(start + i, problem); };
  return simulate(decoder, backend, source, count, check);
}

// `words` has the shape (count, 4, words_for(r)), with h0, h1, e0 and e1 in each row.
Array<bool> run_given(const bike::BoundSettings& decoder, std::string_view backend,
                      const Array<Word>& words) {
  const uint32_t r = decoder.settings.r;
  const auto source = [r, all = words.data()](size_t i, sim::Problem& problem) {
    problem.error.clear(2 * r);
    for (uint32_t block = 0; block < 2; ++block) {
      problem.h[block].clear(r);
      problem.h[block].insert_bits(all + (4 * i + block) * words_for(r), r, 0);
      problem.error.insert_bits(all + (4 * i + 2 + block) * words_for(r), r, block * r);
    }
  };
  return simulate(decoder, backend, source, static_cast<size_t>(words.shape(0)), py::none());
}

// Returns a row for each index: the d positions of h0, the d of h1, and the t of the error.
Array<uint32_t> draw(const py::object& described, const Array<uint64_t>& indices) {
  const sim::Stream stream = to_stream(described);
  Array<uint32_t> positions({indices.size(), py::ssize_t{2} * stream.d + stream.t});
  uint32_t* out = positions.mutable_data();
  const std::span<const uint64_t> wanted(indices.data(), static_cast<size_t>(indices.size()));
  {
    const NativeWork work;
    sim::Sampler sampler(stream);
    sim::Problem problem(stream.r);
    for (const uint64_t index : wanted) {
      sampler.draw(index, problem);
      for (const sim::Support* part : {&problem.h[0], &problem.h[1], &problem.error}) {
        out = std::copy(part->positions().begin(), part->positions().end(), out);
      }
      poll_interrupt();
    }
  }
  return positions;
}

const Submodule simulator_module("simulator", [](py::module_& m) {
  m.def("run_trials_vartime", run_trials);
  m.def("run_given_vartime", run_given);
  m.def("draw_vartime", draw);
});

}  // namespace
}  // namespace gf2ring::bindings
