#include "net/http/static_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/files.h"
#include "base/text.h"
#include "net/http/header_text.h"

namespace myriad::net {
namespace {

namespace fs = std::filesystem;

std::string_view content_type(const fs::path& file) {
  static constexpr auto types = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".wasm", "application/wasm"},
      {".json", "application/json"},
      {".map", "application/json"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".webp", "image/webp"},
      {".ico", "image/x-icon"},
      {".woff2", "font/woff2"},
      {".glb", "model/gltf-binary"},
      {".ogg", "audio/ogg"},
      {".wav", "audio/wav"},
  });
  const std::string extension = lower_case(file.extension().string());
  for (const auto& [known, type] : types) {
    if (known == extension) return type;
  }
  return "application/octet-stream";
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    auto byte = static_cast<unsigned char>(text[0]);
    const bool escaped = byte == '%';
    if (escaped && text.size() < 3) return {};
    if (escaped && std::from_chars(text.begin() + 1, text.begin() + 3, byte, 16).ptr != text.begin() + 3) return {};
    if (byte < ' ') return {};
    decoded += static_cast<char>(byte);
    text.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

// Links are followed first, so that none leads out.
bool is_file_inside(const fs::path& directory, const fs::path& file) {
  std::error_code missing;
  const fs::path root = fs::canonical(directory, missing);
  if (missing) return false;
  const fs::path real = fs::canonical(file, missing);
  return !missing && fs::is_regular_file(real, missing) && std::ranges::mismatch(root, real).in1 == root.end();
}

bool accepts_gzip(const std::string& header) {
  const std::string lower = lower_case(header);
  for (const std::string_view coding : split_list(lower)) {
    const auto parts = split_list(coding, ';');
    if (parts.empty() || parts[0] != "gzip") continue;
    return parts.size() == 1 || parts[1].find_first_of("123456789") != std::string_view::npos;
  }
  return false;
}

}  // namespace

Response StaticFiles::answer(const Request& request) {
  const std::optional<std::string> path = percent_decoded(request.path);
  if (!path || !path->starts_with('/')) return plain_response(400, "The path is malformed.");
  fs::path file = directory_;
  for (const std::string_view part : split_list(*path, '/')) {
    if (part.starts_with('.')) return plain_response(404, "There is no such page.");
    file /= part;
  }
  if (path->ends_with('/')) file /= "index.html";
  if (!is_file_inside(directory_, file)) {
    return plain_response(404, *path == "/" ? "The server is running, but its page has not been built. Start it with "
                                              "./run, which builds the page."
                                            : "There is no such page.");
  }

  Response response{.content_type = std::string(content_type(file))};
  const fs::path packed = fs::path(file) += ".gz";
  const bool gzip = accepts_gzip(request.accept_encoding) && is_file_inside(directory_, packed);
  if (gzip) file = packed;
  const std::string tag =
      fmt::format("\"{:x}-{:x}{}\"", fs::file_size(file),
                  static_cast<uint64_t>(fs::last_write_time(file).time_since_epoch().count()), gzip ? "-gzip" : "");
  response.headers = fmt::format("ETag: {}\r\nVary: Accept-Encoding\r\n", tag);
  if (request.if_none_match.find(tag) != std::string::npos) {
    response.status = 304;
    return response;
  }
  if (gzip) response.headers += "Content-Encoding: gzip\r\n";
  response.body = contents(file, tag);
  return response;
}

std::shared_ptr<const std::string> StaticFiles::contents(const fs::path& file, const std::string& tag) {
  std::erase_if(being_sent_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const std::string>& shared = being_sent_[tag + file.string()];
  std::shared_ptr<const std::string> bytes = shared.lock();
  if (!bytes) shared = bytes = std::make_shared<const std::string>(read_file(file, most_file_bytes));
  return bytes;
}

}  // namespace myriad::net
