// The one part of myriad/client.h that needs the games, which the library's own source names.
#pragma once

#include <cstdint>
#include <vector>

#include "myriad/client.h"

namespace myriad {

struct Game;

namespace embed {

MyriadSession* open_session(std::vector<const Game*> games, uint32_t abi, const char* url, const char* login,
                            const char* authority_file);

}  // namespace embed
}  // namespace myriad
