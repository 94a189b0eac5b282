// Reads a map in any supported format.
#pragma once

#include <filesystem>

#include "terrain/map.h"

namespace myriad {

// Throws a Refusal if the file is bad, or is of a kind that can be described but not played.
Map load_map(const std::filesystem::path& path);

}  // namespace myriad
