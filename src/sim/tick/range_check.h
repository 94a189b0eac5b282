// Keeps values within their described ranges, so that a world is the same after it has been saved and loaded.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "myriad/detail/value_checks.h"
#include "myriad/fixed/point.h"

namespace myriad {

// As `first_fault`, but it also finds a point that no save could hold.
std::optional<std::string> range_fault(const Type& type, const void* value);
// Makes it what a save would hold: the nearest value within its ranges.
void clamp_to_ranges(const Type& type, void* value);
Point clamp_to_any_world(Point point);

}  // namespace myriad
