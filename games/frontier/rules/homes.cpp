#include "frontier/rules/homes.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace frontier {
namespace {

constexpr int32_t tiles_between_homes = 40;

bool is_clear(const Terrain& terrain, int32_t x, int32_t y, int32_t reach_tiles) {
  for (int32_t row = y - reach_tiles; row <= y + reach_tiles; ++row) {
    for (int32_t column = x - reach_tiles; column <= x + reach_tiles; ++column) {
      if (terrain.blocked(column, row)) return false;
    }
  }
  return true;
}

// The nth cell of a square spiral, as (x, y).
Point spiral(uint32_t nth) {
  if (nth == 0) return {};
  const auto ring = static_cast<int32_t>((floor_sqrt(nth) + 1) / 2);
  const int32_t along = static_cast<int32_t>(nth) - (2 * ring - 1) * (2 * ring - 1);
  Point cell = {ring, along % (2 * ring) - ring + 1};
  for (int32_t turns = along / (2 * ring); turns > 0; --turns) cell = {-cell.y, cell.x};
  return cell;
}

uint64_t packed(int32_t x, int32_t y) { return uint64_t{static_cast<uint32_t>(x)} << 32U | static_cast<uint32_t>(y); }

}  // namespace

std::optional<Point> find_clearing(const Terrain& terrain, Point near, int32_t clear_tiles, int32_t search_tiles) {
  const int32_t stride = std::max(clear_tiles / 2, 1);
  const auto side = static_cast<uint32_t>(2 * (search_tiles / stride) + 1);
  for (uint32_t nth = 0; nth < side * side; ++nth) {
    const Point tile = Point{tile_of(near.x), tile_of(near.y)} + spiral(nth) * stride;
    if (!terrain.blocked(tile.x, tile.y) && is_clear(terrain, tile.x, tile.y, clear_tiles))
      return tile_centre(tile.x, tile.y);
  }
  return std::nullopt;
}

Point choose_home(const Settings& settings, const Terrain& terrain, Navigator& navigator, Player player) {
  if (player <= settings.starts.size()) return settings.starts[player - 1];
  constexpr uint32_t attempts = 8;
  constexpr int32_t farthest_check = tiles(512);
  const auto across =
      static_cast<uint32_t>(std::clamp(std::min(terrain.width(), terrain.height()) / tiles_between_homes - 1, 1, 4096));
  const auto first = static_cast<uint32_t>(player - std::min<size_t>(settings.homes.size(), player - 1) - 1);
  for (uint32_t attempt = 0; attempt < attempts; ++attempt) {
    const Point near =
        settings.centre + spiral((first + attempt * 11) % (across * across)) * tiles(tiles_between_homes);
    const auto home = find_clearing(terrain, near, attempt < attempts / 2 ? 7 : 2, tiles_between_homes / 3);
    if (!home) continue;
    if (!within(*home, settings.centre, farthest_check)) return *home;
    if (navigator.find({.from = *home, .to = settings.centre}).end == RouteEnd::reached) return *home;
  }
  return settings.centre;
}

Camp::Camp(const Terrain& terrain, const Settings& settings) : terrain_(terrain) {
  if (std::ranges::any_of(settings.types, [](const UnitType& type) { return type.size > 1; })) spacing_ = max_unit_size;
}

bool Camp::fits(int32_t x, int32_t y) const { return is_clear(terrain_, x, y, spacing_ / 2); }

std::vector<Point> Camp::pitch(Point home, size_t count) {
  // Whole tuples are compared, so no two tie and any heap gives the same order.
  using Spot = std::tuple<int64_t, int32_t, int32_t>;
  std::priority_queue<Spot, std::vector<Spot>, std::greater<>> frontier;
  std::unordered_set<uint64_t> seen;
  const auto visit = [&](int32_t x, int32_t y) {
    if (seen.insert(packed(x, y)).second && !terrain_.blocked(x, y))
      frontier.emplace(distance_squared(tile_centre(x, y), home), x, y);
  };
  std::vector<Point> spots;
  visit(tile_of(home.x), tile_of(home.y));
  while (!frontier.empty() && spots.size() < count) {
    const auto [ignored, x, y] = frontier.top();
    frontier.pop();
    const bool on_grid = spacing_ == 1 || (x % spacing_ == 0 && y % spacing_ == 0 && fits(x, y));
    if (on_grid && taken_.insert(packed(x, y)).second) spots.push_back(tile_centre(x, y));
    for (const Point step : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}}) visit(x + step.x, y + step.y);
  }
  return spots;
}

}  // namespace frontier
