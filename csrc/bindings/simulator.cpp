// gf2ring._core.simulator: the variable-time failure-rate simulator. Python checks the arguments.
#include <pybind11/stl.h>

#include <algorithm>
#include <span>

#include "bindings/common.h"
#include "bindings/mdpc_settings.h"
#include "bindings/turns.h"
#include "simulation/driven_vartime.h"

namespace gf2ring::bindings {
namespace {

template <class Enum>
Enum find_class(const std::string& name, std::initializer_list<const char*> names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw py::value_error("unknown class: " + name);
  return static_cast<Enum>(found - names.begin());
}

// function(generator, the key's positions) returns positions that it has checked.
mdpc::CallerSampler to_sampler(const py::object& function, bool of_errors) {
  return [function = py::handle(function), of_errors](mdpc::Generator& generator,
                                                      mdpc::Problem& problem) {
    const HeldGil gil;
    const size_t blocks = problem.h.size(), d = of_errors ? problem.h[0].positions().size() : 0;
    Array<uint32_t> key({blocks, d});
    for (size_t block = 0; block < blocks; ++block) {
      std::copy_n(problem.h[block].positions().data(), d, key.mutable_data() + block * d);
    }
    const py::object copy = py::cast(generator, py::return_value_policy::copy);
    const Array<uint32_t> drawn(call_python(function, copy, key));
    generator = copy.cast<mdpc::Generator>();
    const mdpc::Positions positions(drawn.data(), static_cast<size_t>(drawn.size()));
    if (!of_errors) return problem.set_key(positions);
    problem.error.assign(positions, static_cast<uint32_t>(blocks) * problem.r);
  };
}

}  // namespace

mdpc::Stream to_stream(const py::object& stream) {
  const py::object keys = stream.attr("keys"), errors = stream.attr("errors");
  const auto numbers = [](const py::object& chosen) {
    std::array<uint32_t, 2> padded{};
    size_t i = 0;
    for (const py::handle number : chosen.attr("numbers")) padded.at(i++) = number.cast<uint32_t>();
    return padded;
  };
  return {
      stream.attr("key").cast<std::array<uint64_t, 4>>(),
      stream.attr("r").cast<uint32_t>(),
      stream.attr("d").cast<uint32_t>(),
      stream.attr("t").cast<uint32_t>(),
      stream.attr("blocks").cast<uint32_t>(),
      find_class<mdpc::KeyClass>(
          keys.attr("kind").cast<std::string>(),
          {"fresh", "given", "filtered", "type1", "type2", "type3", "gathering", "sampler"}),
      numbers(keys),
      find_class<mdpc::ErrorClass>(errors.attr("kind").cast<std::string>(),
                                   {"uniform", "N", "2N", "C", "gathering", "pair", "sampler"}),
      numbers(errors),
      stream.attr("given_key").cast<std::vector<uint32_t>>(),
      to_sampler(keys.attr("sampler"), false),
      to_sampler(errors.attr("sampler"), true),
  };
}

namespace {

// Problem i of a stream, from `start` on.
class DrawnProblems {
 public:
  DrawnProblems(const py::object& stream, uint64_t start)
      : stream_(to_stream(stream)), sampler_(stream_), start_(start) {}
  mdpc::Source source() {
    return [this](size_t i, mdpc::Problem& problem) { sampler_.draw(start_ + i, problem); };
  }

