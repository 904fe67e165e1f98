// A decoder's resolved settings, as Python holds them: gf2ring._core.mdpc.Settings.
#pragma once

#include <algorithm>

#include "bindings/common.h"
#include "mdpc/batch.h"
#include "simulation/trial_sampler_vartime.h"

namespace gf2ring::bindings {

// std::ranges::copy, which the libc++ of Clang 14 lacks. Returns the end of the output.
template <class Range, class T>
T* copy_all(const Range& range, T* out) {
  return std::copy(range.begin(), range.end(), out);
}

}  // namespace gf2ring::bindings

namespace gf2ring::mdpc {

struct BoundSettings {
  Settings settings;
  // For Rule::kCaller: (step, weights, initial weights) to int32 values, all arrays of one length.
  pybind11::object rule;

  // Callable with or without the GIL, for as long as this object lives.
  CallerRule caller_rule() const {
    return [this](uint32_t step, size_t count, const uint32_t* weights,
                  const uint32_t* initial_weights, int32_t* values) {
      const bindings::HeldGil gil;
      const auto widened = [count](const uint32_t* data) {
        bindings::Array<int64_t> array(static_cast<pybind11::ssize_t>(count));
        std::copy_n(data, count, array.mutable_data());
        return array;
      };
      const bindings::Array<int32_t> answer(
          bindings::call_python(rule, step, widened(weights), widened(initial_weights)));
      if (static_cast<size_t>(answer.size()) != count) {
        throw pybind11::value_error("a threshold rule must return one value for each trial");
      }
      std::copy_n(answer.data(), count, values);
    };
  }
};

}  // namespace gf2ring::mdpc

namespace gf2ring::bindings {

// `count` rows of `width` words, or one row for all.
mdpc::Elements rows_of_words(const Array<Word>& rows, size_t count, size_t width);

// Signals reach the main thread alone, so a worker thread asks a Python function, which may raise.
// This is an InterruptCheck, whose context points to that function.
inline void call_python_check(void* check) {
  const HeldGil held;
  call_python(*static_cast<const py::object*>(check));
}

// Reads a gf2ring.experiments._streams.Stream, which must outlive the result.
mdpc::Stream to_stream(const py::object& stream);

}  // namespace gf2ring::bindings
