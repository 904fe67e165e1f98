// The extension module, gf2ring._core, put together from the submodules of the other files.
#include <map>
#include <string>

#include "bindings/common.h"

namespace gf2ring::bindings {
namespace {

constexpr double kReleaseNs = 10e3;

std::map<std::string, void (*)(py::module_&)>& submodules() {
  static std::map<std::string, void (*)(py::module_&)> registered;
  return registered;
}

void check_signals(void*) {
  const HeldGil gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace

Submodule::Submodule(const char* name, void (*define)(py::module_&)) {
  submodules()[name] = define;
}

Backend usable_backend(std::string_view name) {
  std::string usable, problem = "there is no backend '" + std::string(name) + "'";
  for (const Backend backend : kBackends) {
    const std::string quoted = "'" + std::string(backend_name(backend)) + "'";
    const BackendStatus status = backend_status(backend);
    if (status == BackendStatus::usable) usable += (usable.empty() ? "" : ", ") + quoted;
    if (name != backend_name(backend)) continue;
    if (status == BackendStatus::usable) return backend;
    problem = status == BackendStatus::left_out ? "this build leaves out the backend " + quoted
                                                : "this CPU cannot run the backend " + quoted;
  }
  throw py::value_error(problem + "; the usable ones are " + usable);
}

NativeWork::NativeWork(double ns) {
  if (ns < kReleaseNs) return;
  released_.emplace();
  check_.emplace(check_signals, nullptr);
}

PYBIND11_MODULE(_core, module, py::mod_gil_not_used()) {
  for (const auto& [name, define] : submodules()) {
    py::module_ submodule = module.def_submodule(name.c_str());
    define(submodule);
  }
}

}  // namespace gf2ring::bindings
