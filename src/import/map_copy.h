// Copies a map with the tilesets and templates that it names, so that it loads on another machine.
#pragma once

#include <filesystem>

namespace myriad {

// Returns the copy of the map, somewhere within `folder`. Throws a Refusal if the map is bad or the copy would not
// load.
std::filesystem::path copy_map(const std::filesystem::path& map, const std::filesystem::path& folder);

}  // namespace myriad
