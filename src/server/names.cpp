#include "server/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "net/header_text.h"
#include "protocol/messages.h"

namespace myriad {
namespace {

// Controls, odd spaces, and marks that are invisible or reorder text: with these, one name could pass for another.
constexpr std::array<std::pair<char32_t, char32_t>, 17> unseen_characters = {{{0x80, 0xA0},
                                                                              {0xAD, 0xAD},
                                                                              {0x34F, 0x34F},
                                                                              {0x61C, 0x61C},
                                                                              {0x115F, 0x1160},
                                                                              {0x1680, 0x1680},
                                                                              {0x180B, 0x180F},
                                                                              {0x2000, 0x200F},
                                                                              {0x2028, 0x202F},
                                                                              {0x205F, 0x206F},
                                                                              {0x2800, 0x2800},
                                                                              {0x3000, 0x3000},
                                                                              {0x3164, 0x3164},
                                                                              {0xFE00, 0xFE0F},
                                                                              {0xFEFF, 0xFEFF},
                                                                              {0xFFA0, 0xFFA0},
                                                                              {0xE0000, 0x10FFFF}}};

bool is_allowed_in_name(char32_t character) {
  if (character >= 0x80) {
    return std::ranges::none_of(
        unseen_characters, [&](const auto& range) { return character >= range.first && character <= range.second; });
  }
  const auto ascii = static_cast<char>(character);
  return (ascii >= 'a' && ascii <= 'z') || (ascii >= 'A' && ascii <= 'Z') || (ascii >= '0' && ascii <= '9') ||
         std::string_view(" -_.'").find(ascii) != std::string_view::npos;
}

// The text is valid UTF-8.
std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  for (const char raw_byte : text) {
    const auto byte = static_cast<unsigned char>(raw_byte);
    if ((byte & 0xC0U) == 0x80U) {
      characters.back() = characters.back() << 6U | (byte & 0x3FU);
    } else {
      characters.push_back(byte & (byte >= 0xF0U ? 0x07U : byte >= 0xE0U ? 0x0FU : byte >= 0xC0U ? 0x1FU : 0x7FU));
    }
  }
  return characters;
}

}  // namespace

bool is_plain_line(std::string_view text) {
  return net::printable(text, text.size()) == text && std::ranges::none_of(characters_of(text), [](char32_t character) {
           return (character >= 0x80 && character <= 0x9F) || (character >= 0x2028 && character <= 0x202E) ||
                  (character >= 0x2066 && character <= 0x2069);
         });
}

std::optional<std::string> fault_in_name(std::string_view name) {
  if (net::printable(name, name.size()) != name) return "a name must be printable UTF-8";
  const std::u32string characters = characters_of(name);
  if (characters.empty() || characters.size() > most_name_characters ||
      name.size() > protocol::most_account_name_bytes) {
    return fmt::format("a name has 1 to {} characters, in at most {} bytes", most_name_characters,
                       protocol::most_account_name_bytes);
  }
  if (!std::ranges::all_of(characters, is_allowed_in_name))
    return "a name may hold only letters, digits, spaces and - _ . '";
  if (name.front() == ' ' || name.front() == '-' || name.back() == ' ' || name.find("  ") != std::string_view::npos) {
    return "a name cannot start with a space or a dash, end with a space, or have two spaces in a row";
  }
  // Operators name a player by name or by number.
  if (name.find_first_not_of("0123456789") == std::string_view::npos) return "a name cannot be only digits";
  return std::nullopt;
}

}  // namespace myriad
