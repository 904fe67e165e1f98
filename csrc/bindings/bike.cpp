// gf2ring._core.bike: BIKE's levels, its Kem, and its secret keys in either layout.
#include "bindings/kem.h"
#include "bindings/mdpc_settings.h"
#include "schemes/bike/kem.h"

namespace gf2ring::bindings {
namespace {

py::dict bike_levels() {
  py::dict levels;
  for (const mdpc::Level& level : mdpc::kLevels) {
    levels[py::int_(level.number)] = py::make_tuple(level.r, level.d, level.t);
  }
  return levels;
}

// Python refuses what is unsafe, and says why.
std::unique_ptr<Kem> create_bike(const mdpc::BoundSettings& decoder, std::string_view version,
                                 std::string_view backend) {
  require_sizes(decoder.settings.blocks == 2 && has_constant_time_steps(decoder.settings));
  return bike::make_kem({decoder.settings, named(bike::kVersions, version)},
                        usable_backend(backend));
}

py::bytes bike_key_bytes(const PreparedKey& prepared, bool is_short) {
  const bike::Layout layout = bike::layout_of(*prepared.key);
  const bike::KeyLayout& at = is_short ? layout.short_key : layout.key;
  const NewBytes key(at.size);
  bike::store_prepared_key(key.data, at, *prepared.key);
  return key.object;
}

const Submodule bike_module("bike", [](py::module_& m) {
  m.def("levels", bike_levels);
  m.def("versions", [] { return names_of(bike::kVersions); });
  m.def("create", create_bike);
  m.def("key_bytes", bike_key_bytes);
});

}  // namespace
}  // namespace gf2ring::bindings
