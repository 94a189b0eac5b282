#include "cli/play/terminal.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/encoding.h"
#include "base/text.h"

namespace myriad::cli {
namespace {

constexpr size_t most_utf16_script_bytes = size_t{16} << 20U;

}  // namespace

std::string sanitised(std::string_view text) {
  std::string clean = printable(text, longest_typed_line);
  // U+2028 to U+202E and U+2066 to U+2069: separators of lines, and changes of direction.
  for (size_t at = 0; (at = clean.find('\xe2', at)) != std::string::npos; ++at) {
    const uint32_t low =
        (static_cast<uint8_t>(clean[at + 1]) & 63U) << 6U | (static_cast<uint8_t>(clean[at + 2]) & 63U);
    if ((low >= 0x28 && low <= 0x2e) || (low >= 0x66 && low <= 0x69)) clean.replace(at, 3, "?");
  }
  return clean;
}

void print_line(std::string_view text) {
  fmt::print("{}\n", sanitised(text));
  (void)std::fflush(stdout);
}

bool Keyboard::is_interactive() { return isatty(STDIN_FILENO) == 1; }

void Keyboard::read(int wait_ms) {
  pollfd input = {.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (ended_ || poll(&input, 1, wait_ms) <= 0) return;
  std::array<char, 16384> piece{};
  const ssize_t count = ::read(STDIN_FILENO, piece.data(), piece.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
  ended_ = count <= 0;
  undecoded_.append(piece.data(), ended_ ? 0 : static_cast<size_t>(count));
  const auto may_start_with = [this](std::string_view mark) { return mark.starts_with(undecoded_.substr(0, 2)); };
  is_by_bytes_ = is_by_bytes_ || !(may_start_with("\xff\xfe") || may_start_with("\xfe\xff"));
  if (is_by_bytes_) {
    take(std::exchange(undecoded_, {}));
  } else if (ended_) {
    take(plain_text(std::exchange(undecoded_, {})));
  } else if (undecoded_.size() > most_utf16_script_bytes) {
    throw Refusal(fmt::format("a script in UTF-16 may have {} bytes; save it as UTF-8", most_utf16_script_bytes));
  }
  if (ended_ && line_bytes_ != 0) typed_.push_back('\n');
}

void Keyboard::take(std::string_view bytes) {
  for (const char letter : bytes) {
    if (std::exchange(after_return_, letter == '\r') && letter == '\n') continue;
    const bool ends_line = letter == '\r' || letter == '\n';
    // With room for a byte-order mark.
    if (ends_line || line_bytes_ <= longest_typed_line + 3) typed_.push_back(ends_line ? '\n' : letter);
    line_bytes_ = ends_line ? 0 : line_bytes_ + 1;
  }
}

bool Keyboard::has_line() {
  if (std::ranges::find(typed_, '\n') == typed_.end()) read(0);
  return std::ranges::find(typed_, '\n') != typed_.end();
}

std::optional<std::string> Keyboard::next_line() {
  if (!has_line()) return {};
  const auto end = std::ranges::find(typed_, '\n');
  raw_line_.assign(typed_.begin(), end);
  typed_.erase(typed_.begin(), end + 1);
  if (raw_line_.find('\0') != std::string::npos && !is_interactive())
    throw Refusal("the script holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark");
  return plain_text(raw_line_);
}

std::string Keyboard::ask_secret(const std::string& prompt) {
  if (is_interactive()) {
    const char* secret = getpass(prompt.c_str());
    return secret != nullptr ? secret : "";
  }
  while (!has_line() && !ended_) read(-1);
  return next_line().value_or("");
}

}  // namespace myriad::cli
