// Finding open ground to start on, and standing units on it.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>
#include <vector>

#include "frontier/rules/settings.h"
#include "myriad/service.h"

namespace frontier {

// The centre of the nearest clear square that reaches `clear_tiles` each way, looking up to `search_tiles` off.
std::optional<Point> find_clearing(const Terrain& terrain, Point near, int32_t clear_tiles, int32_t search_tiles);

// A marked start while there are any, then a clearing on a spiral round the centre. It is connected to the centre.
Point choose_home(const Settings& settings, const Terrain& terrain, Navigator& navigator, Player player);

// Hands out standing room, never the same spot twice.
class Camp {
 public:
  Camp(const Terrain& terrain, const Settings& settings);

  // The nearest free spots that are connected to `home`; fewer than asked when there is no more room.
  std::vector<Point> pitch(Point home, size_t count);

 private:
  bool fits(int32_t x, int32_t y) const;

  const Terrain& terrain_;
  int32_t spacing_ = 1;  // In tiles, and odd so that a spot is a tile's centre.
  std::unordered_set<uint64_t> taken_;
};

}  // namespace frontier
