#include "base/text.h"

#include <fmt/core.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace myriad {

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
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    UChar32 code = 0;                             // Negative for bytes that are not UTF-8.
    U8_NEXT(text.data(), at, text.size(), code);  // NOLINT(bugprone-inc-dec-in-conditions): inside the macro.
    const bool shown = code >= ' ' && (code < 0x7f || code >= 0xa0);
    const std::string_view character = shown ? text.substr(start, at - start) : "?";
    if (clean.size() + character.size() > most_bytes) break;
    clean += character;
  }
  return clean;
}

}  // namespace myriad
