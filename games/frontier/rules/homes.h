// Finding open ground to start on, and standing units on it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "frontier/rules/economy/plot.h"
#include "frontier/rules/settings.h"
#include "myriad/service.h"

namespace frontier {

inline constexpr int32_t tiles_between_homes = 44;

bool is_built_near(const Terrain& terrain, Point at, int32_t reach_tiles);
// The nth cell of a square spiral, as (x, y).
Point spiral(uint32_t nth);
// The centre of the nearest clear square that reaches `clear_tiles` each way, looking up to `search_tiles` off.
std::optional<Point> find_clearing(const Terrain& terrain, Point near, int32_t clear_tiles, int32_t search_tiles);

// Homes are clearings that are connected to the world's centre, away from anything built.
struct HomeSearch {
  const Settings& settings;
  const Terrain& terrain;
  Navigator& navigator;
  Random random;

  // A marked start while there are any, then the player's own place on a spiral round the centre.
  Point for_newcomer(Player player) const;
  // As near as there is room.
  Point beside(Point other) const;
  std::optional<Point> for_holy_site(Point home) const;
  std::optional<Point> for_cave(Point home) const;

 private:
  std::optional<Point> home_near(Point near, int32_t clear_tiles, Point connected_to) const;
};

// The same deposits for every home, on a ring round it, each as near its place as the ground allows. It keeps clear of
// the plots that are `taken`, and adds its own.
void lay_out_deposits(const Settings& settings, const Terrain& terrain, Point home, std::vector<Plot>& taken,
                      const std::function<void(uint8_t type, Point at)>& place);

// The nth of `count` points spread round a circle.
Point ring_point(uint32_t nth, uint32_t count, int32_t radius);
int32_t max_size_among(const Settings& settings, const std::vector<std::string>& units);
// Of the types that a scenario's armies are made of.
int32_t max_size_in_armies(const Settings& settings);

// Hands out standing room, never the same spot twice.
class SpawnArea {
 public:
  SpawnArea(const Terrain& terrain, int32_t unit_size)
      : terrain_(terrain), spacing_(unit_size > 1 ? max_unit_size : 1) {}

  // The nearest free spots that are connected to `home`; fewer than asked when there is no more room.
  std::vector<Point> take_spots(Point home, size_t count);

 private:
  bool fits(int32_t x, int32_t y) const;

  const Terrain& terrain_;
  int32_t spacing_;  // In tiles, and odd so that a spot is a tile's centre.
  std::unordered_set<uint64_t> taken_;
};

}  // namespace frontier
