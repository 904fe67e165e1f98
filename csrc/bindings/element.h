// The native base class of Poly.
#pragma once

#include "bindings/common.h"

namespace gf2ring::bindings {

// Adds `Element` to the module. It holds a ring and read-only words, and computes a * b and a + b
// of single elements without entering Python. Every other case goes to the methods _mul and _add.
void define_element(py::module_& module);

}  // namespace gf2ring::bindings
