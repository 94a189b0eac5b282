// Whole lines in and out, which is all that a screen reader wants.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

namespace myriad::cli {

inline constexpr size_t longest_typed_line = 4096;

// With '?' for whatever could move the cursor, start another line, or reverse the text.
std::string sanitised(std::string_view text);
void print_line(std::string_view text);

class Keyboard {
 public:
  static bool is_interactive();

  // Never waits. Lines come as UTF-8, however a script was saved, and one that is too long is cut short over the limit.
  // Throws a Refusal for a script that is not text.
  std::optional<std::string> next_line();
  bool has_line();
  bool has_ended() { return !has_line() && ended_; }
  // Waits for it, and does not show it.
  std::string ask_secret(const std::string& prompt);
  // The last line before it was decoded.
  const std::string& raw_line() const { return raw_line_; }

 private:
  void read(int wait_ms);
  void take(std::string_view bytes);

  std::string undecoded_;  // The first byte, until the second tells the encoding; or all of a script in UTF-16.
  bool is_by_bytes_ = false;
  bool after_return_ = false;
  std::deque<char> typed_;
  std::string raw_line_;
  size_t line_bytes_ = 0;
  bool ended_ = false;
};

}  // namespace myriad::cli
