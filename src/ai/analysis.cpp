// A watershed. Areas grow from the roomiest tiles outward, and two that meet stay apart only if the place where they
// meet is clearly narrower than both.
#include "myriad/ai/analysis.h"

#include <algorithm>

#include "sim/storage/region_state.h"

namespace myriad {
namespace {

// Clearance is in thirds of a tile, in which a diagonal step is about 4.
constexpr int32_t thirds = 3;
constexpr int32_t diagonal_thirds = 4;
// A lone tree or boulder divides nothing, but a thin wall does.
constexpr int32_t widest_ignored_obstacle = 8;
constexpr int32_t smallest_area = 80;
constexpr int32_t percent_for_a_choke = 72;
constexpr int32_t widest_choke_tiles = 28;
constexpr std::array<Point, 8> eight_ways = {{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}}};

// Takes a tile, and all that are joined to it by tiles that `claim` accepts. It must accept each only once.
template <class Claim>
std::vector<Point> spread_from(const GroundPatch& patch, Point first, Claim claim) {
  std::vector<Point> joined;
  if (claim(first)) joined.push_back(first);
  for (size_t nth = 0; nth < joined.size(); ++nth) {
    for (const Point way : eight_ways) {
      if (const Point next = joined[nth] + way; patch.holds(next) && claim(next)) joined.push_back(next);
    }
  }
  return joined;
}

std::vector<int32_t> clearances_of(const GroundPatch& patch) {
  constexpr int32_t far = 1 << 20;
  std::vector<int32_t> clearance(patch.size(), far);
  std::vector<bool> seen(patch.size());
  const auto claim = [&](Point tile) {
    if (patch.is_open(tile) || seen[patch.index_of(tile)]) return false;
    return static_cast<bool>(seen[patch.index_of(tile)] = true);
  };
  for (size_t index = 0; index < patch.size(); ++index) {
    const std::vector<Point> obstacle = spread_from(patch, patch.tile_at(index), claim);
    Bounds extent;
    for (const Point tile : obstacle) extent.add(tile);
    if (obstacle.empty() ||
        std::max(extent.high.x - extent.low.x, extent.high.y - extent.low.y) < widest_ignored_obstacle)
      continue;
    for (const Point tile : obstacle) clearance[patch.index_of(tile)] = 0;
  }
  const auto relax = [&](size_t index, size_t first_way) {
    const Point tile = patch.tile_at(index);
    for (size_t way = first_way; way < first_way + 4; ++way) {
      const Point other = tile + eight_ways[way];
      const int32_t theirs = patch.holds(other) ? clearance[patch.index_of(other)] : 0;
      clearance[index] = std::min(clearance[index], theirs + (way % 2 == 0 ? thirds : diagonal_thirds));
    }
  };
  for (size_t index = 0; index < patch.size(); ++index) relax(index, 0);
  for (size_t index = patch.size(); index-- > 0;) relax(index, 4);
  return clearance;
}

class Watershed {
 public:
  explicit Watershed(const GroundPatch& patch)
      : patch_(patch), clearance_(clearances_of(patch)), basin_of_(patch.size(), -1) {}

  Analysis run() {
    std::vector<std::pair<int32_t, uint32_t>> order;
    for (uint32_t index = 0; index < patch_.size(); ++index) {
      if (patch_.is_open(patch_.tile_at(index))) order.emplace_back(-clearance_[index], index);
    }
    std::ranges::sort(order);
    // Among tiles of equal clearance, those beside a basin go first, so that a corridor fills evenly from both ends.
    for (auto level = order.begin(); level != order.end();) {
      const auto end = std::find_if(level, order.end(), [&](const auto& one) { return one.first != level->first; });
      std::vector<Point> front;
      for (auto one = level; one != end; ++one) {
        if (touches_a_basin(patch_.tile_at(one->second))) front.push_back(patch_.tile_at(one->second));
      }
      flood(std::move(front));
      for (; level != end; ++level) {
        if (basin_of_[level->second] < 0) flood({patch_.tile_at(level->second)});
      }
    }
    Analysis analysis = number_areas();
    find_chokes(analysis);
    return analysis;
  }

 private:
  struct Basin {
    size_t parent = 0;
    size_t peak = 0;
    int32_t tile_count = 0;
  };

  size_t root_of(size_t basin) {
    while (basins_[basin].parent != basin) basin = basins_[basin].parent = basins_[basins_[basin].parent].parent;
    return basin;
  }

  bool is_flooded(Point tile) const { return patch_.holds(tile) && basin_of_[patch_.index_of(tile)] >= 0; }
  bool touches_a_basin(Point tile) const {
    return std::ranges::any_of(four_ways, [&](Point way) { return is_flooded(tile + way); });
  }

