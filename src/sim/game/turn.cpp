#include "myriad/rules.h"

namespace myriad {

Id Turn::place() {
  const Chart* chart = map();
  return chart != nullptr ? chart->keeper : holder_;
}

bool Turn::walk_toward(Point goal, int32_t speed, int32_t half_width) {
  const int32_t stride = std::clamp(speed, 0, std::min(longest_step_, steps_per_tile - 1));
  move_to(ground().slide(self().at, at_most(goal - self().at, stride), half_width));
  return next_->at != goal && next_->at != self().at;
}

Point Turn::open_spot(int32_t radius, uint64_t purpose, int32_t half_width) const {
  constexpr int most_tries = 16;
  const int32_t farthest = std::clamp(radius, 0, reach_);
  Random dice(seed_, tick_, self().id, purpose, farthest);
  for (int tries = 0; tries < most_tries; ++tries) {
    const Point spot = self().at + Point{dice.between(-farthest, farthest), dice.between(-farthest, farthest)};
    if (within(spot, self().at, farthest) && ground().fits(spot, half_width)) return spot;
  }
  return self().at;
}

bool Turn::transfer(std::vector<Passage> passages) {
  return passages.size() <= most_passages && post_far({}, Value::of(Transfer{std::move(passages)}));
}

bool Turn::repaint(Point centre, int32_t radius_tiles, GroundSet from, Ground to) {
  const int32_t radius = std::clamp(radius_tiles, 0, (widest_ground_edit - 1) / 2);
  const auto span = [&](int32_t steps) {
    const int32_t middle = std::clamp(tile_of(steps), 0, max_world_tiles - 1);
    const int32_t half = std::min(radius, middle);
    return std::pair(middle - half, 2 * half + 1);
  };
  const auto [x, width] = span(centre.x);
  const auto [y, height] = span(centre.y);
  return from != 0 && post_far({}, Value::of(GroundEdit{{x, y, width, height}, false, from, static_cast<uint8_t>(to)}));
}

}  // namespace myriad
