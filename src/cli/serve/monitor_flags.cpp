#include "cli/serve/monitor_flags.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "server/accounts/secrets.h"
#include "server/monitor/monitor.h"

namespace myriad::cli {
namespace {

constexpr size_t shortest_monitor_password = 12;
constexpr size_t longest_monitor_password = 250;
constexpr size_t most_monitor_page_bytes = size_t{4} << 20U;

void make_password_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0 && errno == EEXIST) return;
  const std::string line = random_secret(16) + "\n";
  const bool written = file >= 0 && ::write(file, line.data(), line.size()) == static_cast<ssize_t>(line.size());
  const std::error_code cause(errno, std::generic_category());
  if (file >= 0) ::close(file);
  if (written) return;
  if (file >= 0) ::unlink(path.c_str());
  throw Refusal(fmt::format("--monitor: cannot make {}: {}", path, cause.message()));
}

// Beside the game's page, or else among the program's own.
std::filesystem::path monitor_page_folder(const std::filesystem::path& page) {
  std::error_code ignored;
  std::filesystem::path beside = page / ".." / "monitor";
  if (std::filesystem::exists(beside / "monitor.js", ignored)) return beside;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "page" / "monitor";
}

}  // namespace

Flag MonitorFlags::declare() {
  return {.name = "--monitor",
          .help = "Serve /monitor to whoever has the password in this file, which is made if it is missing",
          .value = &password_file,
          .is_path = true};
}

std::string MonitorFlags::password() const {
  if (password_file.empty()) return "";
  make_password_file(password_file);
  const std::string text = plain_text(read_file(password_file, 4096));
  if (text.find('\0') != std::string::npos)
    throw Refusal(fmt::format("--monitor: {} holds NUL bytes; save it as UTF-8 text", password_file));
  Lines lines(text, password_file);
  const std::string_view line = lines.next().value_or("");
  if (line.size() < shortest_monitor_password || line.size() > longest_monitor_password || lines.next()) {
    throw Refusal(fmt::format("--monitor: {} must hold one line of {} to {} bytes; remove it to have one made",
                              password_file, shortest_monitor_password, longest_monitor_password));
  }
  return std::string(line);
}

void MonitorFlags::offer(net::WebServerOptions& web) const {
  if (password_file.empty()) return;
  web.subprotocols.emplace_back(monitor_subprotocol);
  const auto route = [&](const char* path, const char* name, const char* type) {
    web.routes[path] = [file = monitor_page_folder(web.page_directory) / name, type] {
      if (!std::filesystem::exists(file))
        return net::Reply{.status = 404, .body = "The monitor's page has not been built.\n"};
      return net::Reply{.content_type = type, .body = read_file(file, most_monitor_page_bytes)};
    };
  };
  route("/monitor", "index.html", "text/html; charset=utf-8");
  route("/monitor.js", "monitor.js", "text/javascript; charset=utf-8");
  route("/monitor.css", "monitor.css", "text/css; charset=utf-8");
}

}  // namespace myriad::cli
