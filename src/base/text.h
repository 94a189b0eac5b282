// Small helpers for reading text, and for showing text that a stranger wrote.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/refusal.h"

namespace myriad {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// The first `most` runs of characters between spaces and tabs.
std::vector<std::string_view> words_of(std::string_view text, size_t most);
// In quotes, cut short and with unprintable bytes escaped, so that it is safe in a message.
std::string excerpt(std::string_view text);
// Valid UTF-8 of at most `most_bytes`, with '?' in place of control characters and stray bytes.
std::string printable(std::string_view text, size_t most_bytes);

// Empty unless the whole text, spaces aside, is one number that fits.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
  text = trimmed(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// Walks plain text a line at a time, and words refusals as "name:line: cause".
class Lines {
 public:
  Lines(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

  // Lines come without the spaces around them, and blank ones are passed over.
  std::optional<std::string_view> next();
  Refusal refusal(std::string_view cause) const;

 private:
  std::string_view rest_;
  std::string_view name_;
  size_t number_ = 0;
};

}  // namespace myriad
