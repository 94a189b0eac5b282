// Where a player sees other owners' entities on the move or fighting. Own entities there would be corrected so often
// that streaming them is cheaper.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "replication/interest/vision.h"

namespace myriad {

class Disturbance {
 public:
  Disturbance(const Vision& vision, Player player, Tick since) {
    for (const SeenEntity& entity : vision.entities()) {
      if (entity.owner == player || entity.acted_at < since || !entity.is_in_sight()) continue;
      if (const Point cell = cell_of(entity.at); cells_.empty() || cells_.back() != cell) cells_.push_back(cell);
    }
    std::ranges::sort(cells_);
  }

  // Within 8 tiles of one, and sometimes 16.
  bool covers(Point at) const {
    const Point middle = cell_of(at);
    for (int32_t x = middle.x - 1; x <= middle.x + 1; ++x) {
      const auto first = std::ranges::lower_bound(cells_, Point{x, middle.y - 1});
      if (first != cells_.end() && *first <= Point{x, middle.y + 1}) return true;
    }
    return false;
  }

 private:
  static Point cell_of(Point at) { return {at.x >> (tile_shift + 3), at.y >> (tile_shift + 3)}; }

  std::vector<Point> cells_;
};

}  // namespace myriad
