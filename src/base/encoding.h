// Text as people save it: in any of the encodings that the manual lists, and with any kind of line ending.
#pragma once

#include <string>

namespace myriad {

// UTF-8 with no byte-order mark, whose lines end with '\n' alone. It reads UTF-8, UTF-16 with a mark, and Windows-1252.
std::string plain_text(std::string bytes);

}  // namespace myriad
