// Where a player's entities would be corrected so often that streaming them is cheaper: near other owners' entities
// that move or fight, and near their own that are streamed for that reason.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "replication/map/interest/vision.h"
#include "sim/storage/sort_unique.h"

namespace myriad {

class Disturbance {
 public:
  Disturbance(const Vision& vision, Player player, Tick since) {
    // A crowd is in few cells, so this leaves little to sort.
    std::array<std::optional<Point>, 64> added;
    for (const SeenEntity& entity : vision.entities()) {
      if (entity.owner == player || entity.acted_at < since || !entity.is_in_sight()) continue;
      const Point cell = cell_of(entity.at);
      if (std::exchange(added[(cell.y & 7) * 8 + (cell.x & 7)], cell) != cell) cells_.push_back(cell);
    }
    sort_unique(cells_);
  }

  // Within 8 tiles of one, and sometimes 16.
  bool covers(Point at) const { return is_beside(cell_of(at)); }

  // Adds the sources, and then each of the carriers that it comes to cover.
  void spread(std::span<const Point> sources, std::span<const Point> carriers) {
    for (const Point at : sources) cells_.push_back(cell_of(at));
    std::vector<Point> calm;
    calm.reserve(carriers.size());
    for (const Point at : carriers) calm.push_back(cell_of(at));
    sort_unique(calm);
    for (size_t rounds = 0; rounds < most_rounds; ++rounds) {
      sort_unique(cells_);
      const auto reached = std::ranges::partition(calm, [&](Point cell) { return !is_beside(cell); });
      if (reached.empty()) return;
      cells_.insert(cells_.end(), reached.begin(), reached.end());
      calm.erase(reached.begin(), reached.end());
    }
    sort_unique(cells_);
  }

 private:
  static constexpr size_t most_rounds = 8;

  static Point cell_of(Point at) { return {at.x >> (tile_shift + 3), at.y >> (tile_shift + 3)}; }
  bool is_beside(Point cell) const {
    for (int32_t x = cell.x - 1; x <= cell.x + 1; ++x) {
      const auto first = std::ranges::lower_bound(cells_, Point{x, cell.y - 1});
      if (first != cells_.end() && *first <= Point{x, cell.y + 1}) return true;
    }
    return false;
  }

  std::vector<Point> cells_;
};

}  // namespace myriad
