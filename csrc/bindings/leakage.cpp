// gf2ring._core.leakage: the time of single native calls, in nanoseconds, for explore.leakage.
#include <algorithm>
#include <chrono>

#include "base/scratch.h"
#include "bindings/kem.h"
#include "ring/inverse/inverse_methods.h"

namespace gf2ring::bindings {
namespace {

// Times call(row) for each row of `width` items. Every row is first copied to the same buffer, so
// that neither its address nor its place in the cache tells one kind of input from another.
template <class T, class Call>
Array<int64_t> time_rows(const Array<T>& rows, size_t width, Call call) {
  if (rows.ndim() != 2 || rows.shape(0) == 0 || static_cast<size_t>(rows.shape(1)) != width) {
    throw py::value_error("expected a row for each input");
  }
  const size_t count = rows.shape(0);
  Array<int64_t> times(count);
  int64_t* out = times.mutable_data();
  const T* data = rows.data();
  {
    const NativeWork work;
    Scratch scratch;
    T* input = static_cast<T*>(scratch.bytes(width * sizeof(T)));
    const auto time = [&](size_t i) {
      poll_interrupt();
      std::copy_n(data + i * width, width, input);
      const auto start = std::chrono::steady_clock::now();
      call(input);
      return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
    };
    time(count - 1);  // builds the plans and warms the caches
    for (size_t i = 0; i < count; ++i) out[i] = time(i);
  }
  return times;
}

// A row holds both factors.
Array<int64_t> time_mul(const Ring& ring, const Array<Word>& rows) {
  std::vector<Word> out(ring.words());
  return time_rows(rows, 2 * ring.words(),
                   [&](const Word* a) { ring.mul(out.data(), a, a + ring.words()); });
}

Array<int64_t> time_ksquare(const Ring& ring, size_t k, const Array<Word>& rows) {
  std::vector<Word> out(ring.words());
  return time_rows(rows, ring.words(), [&](const Word* a) { ring.ksquare(out.data(), a, k); });
}

// `method` indexes inverse_methods(); -1 is "auto".
Array<int64_t> time_inverse(const Ring& ring, int method, const Array<Word>& rows) {
  if (method >= std::ssize(inverse_methods())) throw py::value_error("no such method");
  const InverseMethod& named = method < 0 ? ring.fastest_inverse() : inverse_methods()[method];
  if (named.objection(ring.r())) throw py::value_error("the method does not apply");
  std::vector<Word> out(ring.words());
  return time_rows(rows, ring.words(), [&](const Word* a) { named.invert(ring, out.data(), a); });
}

Array<int64_t> time_decaps(const Kem& kem, const py::bytes& secret_key,
                           const Array<uint8_t>& rows) {
  if (!kem.is_secret_key_size(view(secret_key).size)) throw py::value_error("no secret key");
  const auto key = kem.prepare(view(secret_key));
  const size_t size = kem.sizes().ciphertext;
  std::vector<uint8_t> out(kem.sizes().shared_secret);
  return time_rows(rows, size, [&](const uint8_t* ciphertext) {
    kem.decaps(*key, 1, {ciphertext, size, 0}, out.data());
  });
}

const Submodule leakage_module("leakage", [](py::module_& m) {
  m.def("mul", time_mul).def("ksquare", time_ksquare);
  m.def("inverse", time_inverse).def("decaps", time_decaps);
});

}  // namespace
}  // namespace gf2ring::bindings
