#include "myriad/ai/siting.h"

#include <algorithm>

namespace myriad {

Siting::Siting(const GroundPatch& patch, Point home)
    : patch_(patch), home_(patch.tile_under(home)), analysis_(analyse(patch)), walks_(patch, home_) {}

std::vector<Point> Siting::plots(int32_t width_tiles, int32_t least_tiles_from_home, size_t most) const {
  std::vector<Point> chosen;
  for (const Point tile : walks_.tiles) {
    if (chosen.size() == most) break;
    const Point at = patch_.centre_of(tile);
    const auto is_crowded_by = [&](Point other) {
      return std::max(std::abs(other.x - at.x), std::abs(other.y - at.y)) <= tiles(width_tiles);
    };
    const auto is_in = [&](const Choke& choke) {
      return within(choke.at, at, tiles(choke.width_tiles / 2 + width_tiles));
    };
    if (!within(tile, home_, least_tiles_from_home - 1) && std::ranges::none_of(chosen, is_crowded_by) &&
        patch_.is_clear(tile, width_tiles / 2 + 1) && std::ranges::none_of(analysis_.chokes, is_in))
      chosen.push_back(at);
  }
  return chosen;
}

Point Siting::guard_post(Point toward, int32_t most_steps) const {
  constexpr size_t steps_inside = 3;
  if (walks_.tiles.empty()) return patch_.centre_of(home_);
  const Point goal = patch_.tile_under(toward);
  const auto steps_to = [&](Point tile) { return patch_.is_open(tile) ? walks_.steps[patch_.index_of(tile)] : -1; };
  std::vector<Point> way = {
      *std::ranges::min_element(walks_.tiles, {}, [&](Point tile) { return distance_squared(tile, goal); })};
  while (way.back() != home_) {
    const Point here = way.back();
    way.push_back(here + *std::ranges::min_element(four_ways, {}, [&](Point step) {
                    return steps_to(here + step) == steps_to(here) - 1 ? distance_squared(here + step, home_)
                                                                       : INT64_MAX;
                  }));
  }
  std::ranges::reverse(way);
  way.resize(std::min(way.size(), static_cast<size_t>(most_steps) + 1));
  const auto area_at = [&](Point tile) { return analysis_.area_of[patch_.index_of(tile)]; };
  const auto crossing = std::ranges::find_if(way, [&](Point tile) { return area_at(tile) != area_at(home_); });
  if (crossing == way.end()) return patch_.centre_of(way[way.size() / 2]);
  const auto steps = static_cast<size_t>(crossing - way.begin());
  return patch_.centre_of(way[steps - std::min(steps, steps_inside)]);
}

std::vector<Point> Siting::outlooks(int32_t tiles_apart, size_t most) const {
  std::vector<Point> chosen;
  for (const Point tile : walks_.tiles) {
    if (chosen.size() == most) break;
    const Point at = patch_.centre_of(tile);
    const auto is_near = [&](Point other) { return within(other, at, tiles(tiles_apart)); };
    if (!within(tile, home_, tiles_apart) && std::ranges::none_of(chosen, is_near) && patch_.is_clear(tile, 1))
      chosen.push_back(at);
  }
  return chosen;
}

}  // namespace myriad
