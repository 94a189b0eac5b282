#include "net/http/header_text.h"

#include <algorithm>

namespace myriad::net {

std::vector<std::string_view> split_list(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), item.size() + 1));
    const size_t first = item.find_first_not_of(" \t");
    if (first != std::string_view::npos) items.push_back(item.substr(first, item.find_last_not_of(" \t") + 1 - first));
  }
  return items;
}

}  // namespace myriad::net
