#include "server/accounts/names.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "base/text.h"
#include "net/address/address_range.h"
#include "protocol/session/messages.h"
#include "server/accounts/unicode.h"

namespace myriad {
namespace {

using Characters = std::u32string_view;

// Burmese and Tibetan stack the most. More would spill over the lines around.
constexpr size_t most_marks_in_a_row = 6;
constexpr char32_t zero_width_non_joiner = 0x200C;
constexpr char32_t zero_width_joiner = 0x200D;
constexpr uint8_t virama_combining_class = 9;
// After ASCII: the typographer's apostrophe and hyphen, then what Catalan, Hebrew, Tibetan and Japanese put in names.
constexpr Characters name_punctuation = U" -_.'\u2019\u2010\u00B7\u05F3\u05F4\u0F0B\u30FB";

std::u32string characters_of(std::string_view text) {
  const auto units = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
  std::u32string characters;
  for (int32_t at = 0; at < units.length(); at = units.moveIndex32(at, 1))
    characters.push_back(static_cast<char32_t>(units.char32At(at)));
  return characters;
}

int32_t property_of(char32_t character, UProperty property) {
  return u_getIntPropertyValue(static_cast<UChar32>(character), property);
}

bool is_in_category(char32_t character, uint32_t mask) {
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & mask) != 0;
}
bool is_letter(char32_t character) { return is_in_category(character, U_GC_L_MASK); }
bool is_digit(char32_t character) { return is_in_category(character, U_GC_ND_MASK); }
bool is_mark(char32_t character) { return is_in_category(character, U_GC_MN_MASK | U_GC_MC_MASK); }
bool is_invisible(char32_t character) { return property_of(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0; }
bool is_virama(char32_t character) {
  return property_of(character, UCHAR_CANONICAL_COMBINING_CLASS) == virama_combining_class;
}

// Whether the first of these, marks aside, is a cursive letter that joins on this side.
bool joins(const auto& characters, UJoiningType side) {
  for (const char32_t character : characters) {
    if (const int32_t type = property_of(character, UCHAR_JOINING_TYPE); type != U_JT_TRANSPARENT)
      return type == side || type == U_JT_DUAL_JOINING;
  }
  return false;
}

// Whether an invisible character changes how its neighbours are drawn. Joiners follow RFC 5892, appendix A.
bool shapes_its_neighbours(Characters before, char32_t character, Characters after) {
  if (before.empty() || is_invisible(before.back())) return false;
  // Bengali and Sinhala also put a joiner before the virama.
  if (character == zero_width_joiner) return is_virama(before.back()) || (!after.empty() && is_virama(after.front()));
  if (character == zero_width_non_joiner) {
    return is_virama(before.back()) ||
           (joins(std::views::reverse(before), U_JT_LEFT_JOINING) && joins(after, U_JT_RIGHT_JOINING));
  }
  const int32_t script = property_of(before.back(), UCHAR_SCRIPT);
  if (property_of(character, UCHAR_SCRIPT) == USCRIPT_MONGOLIAN) return script == USCRIPT_MONGOLIAN;
  return script == USCRIPT_HAN && property_of(character, UCHAR_VARIATION_SELECTOR) != 0;
}

std::optional<std::string> fault_in_characters(Characters name) {
  size_t marks = 0;
  bool follows_letter = false;
  for (size_t at = 0; at < name.size(); ++at) {
    const char32_t character = name[at];
    const auto fault = [character](std::string_view rule) {
      return fmt::format("a name {}; found U+{:04X}", rule, static_cast<uint32_t>(character));
    };
    if (is_invisible(character)) {
      if (!shapes_its_neighbours(name.substr(0, at), character, name.substr(at + 1)))
        return fault("cannot hold an invisible character");
    } else if (is_mark(character)) {
      if (!follows_letter || character == name[at - 1] || ++marks > most_marks_in_a_row)
        return fault(fmt::format("may have marks only on a letter, each once and {} at most", most_marks_in_a_row));
    } else if (is_letter(character) || is_digit(character) || name_punctuation.find(character) != Characters::npos) {
      marks = 0;
      follows_letter = is_letter(character);
    } else {
      return fault("may hold only letters, digits, spaces and - _ . '");
    }
  }
  return std::nullopt;
}

// In a skeleton, 0 and 1 have become letters.
bool looks_like_a_number(std::string_view skeleton) {
  return !skeleton.empty() && std::ranges::all_of(characters_of(skeleton), [](char32_t character) {
    return is_digit(character) || Characters(U"Ool").find(character) != Characters::npos;
  });
}

bool looks_like_a_title(std::string_view name) {
  for (std::string& skeleton : skeletons_of(name)) {
    // Punctuation at either end could pass for part of the sentence around it.
    constexpr const char* slight = " -_.'";
    skeleton.erase(skeleton.find_last_not_of(slight) + 1).erase(0, skeleton.find_first_not_of(slight));
    const auto is_title = [](std::string_view text, std::initializer_list<std::string_view> titles) {
      return std::ranges::any_of(titles, [&](std::string_view title) { return skeletons_of(title).front() == text; });
    };
    if (is_title(skeleton, {guest_title, computer_title, builder_title})) return true;
    const size_t space = skeleton.find(' ');
    if (space != std::string::npos && looks_like_a_number(skeleton.substr(space + 1)) &&
        is_title(skeleton.substr(0, space), {guest_title, computer_title, unknown_player_title, "Seat"}))
      return true;
  }
  return false;
}

}  // namespace

bool is_plain_line(std::string_view text) {
  return printable(text, text.size()) == text && std::ranges::none_of(characters_of(text), [](char32_t character) {
           return (character >= 0x80 && character <= 0x9F) || (character >= 0x2028 && character <= 0x202E) ||
                  (character >= 0x2066 && character <= 0x2069);
         });
}

std::optional<std::string> fault_in_name(std::string_view typed) {
  if (printable(typed, typed.size()) != typed) return "a name must be printable UTF-8";
  const std::string name = composed(typed);
  const std::u32string characters = characters_of(name);
  if (characters.empty() || characters.size() > most_name_characters ||
      name.size() > protocol::most_account_name_bytes) {
    return fmt::format("a name has 1 to {} characters, in at most {} bytes", most_name_characters,
                       protocol::most_account_name_bytes);
  }
  if (auto fault = fault_in_characters(characters)) return fault;
  if (name.front() == ' ' || name.front() == '-' || name.back() == ' ' || name.find("  ") != std::string_view::npos) {
    return "a name cannot start with a space or a dash, end with a space, or have two spaces in a row";
  }
  // Operators give a name, a player's number or an address in the same place.
  if (std::ranges::all_of(characters, is_digit)) return "a name cannot be only digits";
  if (net::AddressRange::parse(name_key(name))) return "a name cannot be an IP address";
  if (looks_like_a_title(name)) return "a name cannot look like one that the server gives, such as Guest 4";
  return std::nullopt;
}

}  // namespace myriad
