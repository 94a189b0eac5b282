#include "net/header_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace myriad::net {
namespace {

// Zero unless the text starts with a well-formed character that is not a control.
size_t character_bytes(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const auto count = static_cast<size_t>(std::countl_one(lead));
  if (count < 2 || count > 4 || count > text.size()) return 0;
  uint32_t code = lead & (0x7fU >> count);
  for (const char next : text.substr(1, count - 1)) {
    if ((static_cast<uint8_t>(next) & 0xc0U) != 0x80) return 0;
    code = code << 6U | (static_cast<uint8_t>(next) & 0x3fU);
  }
  constexpr std::array<uint32_t, 3> least = {0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least[count - 2] && code <= 0x10ffff && !surrogate ? count : 0;
}

}  // namespace

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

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

std::string printable(std::string_view text, size_t most_bytes) {
  std::string clean;
  while (!text.empty()) {
    const size_t count = character_bytes(text);
    const std::string_view character = count == 0 ? "?" : text.substr(0, count);
    if (clean.size() + character.size() > most_bytes) break;
    clean += character;
    text.remove_prefix(character.size());
  }
  return clean;
}

}  // namespace myriad::net
