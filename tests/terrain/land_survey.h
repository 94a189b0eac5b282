// Measures how much of a square of terrain is open, and how much of that is one piece.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "myriad/terrain/terrain.h"

namespace myriad::testing {

struct LandSurvey {
  int64_t tiles = 0;
  int64_t open = 0;    // Places where the unit fits.
  int64_t joined = 0;  // Those that it can reach from the largest piece.
};

// For a square unit that moves four ways. It may detour through a margin, which is not itself counted.
inline LandSurvey survey_land(const Terrain& terrain, TileRect area, int32_t unit_tiles, int32_t margin) {
  const int32_t width = area.width + 2 * margin + 2;
  const int32_t height = area.height + 2 * margin + 2;
  // The side of the largest open square that ends at each tile; the outermost tiles stay zero.
  std::vector<int32_t> room(static_cast<size_t>(width) * height);
  for (int32_t y = 1; y < height - 1; ++y) {
    for (int32_t x = 1; x < width - 1; ++x) {
      const int32_t at = y * width + x;
      if (terrain.blocked(area.x - margin + x - 1, area.y - margin + y - 1)) continue;
      room[at] = 1 + std::min({room[at - 1], room[at - width], room[at - width - 1]});
    }
  }
  LandSurvey survey{.tiles = int64_t{area.width} * area.height};
  std::vector<int32_t> frontier;
  const auto visit = [&](int32_t at) {
    if (room[at] < unit_tiles) return;
    room[at] = 0;
    frontier.push_back(at);
  };
  for (int32_t start = 0; start < width * height; ++start) {
    int64_t piece = 0;
    for (visit(start); !frontier.empty();) {
      const int32_t at = frontier.back();
      frontier.pop_back();
      const int32_t x = at % width - margin - 1;
      const int32_t y = at / width - margin - 1;
      piece += x >= 0 && y >= 0 && x < area.width && y < area.height ? 1 : 0;
      for (const int32_t step : {1, -1, width, -width}) visit(at + step);
    }
    survey.open += piece;
    survey.joined = std::max(survey.joined, piece);
  }
  return survey;
}

}  // namespace myriad::testing
