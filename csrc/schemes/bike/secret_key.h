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
// have passed load_secret_key. This takes an inverse, unless there is one key and its public key is
// among the last kRecentPublicKeys that this thread made or checked. That much is revealed.
constexpr size_t kRecentPublicKeys = 16;
void check_mu(const Parameters& set, const Ring& ring, size_t count, Rows secret_keys);
void remember_public_key(const Parameters& set, const uint8_t* encoded);

// A layout with the whole public key takes an inverse.
void store_secret_key(const Parameters& set, const Ring& ring, uint8_t* out, const KeyLayout& at,
                      const SecretKey& key);

}  // namespace gf2ring::bike
