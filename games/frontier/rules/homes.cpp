#include "frontier/rules/homes.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace frontier {
namespace {

constexpr int32_t elbow_room_tiles = 14;

bool is_clear(const Terrain& terrain, int32_t x, int32_t y, int32_t reach_tiles) {
  for (int32_t row = y - reach_tiles; row <= y + reach_tiles; ++row) {
    for (int32_t column = x - reach_tiles; column <= x + reach_tiles; ++column) {
      if (terrain.blocked(column, row)) return false;
    }
  }
  return true;
}

uint64_t packed(int32_t x, int32_t y) { return uint64_t{static_cast<uint32_t>(x)} << 32U | static_cast<uint32_t>(y); }

}  // namespace

bool is_built_near(const Terrain& terrain, Point at, int32_t reach_tiles) {
  for (int32_t y = tile_of(at.y) - reach_tiles; y <= tile_of(at.y) + reach_tiles; ++y) {
    for (int32_t x = tile_of(at.x) - reach_tiles; x <= tile_of(at.x) + reach_tiles; ++x) {
      if ((terrain.chunk(chunk_of_tile(x, y)).built[y & 31] >> (x & 31) & 1U) != 0) return true;
    }
  }
  return false;
}

Point spiral(uint32_t nth) {
  if (nth == 0) return {};
  const auto ring = static_cast<int32_t>((floor_sqrt(nth) + 1) / 2);
  const int32_t along = static_cast<int32_t>(nth) - (2 * ring - 1) * (2 * ring - 1);
  Point cell = {ring, along % (2 * ring) - ring + 1};
  for (int32_t turns = along / (2 * ring); turns > 0; --turns) cell = {-cell.y, cell.x};
  return cell;
}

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

std::optional<Point> HomeSearch::home_near(Point near, int32_t clear_tiles, Point connected_to) const {
  constexpr int32_t farthest_check = tiles(512);
  const auto home = find_clearing(terrain, near, clear_tiles, tiles_between_homes / 4);
  if (!home || is_built_near(terrain, *home, elbow_room_tiles)) return std::nullopt;
  // Far out, a way to a point well toward the centre shows that it is no pocket.
  const Point toward = *home + with_length(connected_to - *home, tiles(96));
  const auto goal =
      navigator.nearest_fit(within(*home, connected_to, farthest_check) ? connected_to : toward, 1, chunk_tiles);
  if (!goal) return std::nullopt;
  const Route route = navigator.find({.from = *home, .to = *goal});
  return within(route.points.back(), *goal, tiles(elbow_room_tiles)) ? home : std::nullopt;
}

Point HomeSearch::for_newcomer(Player player) const {
  if (player <= settings.starts.size() && !is_built_near(terrain, settings.starts[player - 1], widest_building))
    return settings.starts[player - 1];
  const auto across =
      static_cast<uint32_t>(std::clamp(std::min(terrain.width(), terrain.height()) / tiles_between_homes - 1, 1, 4096));
  const auto place = static_cast<uint32_t>(player - std::min<size_t>(settings.homes.size(), player - 1) - 1);
  // Those who arrive together cannot see one another's choices, so each falls back on places that the others will not.
  constexpr uint32_t places_tried = 8;
  constexpr uint32_t stride = 37;
  const auto place_at = [&](uint32_t nth) {
    return settings.centre + spiral((place + nth * stride) % (across * across)) * tiles(tiles_between_homes);
  };
  for (uint32_t nth = 0; nth < places_tried; ++nth) {
    for (const int32_t clear_tiles : {8, 5}) {
      if (const auto home = home_near(place_at(nth), clear_tiles, settings.centre)) return *home;
    }
  }
  return beside(place_at(0));
}

Point HomeSearch::beside(Point other) const {
  constexpr uint32_t directions = 8;
  constexpr int32_t rings = 6;
  const uint32_t first = Random(random).below(directions);
  for (const int32_t clear_tiles : {5, 2}) {
    for (int32_t ring = 1; ring <= rings; ++ring) {
      for (uint32_t nth = 0; nth < directions; ++nth) {
        const Point near =
            other + ring_point((first + nth) % directions, directions, tiles(ring * tiles_between_homes * 2 / 3));
        if (const auto home = home_near(near, clear_tiles, settings.centre)) return *home;
      }
    }
  }
  // A crowded map: anywhere that a hall fits.
  return find_clearing(terrain, settings.centre + ring_point(first, directions, tiles(8)), 2, 256)
      .value_or(settings.centre);
}

std::optional<Point> HomeSearch::for_holy_site(Point home) const {
  const auto site = find_clearing(terrain, home + Point{1, 1} * tiles(tiles_between_homes / 2), 2, 8);
  return site ? std::optional(Plot::near(*site, holy_site_width).centre) : std::nullopt;
}

std::optional<Point> HomeSearch::for_cave(Point home) const {
  return find_clearing(terrain, home + Point{0, tiles(tiles_between_homes / 2)}, 2, 6);
}

void lay_out_deposits(const Settings& settings, const Terrain& terrain, Point home, std::vector<Plot>& taken,
                      const std::function<void(uint8_t type, Point at)>& place) {
  constexpr int32_t ring_radius = tiles(7);
  constexpr size_t tiles_considered = 900;
  uint32_t count = 0;
  for (const DepositBalance& deposit : settings.deposits) count += static_cast<uint32_t>(deposit.at_home);
  if (count == 0) return;
  std::vector<Plot> free;
  for (const Point spot : SpawnArea(terrain, 1).take_spots(home, tiles_considered)) {
    // A tile is left open all round each, so that none can close a way.
    if (const Plot plot = Plot::near(spot, deposit_width); is_open(terrain, plot.grown(1))) free.push_back(plot);
  }
  uint32_t nth = 0;
  for (size_t type = 0; type < settings.deposits.size(); ++type) {
    for (int32_t copy = 0; copy < settings.deposits[type].at_home; ++copy) {
      std::erase_if(free, [&](const Plot& plot) {
        return std::ranges::any_of(taken, [&](const Plot& other) { return plot.grown(1).overlaps(other); });
      });
      if (free.empty()) return;
      // They fill the two thirds of the ring that are farthest up the map, and leave the rest for building.
      const Point wanted = home + ring_point(count * 5 + 4 + nth++ * 8, count * 12, ring_radius);
      taken.push_back(
          *std::ranges::min_element(free, {}, [&](const Plot& plot) { return distance_squared(plot.centre, wanted); }));
      place(static_cast<uint8_t>(type), taken.back().centre);
    }
  }
}

Point ring_point(uint32_t nth, uint32_t count, int32_t radius) {
  const Angle angle = {UINT32_MAX / count * nth};
  return {(cos(angle) * Fixed{radius}).raw, (sin(angle) * Fixed{radius}).raw};
}

int32_t max_size_among(const Settings& settings, const std::vector<std::string>& units) {
  int32_t size = 1;
  for (const UnitType& type : settings.types)
    size = std::ranges::count(units, type.name) != 0 ? std::max(size, type.size) : size;
  return size;
}

int32_t max_size_in_armies(const Settings& settings) {
  int32_t size = 1;
  for (const UnitType& type : settings.types) size = type.share > 0 ? std::max(size, type.size) : size;
  return size;
}

bool SpawnArea::fits(int32_t x, int32_t y) const { return is_clear(terrain_, x, y, spacing_ / 2); }

std::vector<Point> SpawnArea::take_spots(Point home, size_t count) {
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
