// Reads a map in any supported format, which is told from the content. See docs/authors/maps.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "myriad/terrain/map.h"

namespace myriad {

// Throws a Refusal if the file is bad, or is of a kind that can be described but not played.
Map load_map(const std::filesystem::path& path);

struct LayerSummary {
  std::string name;
  uint64_t nonempty = 0;
  uint64_t flipped = 0;  // Cells with any of the four flag bits set.
  uint64_t gid_sum = 0;  // With those bits cleared.

  bool operator==(const LayerSummary&) const = default;
};

enum class MapFormat : uint8_t { moving_ai, tiled };

struct MapFile {
  MapFormat format = MapFormat::moving_ai;
  std::string orientation = "orthogonal";
  std::string unplayable;            // Why load_map refuses it; empty when it does not.
  std::vector<LayerSummary> layers;  // Tiled's tile layers, in file order.
  // Where the top left tile is in the editor: an infinite map is moved to start at zero.
  int32_t origin_x = 0;
  int32_t origin_y = 0;
  Map map;
};

// Throws a Refusal only if the file is bad.
MapFile read_map_file(const std::filesystem::path& path);

// Gives the bytes of a tileset or template that a map names, or throws a Refusal.
using LinkedFileReader = std::function<std::string(const std::filesystem::path&, size_t most_bytes)>;

// The same from memory: `path` only names the map in refusals and anchors its links.
MapFile parse_map_file(std::string bytes, const std::filesystem::path& path, const LinkedFileReader& read_linked);

}  // namespace myriad
