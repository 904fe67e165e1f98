// The failure-rate simulator. It gives the results of the BIKE decoder, which bike_rules.h defines
// for both, but takes every shortcut that the data allows. Never give it a real secret.
#pragma once

#include <cstddef>
#include <functional>

#include "base/backend.h"
#include "mdpc/model.h"
#include "mdpc/rules.h"
#include "mdpc/trial_sampler_vartime.h"

namespace gf2ring::sim {

// Fills in problem i. Both blocks of its key must have weight d; its error may have any weight.
using Source = std::function<void(size_t i, Problem& problem)>;

// Decodes problems 0 to count - 1, and sets failed[i] unless the output is that problem's error.
// `rule` is used only if the settings ask for the caller's.
void simulate_vartime(const bike::Settings& settings, const bike::CallerRule& rule, Backend backend,
                      const Source& source, size_t count, bool* failed);

}  // namespace gf2ring::sim
