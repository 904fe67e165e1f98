// BIKE on the host: scheme.h on a backend's engine, behind checks of its input.
#pragma once

#include "base/backend.h"
#include "schemes/bike/layout.h"
#include "schemes/kem.h"

namespace gf2ring::bike {

std::unique_ptr<Kem> make_kem(const Parameters& set, Backend backend);

// For a key that such a Kem prepared, while that Kem lives: its layouts, and its bytes in one.
Layout layout_of(const Kem::PreparedKey& key);
void store_prepared_key(uint8_t* out, const KeyLayout& at, const Kem::PreparedKey& key);

}  // namespace gf2ring::bike
