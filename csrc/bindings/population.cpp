// gf2ring._core.population: the chains of the rare-failure experiments. Python checks the
// arguments.
#include <pybind11/stl.h>

#include <algorithm>

#include "bindings/common.h"
#include "bindings/mdpc_settings.h"
#include "simulation/rare/population_vartime.h"
#include "simulation/simulator_vartime.h"

namespace gf2ring::bindings {
namespace {

using Questions = std::span<mdpc::Question>;

mdpc::Judge simulator_as_judge(const mdpc::BoundSettings& decoder, Backend backend) {
  const auto rule = std::make_shared<mdpc::CallerRule>(decoder.caller_rule());
  if (decoder.settings.rule == mdpc::Rule::kCaller) {  // which is best asked about many at once
    return [&decoder, rule, backend](Questions questions) {
      const auto source = [&](size_t i, mdpc::Problem& problem) {
        const mdpc::Specimen& specimen = *questions[i].specimen;
        problem.set_key(specimen.key);
        problem.error.assign(specimen.error, decoder.settings.blocks * decoder.settings.r);
      };
      std::vector<mdpc::Outcome> outcomes(questions.size());
      mdpc::simulate_vartime(decoder.settings, *rule, backend, source, outcomes.size(),
                             outcomes.data());
      for (size_t i = 0; i < outcomes.size(); ++i) questions[i].failed = outcomes[i].wrong != 0;
    };
  }
  const auto simulator = std::make_shared<mdpc::Simulator>(decoder.settings, *rule, backend);
  return [rule, simulator, key = std::vector<uint32_t>()](Questions questions) mutable {
    for (auto& [specimen, least, failed] : questions) {
      if (key != specimen->key) simulator->load_key(key = specimen->key);
      failed =
          simulator->fails(specimen->error, specimen->syndrome.data(), *least, specimen->course);
    }
  };
}

// function(keys, errors) gets a row of positions for each specimen, and says which fail.
mdpc::Judge function_as_judge(py::handle function) {
  return [function](Questions questions) {
    const HeldGil gil;
    const auto rows = [&](std::vector<uint32_t> mdpc::Specimen::* part) {
      Array<int64_t> array({questions.size(), (questions[0].specimen->*part).size()});
      int64_t* out = array.mutable_data();
      for (const auto& asked : questions) out = copy_all(asked.specimen->*part, out);
      return array;
    };
    const Array<bool> answer(
        call_python(function, rows(&mdpc::Specimen::key), rows(&mdpc::Specimen::error)));
    if (static_cast<size_t>(answer.size()) != questions.size()) {
      throw py::value_error("a judge must return one value for each error");
    }
    for (size_t i = 0; i < questions.size(); ++i) questions[i].failed = answer.data()[i];
  };
}

class BoundPopulation {
 public:
  BoundPopulation(py::object judge, std::string_view backend, const py::object& stream,
                  py::object check, uint64_t index, uint32_t chains, std::optional<uint32_t> block,
                  std::optional<uint32_t> cap)
      : judge_(std::move(judge)),
        check_(std::move(check)),
        stream_(to_stream(stream)),
        population(stream_, usable_backend(backend), index, chains, block, cap,
                   py::isinstance<mdpc::BoundSettings>(judge_)
                       ? simulator_as_judge(judge_.cast<const mdpc::BoundSettings&>(),
                                            usable_backend(backend))
                       : function_as_judge(judge_)) {}

  template <class Work>
  auto run(Work work) {
    check_();
    const NativeWork native;
    const InterruptCheck cancellation(call_python_check, &check_);
    return work(population);
  }

 private:
  py::object judge_, check_;
  mdpc::Stream stream_;

 public:
  mdpc::Population population;
};

const Submodule population_module("population", [](py::module_& m) {
  using mdpc::Count, mdpc::Visit;
  py::class_<Count>(m, "Count")
      .def_readonly("trials", &Count::trials)
      .def_readonly("failures", &Count::failures)
      .def_readonly("nearest", &Count::nearest);
  py::class_<Visit>(m, "Visit")
      .def_readonly("complete", &Visit::complete)
      .def_readonly("proposed", &Visit::proposed)
      .def_readonly("accepted", &Visit::accepted)
      .def_readonly("onward", &Visit::onward)
      .def_readonly("survivors", &Visit::survivors)
      .def_readonly("back", &Visit::back)
      .def_readonly("returns", &Visit::returns)
      .def_readonly("overlaps", &Visit::overlaps)
      .def_readonly("syndromes", &Visit::syndromes)
      .def_readonly("nearest", &Visit::nearest)
      .def_readonly("children", &Visit::children);
  py::class_<BoundPopulation>(m, "Population")
      .def(py::init<py::object, std::string_view, const py::object&, py::object, uint64_t, uint32_t,
                    std::optional<uint32_t>, std::optional<uint32_t>>())
      .def("count",
           [](BoundPopulation& self, uint32_t weight, uint32_t overlap, uint64_t wanted,
              uint64_t most) {
             return self.run(
                 [&](auto& chains) { return chains.count(weight, overlap, wanted, most); });
           })
      .def("count_on_chains",
           [](BoundPopulation& self, uint64_t wanted, uint64_t most, bool turns) {
             return self.run(
                 [&](auto& chains) { return chains.count_on_chains(wanted, most, turns); });
           })
      .def(
          "visit",
          [](BoundPopulation& self, uint64_t burn_in, uint64_t moves, uint64_t survivors,
             uint64_t returns, uint32_t onward_every, uint32_t back_every, uint64_t most_onward,
             uint64_t most_rounds, uint32_t patience) {
            const mdpc::Quotas quotas{burn_in,    moves,       survivors,   returns, onward_every,
                                      back_every, most_onward, most_rounds, patience};
            return self.run([&](auto& chains) { return chains.visit(quotas); });
          },
          py::arg("burn_in"), py::arg("moves"), py::arg("survivors"), py::arg("returns"),
          py::arg("onward_every"), py::arg("back_every"), py::arg("most_onward"),
          py::arg("most_rounds"), py::arg("patience"))
      .def("example",
           [](const BoundPopulation& self) {
             const mdpc::Specimen& example = self.population.example();
             std::vector<uint32_t> positions = example.key;
             positions.insert(positions.end(), example.error.begin(), example.error.end());
             return positions;
           })
      .def("decodings", [](const BoundPopulation& self) { return self.population.decodings(); });
});

}  // namespace
}  // namespace gf2ring::bindings
