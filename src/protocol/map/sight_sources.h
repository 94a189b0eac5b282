// The points that a player sees from, arranged so that asking about a crowd is cheap. The answers are those of
// `Survey::sees`.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "myriad/sim/region.h"

namespace myriad::protocol {

// For what stands in one region.
class SightGrid {
 public:
  // The eyes may be anywhere.
  SightGrid(const RegionKey& key, int32_t sight, std::span<const std::span<const Point>> eyes);

  bool sees(Point at, bool veiled = false) const;

 private:
  static constexpr int32_t cell_shift = tile_shift + 2;

  void mark_cells_seen_whole();
  bool any_within(Point at, int32_t radius, uint32_t first_cell, uint32_t last_cell) const;

  Point origin_;
  int32_t sight_;
  uint32_t side_;
  Bounds bounds_;
  std::vector<uint32_t> starts_;        // By cell, row after row.
  std::vector<Point> eyes_;             // From the origin.
  std::vector<uint8_t> is_seen_whole_;  // By cell. It may miss some.
};

// For what stands anywhere.
class SightSources {
 public:
  SightSources(std::span<const Point> eyes, int32_t sight);

  bool sees(Point at, bool veiled = false);

 private:
  int32_t sight_;
  std::map<RegionKey, std::vector<Point>> eyes_;
  std::map<RegionKey, SightGrid> grids_;
};

}  // namespace myriad::protocol
