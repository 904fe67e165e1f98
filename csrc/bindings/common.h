// What the binding files share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <optional>
#include <string_view>

#include "base/backend.h"
#include "base/interrupt.h"
#include "bindings/gil.h"

namespace gf2ring::bindings {

namespace py = pybind11;

// A static Submodule makes gf2ring._core.<name>, whose stubs are src/gf2ring/_core/<name>.pyi.
struct Submodule {
  Submodule(const char* name, void (*define)(py::module_&));
};

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// Raises a ValueError that lists the usable backends, unless this is one of them.
Backend usable_backend(std::string_view name);

// Surrounds native work of a roughly known time. Unless the work is too short for it to pay, the
// GIL is released, and poll_interrupt() raises what a signal handler raises.
class NativeWork {
 public:
  explicit NativeWork(double ns = 1e9);

 private:
  std::optional<ReleasedGil> released_;
  std::optional<InterruptCheck> check_;
};

}  // namespace gf2ring::bindings
