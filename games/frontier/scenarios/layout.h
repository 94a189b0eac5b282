// A world that is being laid out.
#pragma once

#include <cstdint>
#include <optional>

#include "frontier/rules/settings.h"
#include "myriad/game.h"

namespace frontier {

struct Layout {
  const WorldOptions& options;
  Genesis& genesis;
  Settings settings;
  Terrain terrain;
  uint32_t units = 0;
};

// The clearing nearest the middle that is connected to room for this many units.
std::optional<Point> find_centre(const Layout& layout, size_t room);

std::optional<Error> lay_out_frontier(Layout layout);
std::optional<Error> lay_out_match(Layout layout);

}  // namespace frontier
