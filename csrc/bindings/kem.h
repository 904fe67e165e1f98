// What the binding files of the schemes share.
#pragma once

#include "bindings/common.h"
#include "schemes/kem.h"

namespace gf2ring::bindings {

// gf2ring._core.kem.PreparedKey, which keeps its Kem alive.
struct PreparedKey {
  const Kem* kem;
  std::unique_ptr<Kem::PreparedKey> key;
};

inline void require_sizes(bool they_fit) {
  if (!they_fit) throw py::value_error("an argument has the wrong size for this KEM");
}

// The row of a table of versions that has this name.
template <class Version, size_t kCount>
const Version& named(const Version (&versions)[kCount], std::string_view name) {
  for (const Version& version : versions) {
    if (version.name == name) return version;
  }
  throw py::value_error("there is no such version");
}

template <class Version, size_t kCount>
py::tuple names_of(const Version (&versions)[kCount]) {
  py::list names;
  for (const Version& version : versions) names.append(version.name);
  return names;
}

inline Bytes view(const py::bytes& data) {
  return {reinterpret_cast<const uint8_t*>(PyBytes_AS_STRING(data.ptr())),
          static_cast<size_t>(PyBytes_GET_SIZE(data.ptr()))};
}

// Uninitialised results, to be filled without the GIL.
struct NewBytes {
  explicit NewBytes(size_t size)
      : object(nullptr, size), data(const_cast<uint8_t*>(view(object).data)) {}
  py::bytes object;
  uint8_t* data;
};

}  // namespace gf2ring::bindings
