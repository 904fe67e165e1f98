// gf2ring._core.bike: the decoders and the KEM.
#include "bindings/bike_settings.h"
#include "mdpc/batch.h"

namespace gf2ring::bindings {
namespace {

using namespace bike;

const Level& level_of(int number) {
  const Level* level = find_level(number);
  if (!level) throw py::value_error("BIKE has levels 1, 3 and 5");
  return *level;
}

Algorithm algorithm_of(std::string_view name) {
  if (name == "bgf") return Algorithm::kBgf;
  if (name == "bg") return Algorithm::kBg;
  if (name == "classic") return Algorithm::kClassic;
  if (name == "backflip") return Algorithm::kBackflip;
  if (name == "bike_flip") return Algorithm::kBikeFlip;
  throw py::value_error("unknown algorithm");
}

// The rule is a level's number, a function, or None for the model.
BoundSettings make_settings(uint32_t r, uint32_t d, uint32_t t, std::string_view algorithm,
                            uint32_t steps, const py::object& rule, int32_t gray_margin,
                            int32_t masked_threshold, int32_t delta,
                            const py::tuple& lifetime_margins) {
  Settings settings{
      r,     d, t, algorithm_of(algorithm), steps, Rule::kModel, {}, gray_margin, masked_threshold,
      delta, {}};
  if (py::isinstance<py::int_>(rule)) {
    const Level& level = level_of(rule.cast<int>());
    settings.rule = Rule::kLine;
    settings.line = settings.algorithm == Algorithm::kBikeFlip ? level.bike_flip_line : level.line;
  } else if (!rule.is_none()) {
    settings.rule = Rule::kCaller;
  }
  for (size_t k = 0; k + 1 < kMaxLifetime; ++k) {
    settings.lifetime_margins[k] = lifetime_margins[k].cast<int32_t>();
  }
  return {settings, rule};
}

py::list step_kinds(const BoundSettings& bound) {
  const py::str names[] = {"plain", "mark", "black", "gray", "backflip"};  // as Step
  py::list kinds;
  for (uint32_t step = 0; step < bound.settings.steps; ++step) {
    kinds.append(names[static_cast<int>(step_kind(bound.settings.algorithm, step))]);
  }
  return kinds;
}

// `count` rows of words, or one row for all.
Elements elements_of(const Ring& ring, const Array<Word>& rows, size_t count) {
  const auto size = static_cast<size_t>(rows.size());
  if (size == ring.words()) return {rows.data(), 0};
  if (size != count * ring.words()) throw py::value_error("the operands' shapes disagree");
  return {rows.data(), ring.words()};
}

py::tuple decode_syndromes(const BoundSettings& bound, std::string_view backend, size_t count,
                           const Array<Word>& h0, const Array<Word>& h1,
                           const Array<Word>& syndromes, bool traced) {
  const Settings& settings = bound.settings;
  const Ring ring(settings.r, usable_backend(backend));
  Array<Word> e0({count, ring.words()}), e1({count, ring.words()});
  Array<bool> successes(static_cast<py::ssize_t>(count));
  Array<int32_t> trace({traced ? count : 0, size_t{settings.steps}, sizeof(StepRecord) / 4});
  const Batch batch{count,
                    {elements_of(ring, h0, count), elements_of(ring, h1, count)},
                    elements_of(ring, syndromes, count),
                    {e0.mutable_data(), e1.mutable_data()},
                    successes.mutable_data(),
                    traced ? reinterpret_cast<StepRecord*>(trace.mutable_data()) : nullptr};
  {
    const NativeWork work;
    decode_batch(ring, settings, bound.caller_rule(), batch);
  }
  return py::make_tuple(e0, e1, successes, trace);
}

const Submodule bike_module("bike", [](py::module_& m) {
  m.attr("max_threshold") = kMaxThreshold;
  m.attr("max_lifetime") = kMaxLifetime;
  m.def("parameters", [](int number) {
    const Level& level = level_of(number);
    return py::make_tuple(level.r, level.d, level.t);
  });
  py::class_<BoundSettings>(m, "Settings")
      .def(py::init(&make_settings))
      .def("step_kinds", step_kinds)
      .def("decode", decode_syndromes);
});

}  // namespace
}  // namespace gf2ring::bindings
