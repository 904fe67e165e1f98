// Releasing and retaking the GIL. The bindings use these, never pybind11's own classes.
//
// Before 3.14, Python ends a daemon thread that asks for the GIL once the interpreter is shutting
// down. It does so by unwinding the stack, which aborts the process if it meets a destructor that
// asks for the GIL. Here such a thread sleeps until the process ends, as it does from 3.14 on.
#pragma once

#include <pybind11/pybind11.h>

namespace gf2ring::bindings {

// Lets other Python threads run while it lives.
class ReleasedGil {
 public:
  ReleasedGil();
  ~ReleasedGil();
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

 private:
  PyThreadState* thread_;
};

// Holds the GIL while it lives. For any thread, whether or not that holds the GIL already.
class HeldGil {
 public:
  HeldGil();
  ~HeldGil();
  HeldGil(const HeldGil&) = delete;
  HeldGil& operator=(const HeldGil&) = delete;

 private:
  bool began_in_shutdown_;
  PyGILState_STATE before_;
};

pybind11::object call_with_tuple(pybind11::handle function, const pybind11::tuple& arguments);

// function(arguments...), with the GIL held. Python code gives the GIL up and asks for it again as
// it runs, so it needs the same care.
template <class... Arguments>
pybind11::object call_python(pybind11::handle function, Arguments&&... arguments) {
  return call_with_tuple(function, pybind11::make_tuple(std::forward<Arguments>(arguments)...));
}

}  // namespace gf2ring::bindings
