#include "server/match/room_codes.h"

#include <fmt/core.h>

#include <cctype>

#include "base/text.h"
#include "server/accounts/secrets.h"

namespace myriad {
namespace {

// Codes are read aloud and typed, so the letters that look like digits are left out, with those digits.
constexpr std::string_view code_letters = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
constexpr size_t code_length = 8;

}  // namespace

std::string random_room_code() {
  std::string code;
  for (uint64_t bits = random_number(); code.size() < code_length; bits /= code_letters.size())
    code += code_letters[bits % code_letters.size()];
  return code;
}

std::string normal_room_code(std::string_view typed) {
  std::string code(trimmed(typed));
  for (char& letter : code) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return code;
}

protocol::Refused no_such_room(std::string_view code) {
  return permanent_refusal(fmt::format("there is no room {}; it may have closed", excerpt(code)));
}

}  // namespace myriad
