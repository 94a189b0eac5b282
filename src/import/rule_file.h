// Reads a TOML file into a described record, such as a game's balance.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "schema/describe.h"

namespace myriad {

inline constexpr size_t most_rule_file_bytes = size_t{1} << 20U;

// Throws a Refusal, as "name:line: key: cause".
Value parse_rule_file(const Type& type, std::string bytes, std::string_view name);

}  // namespace myriad
