// Maps from the Tiled editor, in XML or JSON.
#pragma once

#include <filesystem>
#include <string_view>

#include "import/map_file.h"

namespace myriad::tiled {

// `text` has been through plain_text.
MapFile read_map(std::string_view text, const std::filesystem::path& path, const LinkedFileReader& read_linked);

}  // namespace myriad::tiled
