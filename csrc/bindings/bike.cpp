// gf2ring._core.bike: the sizes of the security levels.
#include "bindings/common.h"
#include "mdpc/levels.h"

namespace gf2ring::bindings {
namespace {

const mdpc::Level& level_of(int number) {
  const mdpc::Level* level = mdpc::find_level(number);
  if (!level) throw py::value_error("BIKE has levels 1, 3 and 5");
  return *level;
}

const Submodule bike_module("bike", [](py::module_& m) {
  m.def("parameters", [](int number) {
    const mdpc::Level& level = level_of(number);
    return py::make_tuple(level.r, level.d, level.t);
  });
});

}  // namespace
}  // namespace gf2ring::bindings
