// BIKE on the host: bike.h on a backend's engine, behind checks of its input.
#pragma once

#include "base/backend.h"
#include "mdpc/rules.h"
#include "schemes/kem.h"

namespace gf2ring::bike {

std::unique_ptr<Kem> make_kem(const Level& level, Backend backend);

}  // namespace gf2ring::bike
