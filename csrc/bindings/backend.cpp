// gf2ring._core.backend: which backends can run, and the memory that native code holds.
#include <algorithm>

#include "base/cache.h"
#include "base/cpu.h"
#include "base/ct.h"
#include "base/scratch.h"
#include "bindings/common.h"
#include "ring/product/product.h"

namespace gf2ring::bindings {
namespace {

py::dict status() {
  py::dict out;
  for (const Backend backend : kBackends) {
    switch (backend_status(backend)) {
      case BackendStatus::usable:
        out[backend_name(backend)] = "usable";
        break;
      case BackendStatus::cpu_lacks_it:
        out[backend_name(backend)] = "this CPU lacks it";
        break;
      case BackendStatus::left_out:
        out[backend_name(backend)] = "left out: the compiler was too old for it";
        break;
      case BackendStatus::other_architecture:
        break;
    }
  }
  return out;
}

// The release is empty for any system but macOS.
py::list runnable(uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint32_t leaf7_ecx, uint64_t xcr0,
                  bool pmull, std::string_view darwin_release) {
  const uint32_t darwin =
      darwin_release.empty() ? 0 : darwin_version(std::string(darwin_release).c_str());
  py::list out;
  for (const Backend backend : kBackends) {
    if (cpu_runs({leaf1_ecx, leaf7_ebx, leaf7_ecx, xcr0, pmull, darwin}, backend)) {
      out.append(backend_name(backend));
    }
  }
  return out;
}

// Zeroes the bottom of this thread's scratch space, and tells whether that changed anything.
bool clear_scratch() {
  constexpr size_t kWords = size_t{1} << 16;
  Scratch scratch;
  Word* const words = scratch.words(kWords);
  const bool used = std::any_of(words, words + kWords, [](Word word) { return word != 0; });
  ct::wipe(words, kWords * sizeof(Word));
  return used;
}

const Submodule backend_module("backend", [](py::module_& m) {
  m.attr("compiler") = GF2RING_COMPILER;
  m.def("status", status);
  m.def("check", [](std::string_view name) { usable_backend(name); });
  m.def("runnable", runnable);
  m.def("runs_avx2_vpclmul",
        [](uint32_t leaf1_ecx, uint32_t leaf7_ebx, uint32_t leaf7_ecx, uint64_t xcr0) {
          return cpu_runs_avx2_vpclmul({leaf1_ecx, leaf7_ebx, leaf7_ecx, xcr0});
        });
  m.def("avx2_uses_vpclmul", avx2_uses_vpclmul);
  m.def("set_avx2_uses_vpclmul", [](bool wanted) {
    const bool done = set_avx2_uses_vpclmul(wanted);
    clear_cache();
    return done;
  });
  m.def("product_cost", [](std::string_view name, size_t words) {
    return product_cost(usable_backend(name), words);
  });
  m.def("cache_bytes", cache_bytes);
  m.def("clear_cache", clear_cache);
  m.def("take_scratch_peak", take_scratch_peak);
  m.def("clear_scratch", clear_scratch);
});

}  // namespace
}  // namespace gf2ring::bindings
