#include "import/map_file.h"

#include "import/files.h"
#include "import/map_limits.h"
#include "import/moving_ai.h"
#include "import/text.h"

namespace myriad {

Map load_map(const std::filesystem::path& path) {
  return {parse_moving_ai(plain_text(read_file(path, map_limits::file_bytes)), path.string()), {}};
}

}  // namespace myriad
