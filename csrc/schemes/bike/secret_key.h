// BIKE's secret keys on the host: checked as they are read, and written in either layout.
//
// Secret: the key. The caller wipes the scratch space.
#pragma once

#include "ring/ring.h"
#include "schemes/bike/layout.h"

namespace gf2ring::bike {

// Fills `key` from bytes that have the size of one of the layouts, or throws BadRow for that row.
// Each check reveals only whether it passed, and every honest key passes them all.
void load_secret_key(const Level& level, const Ring& ring, const SecretKey& key, Bytes bytes,
                     size_t row);

// The long layout takes an inverse, for its public key.
void store_secret_key(const Level& level, const Ring& ring, uint8_t* out, const KeyLayout& at,
                      const SecretKey& key);

}  // namespace gf2ring::bike
