// Whether a running world can take other settings.
#pragma once

#include <optional>

#include "sim/query/region_lookup.h"

namespace myriad {

// The first entity, service or pending message that is valid now and would not be, as when a list has shrunk.
std::optional<Error> validate_settings(const Survey& survey, const Value& settings);

}  // namespace myriad