 private:
  mdpc::Stream stream_;
  mdpc::Sampler sampler_;
  uint64_t start_;
};

mdpc::Source given_problems(const mdpc::Settings& settings, size_t count, const Array<Word>& keys,
                            const Array<Word>& errors) {
  const size_t width = settings.blocks * words_for(settings.r);
  return [h = rows_of_words(keys, count, width), e = rows_of_words(errors, count, width)](
             size_t i, mdpc::Problem& problem) {
    problem.set_key(h[i]);
    problem.set_error(e[i]);
  };
}

// Returns a row for each trial: the fields of its Outcome.
Array<uint32_t> simulate(const mdpc::BoundSettings& decoder, std::string_view backend_name,
                         const mdpc::Source& source, size_t count, py::object check) {
  const Backend backend = usable_backend(backend_name);
  const mdpc::CallerRule rule = decoder.caller_rule();
  Array<uint32_t> outcomes({count, sizeof(mdpc::Outcome) / sizeof(uint32_t)});
  auto* const out = reinterpret_cast<mdpc::Outcome*>(outcomes.mutable_data());
  const bool checked = !check.is_none();
  {
    const NativeWork work;
    std::optional<InterruptCheck> cancellation;
    if (checked) cancellation.emplace(call_python_check, &check);
    mdpc::simulate_vartime(decoder.settings, rule, backend, source, count, out);
  }
  return outcomes;
}

Array<uint32_t> run_trials(const mdpc::BoundSettings& decoder, std::string_view backend,
                           const py::object& stream, uint64_t start, size_t count,
                           const py::object& check) {
  return simulate(decoder, backend, DrawnProblems(stream, start).source(), count, check);
}

Array<uint32_t> run_given(const mdpc::BoundSettings& decoder, std::string_view backend,
                          size_t count, const Array<Word>& keys, const Array<Word>& errors) {
  const mdpc::Source source = given_problems(decoder.settings, count, keys, errors);
  return simulate(decoder, backend, source, count, py::none());
}

// Returns a row for each index: the d positions of each block of the key, and the t of the error.
Array<uint32_t> draw_problems(const py::object& described, const Array<uint64_t>& indices) {
  const mdpc::Stream stream = to_stream(described);
  Array<uint32_t> positions({indices.size(), py::ssize_t{stream.blocks} * stream.d + stream.t});
  uint32_t* out = positions.mutable_data();
  const std::span<const uint64_t> wanted(indices.data(), static_cast<size_t>(indices.size()));
  {
    const NativeWork work;
    mdpc::Sampler sampler(stream);
    mdpc::Problem problem(stream.r, stream.blocks);
    for (const uint64_t index : wanted) {
      sampler.draw(index, problem);
      for (const mdpc::Support& h : problem.h) out = copy_all(h.positions(), out);
      out = copy_all(problem.error.positions(), out);
      poll_interrupt();
    }
  }
  return positions;
}

// An array with a row of this shape for each trial, which fill(row, index) writes.
template <class T, class Fill>
Array<T> for_each_trial(const mdpc::DrivenTrials& trials, std::vector<size_t> shape, Fill fill) {
  shape.insert(shape.begin(), trials.size());
  Array<T> rows(shape);
  for (size_t i = 0; i < trials.size(); ++i) fill(rows.mutable_data(i), i);
  return rows;
}

void define_driven_trials(py::module_& m) {
  using Trials = Locked<mdpc::DrivenTrials>;
  py::class_<Trials>(m, "DrivenTrials")
      .def(py::init([](const mdpc::BoundSettings& decoder, std::string_view backend) {
        return std::make_unique<Trials>(decoder.settings, usable_backend(backend));
      }))
      .def("begin_drawn",
           [](Trials& trials, const py::object& stream, uint64_t start, size_t count) {
             const auto turn = trials.turn();
             DrawnProblems problems(stream, start);
             const NativeWork work;
             trials.begin(problems.source(), count);
           })
      .def("begin_given",
           [](Trials& trials, size_t count, const Array<Word>& keys, const Array<Word>& errors) {
             const auto turn = trials.turn();
             trials.begin(given_problems(trials.settings(), count, keys, errors), count);
           })
      .def("begin_syndromes",
           [](Trials& trials, size_t count, const Array<Word>& keys, const Array<Word>& syndromes) {
             const auto turn = trials.turn();
             const size_t words = words_for(trials.settings().r);
             trials.begin(rows_of_words(keys, count, trials.settings().blocks * words),
                          rows_of_words(syndromes, count, words), count);
           })
      .def("counters",
           [](const Trials& trials) {
             const auto turn = trials.turn();
             const mdpc::Settings& settings = trials.settings();
             const size_t width = width_for(settings.d);
             py::array counters(with_width(width, []<class T>(T) { return py::dtype::of<T>(); }),
                                std::vector<size_t>{trials.size(), settings.blocks, settings.r});
             void* const out = counters.mutable_data();
             {
               const NativeWork work;
               trials.count(out, width);
             }
             return counters;
           })
      .def(
          "flip",
          [](Trials& trials, const Array<bool>& mask) {
            const auto turn = trials.turn();
            if (static_cast<size_t>(mask.size()) != trials.size() * trials.settings().positions()) {
              throw py::value_error("the mask needs an entry for each trial and position");
            }
            const auto* const bytes = reinterpret_cast<const uint8_t*>(mask.data());
            const NativeWork work;
            trials.flip(bytes);
          })
      .def("status",  // the fields of Outcome, the syndrome's weight, the flips, and whether done
           [](const Trials& trials) {
             const auto turn = trials.turn();
             return for_each_trial<uint32_t>(trials, {5}, [&](uint32_t* row, size_t i) {
               const auto [wrong, steps] = trials.outcome(i);
               const mdpc::Trial& trial = trials[i];
               const uint32_t done = trials.done(i);
               copy_all(std::array{wrong, steps, trial.weight(), trial.flip_count(), done}, row);
             });
           })
      .def("supports",
           [](const Trials& trials) {
             const auto turn = trials.turn();
             const std::vector<size_t> shape{trials.settings().blocks, trials.settings().d};
             return for_each_trial<int64_t>(trials, shape, [&](int64_t* row, size_t i) {
               for (const mdpc::Support& h : trials[i].problem.h) {
                 row = copy_all(h.positions(), row);
               }
             });
           })
      .def("syndromes",
           [](const Trials& trials) {
             const auto turn = trials.turn();
             const auto write = [&](Word* row, size_t i) { trials[i].write_syndrome(row); };
             return for_each_trial<Word>(trials, {words_for(trials.settings().r)}, write);
           })
      .def("estimates", [](const Trials& trials) {
        const auto turn = trials.turn();
        const mdpc::Settings& settings = trials.settings();
        const auto write = [&](Word* row, size_t i) { trials[i].write_estimate(row); };
        return for_each_trial<Word>(trials, {settings.blocks, words_for(settings.r)}, write);
      });
}

const Submodule simulator_module("simulator", [](py::module_& m) {
  m.def("run_trials_vartime", run_trials);
  m.def("run_given_vartime", run_given);
  m.def("draw_vartime", draw_problems);
  define_driven_trials(m);
  py::class_<mdpc::Generator>(m, "Generator")
      .def("below", &mdpc::Generator::below)
      .def("subset", [](mdpc::Generator& generator, uint32_t size, uint32_t bound) {
        mdpc::Support subset(words_for(bound));
        subset.draw(generator, size, bound);
        Array<int64_t> positions(py::ssize_t{size});
        copy_all(subset.positions(), positions.mutable_data());
        return positions;
      });
});

}  // namespace
}  // namespace gf2ring::bindings
