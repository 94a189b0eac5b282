#include "import/map_file.h"

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "import/map_limits.h"
#include "import/moving_ai.h"
#include "import/tiled/reader.h"

namespace myriad {
namespace {

// A map must not be able to make us wait on a pipe or a device.
std::string read_regular_file(const std::filesystem::path& path, size_t most_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) throw Refusal(fmt::format("{}: not a regular file", path.string()));
  return read_file(path, most_bytes);
}

}  // namespace

MapFile parse_map_file(std::string bytes, const std::filesystem::path& path, const LinkedFileReader& read_linked) {
  const std::string text = plain_text(std::move(bytes));
  const std::string_view content = trimmed(text);
  if (content.empty())
    throw Refusal(fmt::format("{}: the file is empty, expected a Tiled or Moving AI map", path.string()));
  const std::string extension = lower_case(path.extension().string());
  if (content.front() == '<' || content.front() == '{' || extension == ".tmx" || extension == ".tmj" ||
      extension == ".json") {
    return tiled::read_map(text, path, read_linked);
  }
  MapFile file;
  file.map.terrain = parse_moving_ai(text, path.string());
  return file;
}

MapFile read_map_file(const std::filesystem::path& path) {
  return parse_map_file(read_file(path, map_limits::file_bytes), path, read_regular_file);
}

Map load_map(const std::filesystem::path& path) {
  MapFile file = read_map_file(path);
  if (!file.unplayable.empty()) throw Refusal(file.unplayable);
  return std::move(file.map);
}

}  // namespace myriad
