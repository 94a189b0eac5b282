// The strategic zoom: one tier of a summary map of what a player sees and remembers, and the armies in sight.
#pragma once

#include <cstdint>
#include <vector>

#include "frontier/rules/constants.h"
#include "myriad/game.h"

namespace frontier {

inline constexpr int32_t highest_overview_tier = 3;

struct Overview {
  struct Cell {
    int32_t x = 0;  // In cells.
    int32_t y = 0;
    int32_t friends = 0;
    int32_t foes = 0;
    int32_t own_works = 0;
    int32_t foe_works = 0;
    int32_t wealth = 0;
    int32_t open_percent = 0;
    bool fighting = false;

    static void describe(Describe<Cell>& cell);
  };
  struct Banner {
    Player owner = 0;
    Point at;
    int32_t strength = 0;
    int32_t units = 0;

    static void describe(Describe<Banner>& banner);
  };

  int32_t cell_tiles = 0;
  std::vector<Cell> cells;  // The nearest to the point asked about.
  std::vector<Banner> armies;

  static void describe(Describe<Overview>& overview);
};

// Asks for an overview. What is in sight is remembered, as it is by a steward.
struct Review {
  int32_t tier = 0;
  Point at;

  void check(Referee& referee) const;
  static void describe(Describe<Review>& review);
};

}  // namespace frontier
