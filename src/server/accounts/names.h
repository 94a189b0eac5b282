// What a player may be called.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace myriad {

inline constexpr size_t most_name_characters = 32;

// What the server calls those who have no name. The first three are followed by a space and a number.
inline constexpr std::string_view guest_title = "Guest";
inline constexpr std::string_view computer_title = "Computer";
inline constexpr std::string_view unknown_player_title = "Player";
inline constexpr std::string_view builder_title = "The wilds";

// Why a new name will not do, if it will not. It is judged, and must be stored, in its `composed` form.
std::optional<std::string> fault_in_name(std::string_view typed);
// Whether it is UTF-8, with nothing that ends a line or reorders the text around it.
bool is_plain_line(std::string_view text);

}  // namespace myriad
