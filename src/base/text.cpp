#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace myriad {
namespace {

void append_utf8(std::string& text, uint32_t code) {
  const uint32_t more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(more == 0 ? code : (0xff80U >> more) | (code >> (6 * more)));
  for (uint32_t left = more; left > 0; --left) text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 63U));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t at) {
    return uint32_t{static_cast<uint8_t>(bytes[big_endian ? at : at + 1])} << 8U |
           static_cast<uint8_t>(bytes[big_endian ? at + 1 : at]);
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t code = unit(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U | (unit(at) & 0x3ffU));
    }
    append_utf8(text, code);
  }
  return text;
}

bool looks_like_utf8(std::string_view bytes) {
  int32_t owed = 0;
  for (const char letter : bytes) {
    const auto byte = static_cast<uint8_t>(letter);
    if ((byte >> 6U == 2) != (owed > 0)) return false;
    owed = byte >= 0xc0 ? std::countl_one(byte) - 1 : std::max(owed - 1, 0);
  }
  return owed == 0;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view unlike_latin_1 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  for (const char letter : bytes) {
    const auto byte = static_cast<uint8_t>(letter);
    append_utf8(text, byte >> 5U == 4 ? unlike_latin_1[byte & 31U] : byte);
  }
  return text;
}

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

std::string plain_text(std::string bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) bytes = from_utf16(bytes, bytes[0] == '\xfe');
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  if (!looks_like_utf8(bytes)) bytes = from_windows_1252(bytes);
  size_t kept = bytes.find('\r');
  if (kept == std::string::npos) return bytes;
  for (size_t at = kept; at < bytes.size(); ++at) {
    if (bytes[at] != '\r') {
      bytes[kept++] = bytes[at];
    } else if (at + 1 == bytes.size() || bytes[at + 1] != '\n') {
      bytes[kept++] = '\n';
    }
  }
  bytes.resize(kept);
  return bytes;
}

std::string_view trimmed(std::string_view text) {
  const auto blank = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> words_of(std::string_view text, size_t most) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty() && words.size() < most; text = trimmed(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(" \t")));
  }
  return words;
}

std::string excerpt(std::string_view text) {
  constexpr size_t most_bytes = 40;
  std::string shown = "\"";
  for (const char letter : text.substr(0, most_bytes)) {
    const auto byte = static_cast<uint8_t>(letter);
    shown += byte >= ' ' && byte <= '~' ? std::string(1, letter) : fmt::format("\\x{:02x}", byte);
  }
  return shown + (text.size() > most_bytes ? "...\"" : "\"");
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    if (!trimmed(line).empty()) return trimmed(line);
  }
  return std::nullopt;
}

Refusal Lines::refusal(std::string_view cause) const {
  return Refusal(fmt::format("{}:{}: {}", name_, std::max<size_t>(number_, 1), cause));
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

}  // namespace myriad
