// The grid maps of the Moving AI benchmarks.
#pragma once

#include <string_view>

#include "myriad/terrain/terrain.h"

namespace myriad {

// `text` has been through plain_text; `name` is for refusals.
Terrain parse_moving_ai(std::string_view text, std::string_view name);

}  // namespace myriad
