// gf2ring._core.bike_kem: BIKE's Kem, and its secret keys in parts or in either layout.
#include "bindings/kem.h"
#include "schemes/bike/kem.h"

namespace gf2ring::bindings {
namespace {

std::unique_ptr<Kem> create_bike(int number, std::string_view version, std::string_view backend) {
  const bike::Level* level = bike::find_level(number);
  if (!level || version != bike::kVersion) {
    throw py::value_error("there is no such level and version of BIKE");
  }
  return bike::make_kem(*level, usable_backend(backend));
}

py::bytes bike_key_bytes(const PreparedKey& prepared, bool is_long) {
  const bike::Layout layout = bike::layout_of(*prepared.key);
  const bike::KeyLayout& at = is_long ? layout.long_key : layout.short_key;
  const NewBytes key(at.size);
  bike::store_prepared_key(key.data, at, *prepared.key);
  return key.object;
}

// h0, h1 and sigma.
py::tuple bike_key_parts(const PreparedKey& prepared) {
  const bike::Layout layout = bike::layout_of(*prepared.key);
  const bike::KeyLayout& at = layout.short_key;
  const py::bytes key = bike_key_bytes(prepared, false);
  const auto part = [&](size_t offset, size_t size) {
    return to_bytes({view(key).data + offset, size});
  };
  return py::make_tuple(part(at.h[0], layout.element), part(at.h[1], layout.element),
                        part(at.sigma, bike::kSeedBytes));
}

const Submodule bike_kem_module("bike_kem", [](py::module_& m) {
  m.def("create", create_bike);
  m.def("versions", [] { return py::make_tuple(bike::kVersion); });
  m.def("key_bytes", bike_key_bytes);
  m.def("key_parts", bike_key_parts);
});

}  // namespace
}  // namespace gf2ring::bindings
