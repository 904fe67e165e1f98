// BIKE's secret keys on the host: checked as they are read, and written in either layout.
//
// Secret: the key. The caller wipes the scratch space.
#pragma once

#include "ring/ring.h"
#include "schemes/bike/layout.h"

namespace gf2ring::bike {

// Fills `key` from bytes that have the size of one of the layouts, or throws BadRow for that row.
// Each check reveals only whether it passed, and every honest key passes them all.
void load_secret_key(const Parameters& set, const Ring& ring, const SecretKey& key, Bytes bytes,
                     size_t row);

// Throws BadRow unless each key's mu is the start of h1 / h0, in a version that has one. The keys
// have passed load_secret_key. Reveals whether a single key is the one that this thread checked
// last.
void check_mu(const Parameters& set, const Ring& ring, size_t count, Rows secret_keys);

// A layout with the whole public key takes an inverse.
void store_secret_key(const Parameters& set, const Ring& ring, uint8_t* out, const KeyLayout& at,
                      const SecretKey& key);

}  // namespace gf2ring::bike
