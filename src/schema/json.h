// The JSON form of a value. Ids are strings, choices are names, and points are pairs of thousandths of a tile.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "myriad/fixed/point.h"
#include "myriad/schema/describe.h"
#include "myriad/schema/result.h"

namespace myriad {

using Json = nlohmann::ordered_json;

inline constexpr size_t deepest_json = 16;
inline constexpr size_t most_json_keys = 1024;

// Refuses nesting past `deepest_json`, and more than `most_keys` keys in all.
Result<Json> parse_json(std::string_view text, size_t most_keys = most_json_keys);
// Bytes that are not UTF-8 come out as U+FFFD.
std::string json_text(const Json& json);

Json json_of(Point point);
Json json_of(Id id);
Json json_of(const Type& type, const void* value, Sight sight = Sight::everything);

// Missing fields keep their defaults unless required. An error starts with the field's path: "units[2]: found ...".
Result<Value> record_from_json(const Type& type, const Json& json);

// The description itself: each field's form, bounds, default, secrecy and version.
Json json_of_type(const Type& type);

}  // namespace myriad
