#include "sim/turn.h"

namespace myriad {

bool Turn::add_note(Id to, uint32_t after_ticks, Value body) {
  if (notes_.size() >= most_messages_per_entity) return false;
  notes_.push_back({{self().id, tick_ + after_ticks, std::move(body), {}, 0}, to});
  return true;
}

bool Turn::add_letter(std::vector<Id> to, Value body) {
  if (++letters_sent_ > most_messages_per_entity) return false;
  letters_->push_back({{self().id, tick_ + game_->far_delay, std::move(body), {}, 0}, std::move(to)});
  return true;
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
  return from != 0 &&
         add_letter({}, Value::of(GroundEdit{{x, y, width, height}, false, from, static_cast<uint8_t>(to)}));
}

Id Turn::add_birth(Value state, Point at, Player owner) {
  const Id child = derive_id(self().id, tick_, static_cast<uint32_t>(notes_.size()));
  if (!add_note(child, 1, std::move(state))) return Id::none;
  notes_.back().at = self().at + at_most(at - self().at, game_->reach);
  notes_.back().owner = owner;
  return child;
}

}  // namespace myriad
