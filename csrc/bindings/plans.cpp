// gf2ring._core.plans: what the planners chose, and the times that they predict.
#include <algorithm>
#include <cmath>

#include "base/cache.h"
#include "base/cpu.h"
#include "bindings/common.h"
#include "ring/inverse/inverse_methods.h"
#include "ring/ksquare/ksquare.h"
#include "ring/product/product_planner.h"

namespace gf2ring::bindings {
namespace {

py::tuple work_as_tuple(const ProductWork& work) {
  return py::make_tuple(work.wide_products, work.operations, work.moves, work.far_moves,
                        work.calls);
}

// (name, words, [(how often, child)]), built once for each step.
py::object step_as_tuple(ProductPlanner::Plan step, py::dict& built) {
  const py::int_ key(reinterpret_cast<uintptr_t>(step));
  if (built.contains(key)) return built[key];
  py::list children;
  for (const auto [child, count] : step->child) {
    if (child) children.append(py::make_tuple(count, step_as_tuple(child, built)));
  }
  built[key] = py::make_tuple(step->name, step->words, children);
  return built[key];
}

const Submodule plans_module("plans", [](py::module_& m) {
  m.def("product_tree", [](const Ring& ring) {
    ProductPlanner planner(ring.backend());
    py::dict built;
    return step_as_tuple(planner.plan(ring.words(), ring.mul_method()), built);
  });
  m.def("product_work", [](const Ring& ring) {
    return work_as_tuple(
        ProductPlanner(ring.backend()).plan(ring.words(), ring.mul_method())->counts);
  });
  m.def("product_prices",
        [](const Ring& ring) { return work_as_tuple(ProductPlanner(ring.backend()).prices()); });
  static constexpr std::string_view kTunings[] = {"usual", "intel", "zen5"};
  m.def("tuning", [] { return kTunings[static_cast<size_t>(tuning())]; });
  m.def("set_tuning", [](std::string_view name) {
    const auto found = std::find(std::begin(kTunings), std::end(kTunings), name);
    if (found == std::end(kTunings)) throw py::value_error("no such tuning");
    set_tuning(static_cast<Tuning>(found - kTunings));
    clear_cache();
  });
  m.def("lanes", [](const Ring& ring) { return product_kernels_for(ring.backend()).vec_words; });
  m.def("ksquare_cost",
        [](const Ring& ring, size_t k) { return ksquare_cost(ring.backend(), ring.r(), k); });
  m.def("inverse_costs", [](const Ring& ring) {
    py::dict costs;
    for (const InverseMethod& method : inverse_methods()) {
      if (!method.cost || method.objection(ring.r())) continue;
      const double cost = method.cost(ring.backend(), ring.r());
      if (std::isfinite(cost)) costs[method.name] = cost;
    }
    return costs;
  });
});

}  // namespace
}  // namespace gf2ring::bindings
