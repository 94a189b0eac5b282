// Says in words what is wrong with a value, or how two differ.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "myriad/detail/type.h"
#include "myriad/schema/state.h"

namespace myriad {

// The first field outside its declared bounds, as "path[2].x is 300, outside 0 to 100".
std::optional<std::string> first_fault(const Type& type, const void* value);
// The path of the first field that differs.
std::optional<std::string> first_difference(const Type& type, const void* a, const void* b,
                                            Sight sight = Sight::everything);
// Whether every id in the value passes the test.
bool all_ids(const Type& type, const void* value, const std::function<bool(Id)>& passes);

}  // namespace myriad
