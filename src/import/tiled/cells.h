// The tile ids of a layer, from any of Tiled's encodings. Nothing inflates past the size that its layer declares.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "import/tiled/element.h"

namespace myriad::tiled {

// The top four bits of an id mirror and rotate the tile's picture.
inline constexpr uint32_t gid_mask = 0x0fffffffU;

// Also takes the negative numbers that exporters with signed integers write for flipped tiles.
std::optional<uint32_t> gid_in(std::string_view text);
std::string bad_gid(std::string_view text);

// Exactly `count` ids, flags included. `holder` is the layer itself or one of its chunks.
std::vector<uint32_t> decode_cells(const Element& holder, std::string_view encoding, std::string_view compression,
                                   size_t count);

}  // namespace myriad::tiled
