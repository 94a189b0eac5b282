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
// Valid UTF-8 of at most `most_bytes`, with '?' in place of control characters and stray bytes.
std::string printable(std::string_view text, size_t most_bytes);

}  // namespace myriad::net
