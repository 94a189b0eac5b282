// The small amount of text handling that HTTP headers and close frames need.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace myriad::net {

std::string lowercase(std::string_view text);
// Trimmed, without the empty ones.
std::vector<std::string_view> split_list(std::string_view text, char separator = ',');

}  // namespace myriad::net
