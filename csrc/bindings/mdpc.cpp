// gf2ring._core.mdpc: the table of decoders, and decoding. Python checks the arguments.
#include <pybind11/stl.h>

#include "bindings/mdpc_settings.h"
#include "mdpc/levels.h"
#include "simulation/simulator_vartime.h"

namespace gf2ring::bindings {

mdpc::Elements rows_of_words(const Array<Word>& rows, size_t count, size_t width) {
  const auto size = static_cast<size_t>(rows.size());
  if (size == width) return {rows.data(), 0};
  if (size != count * width) throw py::value_error("the operands' shapes disagree");
  return {rows.data(), width};
}

namespace {

// For each decoder: its name, its defaults, and whether any step asks for a threshold.
py::list decoder_table() {
  py::list rows;
  for (const mdpc::Row& row : mdpc::kDecoders) {
    bool asks = false;
    for (uint32_t step = 0; step < row.schedule.steps(2); ++step) {
      asks |= mdpc::traits(row.schedule[step]).asks_rule;
    }
    rows.append(py::make_tuple(row.name, row.defaults, asks));
  }
  return rows;
}

// A level's number, the four fields of each step's line, "model", a function, or None.
void set_rule(mdpc::Settings& settings, const py::object& rule) {
  if (rule.is_none()) return;
  settings.rule = mdpc::Rule::kLine;
  if (py::isinstance<py::int_>(rule)) {
    const mdpc::Level* level = mdpc::find_level(rule.cast<int>());
    if (!level) throw py::value_error("BIKE has levels 1, 3 and 5");
    settings.lines[0] = level_line(*level, settings.schedule, settings.d);
  } else if (py::isinstance<py::tuple>(rule)) {
    const size_t count = py::len(rule);
    if (count < 1 || count > mdpc::kMaxLines) throw py::value_error("too few or too many lines");
    settings.line_count = 0;
    for (const py::handle fields : rule) {
      mdpc::Line& line = settings.lines[settings.line_count++];
      std::tie(line.intercept, line.slope, line.minimum, line.rounds_up) =
          fields.cast<std::tuple<uint64_t, uint64_t, int32_t, bool>>();
    }
  } else {
    settings.rule = py::isinstance<py::str>(rule) ? mdpc::Rule::kModel : mdpc::Rule::kCaller;
  }
}

// A name that is not in the table stands for a decoder of the user's: a step is an iteration.
// `fields` has members of mdpc::Settings by their names.
mdpc::BoundSettings make_mdpc_settings(std::string_view algorithm, uint32_t iterations,
                                       const py::object& rule, const py::dict& fields) {
  mdpc::Settings settings;
  for (const mdpc::Row& row : mdpc::kDecoders) {
    if (algorithm == row.name) settings.schedule = row.schedule;
  }
  settings.steps = settings.schedule.steps(iterations);
  size_t used = 0;
  const auto read = [&]<class T>(const char* name, T& field) {
    if (!fields.contains(name)) return;
    ++used;
    if constexpr (std::is_array_v<T>) {
      using List = std::array<std::remove_extent_t<T>, std::extent_v<T>>;
      copy_all(fields[name].cast<List>(), field);
    } else {
      field = fields[name].cast<T>();
    }
  };
#define GF2RING_READ(name) read(#name, settings.name)
  GF2RING_READ(r), GF2RING_READ(d), GF2RING_READ(t), GF2RING_READ(blocks);
  GF2RING_READ(gray_margin), GF2RING_READ(masked_threshold), GF2RING_READ(delta);
  GF2RING_READ(lifetime_margins), GF2RING_READ(fix_flips), GF2RING_READ(chooses_smaller);
  GF2RING_READ(random_ties), GF2RING_READ(near_codewords), GF2RING_READ(model_floor);
  GF2RING_READ(model_knows_errors), GF2RING_READ(weighted_decision), GF2RING_READ(alpha);
  GF2RING_READ(draw_key);
#undef GF2RING_READ
  if (used != fields.size()) throw py::value_error("the settings have an unknown field");
  set_rule(settings, rule);
  return {settings, rule};
}

// The name of each of the first steps, and whether it asks the rule.
py::list list_steps(const mdpc::BoundSettings& bound, uint32_t most) {
  py::list steps;
  for (uint32_t step = 0; step < std::min(bound.settings.steps, most); ++step) {
    const mdpc::StepTraits traits = mdpc::traits(bound.settings.schedule[step]);
    steps.append(py::make_tuple(traits.name, traits.asks_rule));
  }
  return steps;
}

// `detail` is 0, 1 for a trace, or 2 for that and the estimate after each step.
py::tuple decode_syndromes(const mdpc::BoundSettings& bound, std::string_view backend, size_t count,
                           const Array<Word>& keys, const Array<Word>& syndromes, int detail) {
  const mdpc::Settings& settings = bound.settings;
  const Ring ring(settings.r, usable_backend(backend));
  const size_t blocks = settings.blocks, steps = settings.steps, words = ring.words();
  Array<Word> estimates({count, blocks, words});
  Array<bool> successes(static_cast<py::ssize_t>(count));
  Array<int32_t> trace({detail > 0 ? count : 0, steps, sizeof(mdpc::StepRecord) / 4});
  Array<Word> history({detail > 1 ? count : 0, steps, blocks, words});
  const mdpc::Batch batch{
      count,
      rows_of_words(keys, count, blocks * words),
      rows_of_words(syndromes, count, words),
      estimates.mutable_data(),
      successes.mutable_data(),
      detail > 0 ? reinterpret_cast<mdpc::StepRecord*>(trace.mutable_data()) : nullptr,
      detail > 1 ? history.mutable_data() : nullptr};
  {
    const NativeWork work;
    if (has_constant_time_steps(settings)) {
      decode_batch(ring, settings, bound.caller_rule(), batch);
    } else if (count > 0) {
      const WipeScratch wipe;
      decode_batch_vartime(settings, bound.caller_rule(), ring.backend(), batch);
    }
  }
  return py::make_tuple(estimates, successes, trace, history);
}

// The slope and intercept of the line through the model threshold at the mean syndrome weight,
// rounded down, and at the next weight. Nothing if the model breaks down there.
std::optional<std::pair<double, double>> model_line(uint32_t r, uint32_t d, uint32_t t,
                                                    uint32_t blocks) {
  const mdpc::ModelThreshold model({.r = r, .d = d, .t = t, .blocks = blocks}, t);
  const auto mean = static_cast<uint32_t>(r * model.unsatisfied_chance());
  const auto here = model.unrounded_vartime(mean), next = model.unrounded_vartime(mean + 1);
  if (!here || !next) return std::nullopt;
  return std::pair(*next - *here, *here - mean * (*next - *here));
}

const Submodule mdpc_module("mdpc", [](py::module_& m) {
  m.attr("max_blocks") = mdpc::kMaxBlocks;
  m.attr("max_threshold") = mdpc::kMaxThreshold;
  m.attr("max_lifetime") = mdpc::kMaxLifetime;
  m.attr("line_bits") = mdpc::kLineBits;
  m.attr("max_lines") = mdpc::kMaxLines;
  m.def("table", decoder_table);
  m.def("model_line", model_line);
  using Bound = mdpc::BoundSettings;
  py::class_<Bound>(m, "Settings")
      .def(py::init(&make_mdpc_settings))
      .def("steps", [](const Bound& bound) { return bound.settings.steps; })
      .def("has_constant_time_steps",
           [](const Bound& bound) { return has_constant_time_steps(bound.settings); })
      .def("list_steps", list_steps)
      .def("decode", decode_syndromes);
});

}  // namespace
}  // namespace gf2ring::bindings
