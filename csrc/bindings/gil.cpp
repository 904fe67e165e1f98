#include "bindings/gil.h"

#include <chrono>
#include <thread>

#include "base/word.h"

namespace gf2ring::bindings {
namespace {

bool python_is_shutting_down() {
#if PY_VERSION_HEX >= 0x030D0000
  return Py_IsFinalizing();
#else
  return _Py_IsFinalizing();
#endif
}

[[noreturn]] void sleep_until_exit() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

// Calls a function of the C API that may end the thread, and stops the unwinding if it does.
// It needs a frame of its own: within a destructor, the process could abort before any cleanup.
template <class Call>
GF2RING_NOINLINE void unless_ended(Call call) {
  struct Watch {
    ~Watch() {
      if (!returned) sleep_until_exit();
    }
    bool returned = false;
  } watch;
  call();
  watch.returned = true;
}

}  // namespace

ReleasedGil::ReleasedGil() : thread_(PyEval_SaveThread()) {}

ReleasedGil::~ReleasedGil() {
  unless_ended([this] { PyEval_RestoreThread(thread_); });
}

HeldGil::HeldGil() : began_in_shutdown_(python_is_shutting_down()) {
  // No interpreter may be left to make a state for this thread.
  if (began_in_shutdown_ && !PyGILState_GetThisThreadState()) sleep_until_exit();
  unless_ended([this] { before_ = PyGILState_Ensure(); });
}

HeldGil::~HeldGil() {
  // Then the thread is being ended, from within some function of Python's or numpy's.
  if (!began_in_shutdown_ && python_is_shutting_down()) sleep_until_exit();
  PyGILState_Release(before_);
}

pybind11::object call_with_tuple(pybind11::handle function, const pybind11::tuple& arguments) {
  PyObject* result = nullptr;
  unless_ended([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (!result) throw pybind11::error_already_set();
  return pybind11::reinterpret_steal<pybind11::object>(result);
}

}  // namespace gf2ring::bindings
