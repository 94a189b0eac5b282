// The small amount of text handling that HTTP headers need.
#pragma once

#include <string_view>
#include <vector>

namespace myriad::net {

// Trimmed, without the empty ones.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

}  // namespace myriad::net
