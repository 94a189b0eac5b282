// What a player may be called.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace myriad {

inline constexpr size_t most_name_characters = 32;

// Why the name will not do, if it will not.
std::optional<std::string> fault_in_name(std::string_view name);
// Whether it is UTF-8, with nothing that ends a line or reorders the text around it.
bool is_plain_line(std::string_view text);

}  // namespace myriad