  void flood(std::vector<Point> front) {
    for (size_t nth = 0; nth < front.size(); ++nth) {
      const Point tile = front[nth];
      if (is_flooded(tile)) continue;
      join(tile);
      for (const Point way : four_ways) {
        const Point next = tile + way;
        if (patch_.is_open(next) && !is_flooded(next) &&
            clearance_[patch_.index_of(next)] == clearance_[patch_.index_of(tile)])
          front.push_back(next);
      }
    }
  }

  void join(Point tile) {
    const size_t index = patch_.index_of(tile);
    size_t chosen = basins_.size();
    int32_t roomiest = -1;
    for (const Point way : four_ways) {
      if (!is_flooded(tile + way)) continue;
      const size_t beside = patch_.index_of(tile + way);
      const size_t other = root_of(static_cast<size_t>(basin_of_[beside]));
      if (roomiest >= 0 && other != chosen && are_one(chosen, other, clearance_[index])) {
        // Basins are numbered as they appear, so the lower number has the higher peak.
        const size_t lesser = std::max(chosen, other);
        basins_[lesser].parent = chosen = std::min(chosen, other);
        basins_[chosen].tile_count += basins_[lesser].tile_count;
      } else if (clearance_[beside] > roomiest) {
        chosen = other;
      }
      roomiest = std::max(roomiest, clearance_[beside]);
    }
    if (roomiest < 0) basins_.push_back({chosen, index});
    basin_of_[index] = static_cast<int32_t>(chosen);
    ++basins_[chosen].tile_count;
  }

  bool are_one(size_t first, size_t second, int32_t clearance) const {
    const Basin& lesser = basins_[std::max(first, second)];
    return std::min(basins_[first].tile_count, basins_[second].tile_count) < smallest_area ||
           clearance * 100 > clearance_[lesser.peak] * percent_for_a_choke ||
           2 * clearance > widest_choke_tiles * thirds;
  }

  Analysis number_areas() {
    Analysis analysis;
    std::vector<int32_t> numbers(basins_.size(), -1);
    for (size_t number = 0; number < basins_.size(); ++number) {
      const Basin& basin = basins_[number];
      if (basin.parent != number || basin.tile_count < smallest_area) continue;
      numbers[number] = static_cast<int32_t>(analysis.areas.size());
      analysis.areas.push_back(
          {patch_.centre_of(patch_.tile_at(basin.peak)), clearance_[basin.peak] / thirds, basin.tile_count});
    }
    analysis.area_of.reserve(basin_of_.size());
    for (const int32_t basin : basin_of_)
      analysis.area_of.push_back(basin < 0 ? -1 : numbers[root_of(static_cast<size_t>(basin))]);
    return analysis;
  }

  void find_chokes(Analysis& analysis) const {
    // Each border is marked on the side of its lower-numbered area, with the other's number.
    std::vector<int32_t> facing(patch_.size(), -1);
    for (size_t index = 0; index < patch_.size(); ++index) {
      const int32_t own = analysis.area_of[index];
      for (const Point way : four_ways) {
        const Point next = patch_.tile_at(index) + way;
        if (own >= 0 && patch_.holds(next) && analysis.area_of[patch_.index_of(next)] > own)
          facing[index] = analysis.area_of[patch_.index_of(next)];
      }
    }
    for (size_t first = 0; first < patch_.size(); ++first) {
      if (facing[first] < 0) continue;
      const std::array areas = {analysis.area_of[first], facing[first]};
      const std::vector<Point> border = spread_from(patch_, patch_.tile_at(first), [&](Point tile) {
        const size_t index = patch_.index_of(tile);
        if (analysis.area_of[index] != areas[0] || facing[index] != areas[1]) return false;
        facing[index] = -1;
        return true;
      });
      const auto farthest_from = [&](Point tile) {
        return *std::ranges::max_element(border, {}, [&](Point other) { return distance_squared(other, tile); });
      };
      const Point one_end = farthest_from(border.front());
      const Point other_end = farthest_from(one_end);
      const Point middle = *std::ranges::min_element(
          border, {}, [&](Point tile) { return distance_squared(tile * 2, one_end + other_end); });
      analysis.chokes.push_back({patch_.centre_of(middle),
                                 {patch_.centre_of(one_end), patch_.centre_of(other_end)},
                                 areas,
                                 distance(one_end, other_end) + 1});
    }
  }

  const GroundPatch& patch_;
  std::vector<int32_t> clearance_;
  std::vector<int32_t> basin_of_;
  std::vector<Basin> basins_;
};

}  // namespace

Analysis analyse(const GroundPatch& patch) { return Watershed(patch).run(); }

}  // namespace myriad
