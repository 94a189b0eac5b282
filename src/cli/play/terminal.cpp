#include "cli/play/terminal.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "net/header_text.h"

namespace myriad::cli {

std::string inert_text(std::string_view text) {
  std::string clean = net::printable(text, longest_typed_line);
  // U+2028 to U+202E and U+2066 to U+2069: separators of lines, and changes of direction.
  for (size_t at = 0; (at = clean.find('\xe2', at)) != std::string::npos; ++at) {
    const uint32_t low =
        (static_cast<uint8_t>(clean[at + 1]) & 63U) << 6U | (static_cast<uint8_t>(clean[at + 2]) & 63U);
    if ((low >= 0x28 && low <= 0x2e) || (low >= 0x66 && low <= 0x69)) clean.replace(at, 3, "?");
  }
  return clean;
}

void print_line(std::string_view text) {
  fmt::print("{}\n", inert_text(text));
  (void)std::fflush(stdout);
}

bool Keyboard::is_a_person() { return isatty(STDIN_FILENO) == 1; }

void Keyboard::read(int wait_ms) {
  pollfd input = {.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (ended_ || poll(&input, 1, wait_ms) <= 0) return;
  std::array<char, 1024> piece{};
  const ssize_t count = ::read(STDIN_FILENO, piece.data(), piece.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
  ended_ = count <= 0;
  if (ended_ && !typed_.empty()) typed_ += '\n';
  for (const char letter : std::string_view(piece.data(), ended_ ? 0 : static_cast<size_t>(count))) {
    if (letter != '\r' && (letter == '\n' || !skipping_)) typed_ += letter;
    skipping_ = typed_.size() - (typed_.rfind('\n') + 1) > longest_typed_line;
  }
}

bool Keyboard::has_line() {
  if (typed_.find('\n') == std::string::npos) read(0);
  return typed_.find('\n') != std::string::npos;
}

std::optional<std::string> Keyboard::next_line() {
  if (!has_line()) return {};
  std::string line = typed_.substr(0, typed_.find('\n'));
  typed_.erase(0, line.size() + 1);
  return line;
}

std::string Keyboard::ask_secret(const std::string& prompt) {
  if (is_a_person()) {
    const char* secret = getpass(prompt.c_str());
    return secret != nullptr ? secret : "";
  }
  while (!has_line() && !ended_) read(-1);
  return next_line().value_or("");
}

}  // namespace myriad::cli
