#include "import/map_copy.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/refusal.h"
#include "import/map_file.h"
#include "import/map_limits.h"

namespace myriad {
namespace fs = std::filesystem;
namespace {

std::set<fs::path> files_of_map(const fs::path& map) {
  std::set<fs::path> files = {map};
  parse_map_file(read_file(map, map_limits::file_bytes), map, [&](const fs::path& linked, size_t most_bytes) {
    files.insert(linked.lexically_normal());
    return read_file(linked, most_bytes);
  });
  return files;
}

bool lies_within(const fs::path& file, const fs::path& folder) {
  return *file.lexically_relative(folder).begin() != "..";
}

}  // namespace

fs::path copy_map(const fs::path& map, const fs::path& folder) {
  load_map(map);
  const fs::path source = absolute(map).lexically_normal();
  const std::set<fs::path> files = files_of_map(source);
  fs::path common = source.parent_path();
  while (!std::ranges::all_of(files, [&](const fs::path& file) { return lies_within(file, common); }))
    common = common.parent_path();
  const auto copy_of = [&](const fs::path& file) { return absolute(folder) / file.lexically_relative(common); };
  for (const fs::path& file : files) {
    create_directories(copy_of(file).parent_path());
    copy_file(file, copy_of(file));
  }
  for (const fs::path& file : files_of_map(copy_of(source))) {
    if (!lies_within(file, absolute(folder))) {
      throw Refusal(fmt::format("{}: it names {} by an absolute path, which another machine would not have",
                                map.string(), file.string()));
    }
  }
  return copy_of(source);
}

}  // namespace myriad
