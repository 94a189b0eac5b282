// Reads a TOML file into a described record, such as a game's balance.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "myriad/schema/describe.h"
#include "myriad/schema/result.h"

namespace myriad {

// Finds a fault in a record, as an error that starts with the key's path.
using RuleCheck = std::optional<Error> (*)(const Value&);

inline constexpr size_t most_rule_file_bytes = size_t{1} << 20U;

// Throws a Refusal, as "name:line: key: cause".
Value parse_rule_file(const Type& type, std::string bytes, std::string_view name, RuleCheck check = nullptr);
// Whether a file that `parse_rule_file` accepts sets a key, such as "storage.data".
bool sets_key(std::string bytes, std::string_view path);

}  // namespace myriad
