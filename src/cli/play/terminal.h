// Whole lines in and out, which is all that a screen reader wants.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace myriad::cli {

inline constexpr size_t longest_typed_line = 4096;

// With '?' for whatever could move the cursor, start another line, or turn the text around.
std::string inert_text(std::string_view text);
void print_line(std::string_view text);

class Keyboard {
 public:
  static bool is_a_person();

  // Never waits. A line that is too long comes one byte over the limit.
  std::optional<std::string> next_line();
  bool has_line();
  bool has_ended() { return !has_line() && ended_; }
  // Waits for it, and does not show it.
  std::string ask_secret(const std::string& prompt);

 private:
  void read(int wait_ms);

  std::string typed_;
  bool skipping_ = false;
  bool ended_ = false;
};

}  // namespace myriad::cli
