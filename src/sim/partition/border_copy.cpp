#include "sim/partition/border_copy.h"

namespace myriad {
namespace {

// Timers and births concern no neighbour.
bool is_outward(const Game& game, const NearMessage& near_message) {
  return near_message.to != near_message.sender && !game.body(near_message.body).kind;
}

}  // namespace

void write_border_copy(WorldPartWriter& out, const Game& game, const RegionState& region,
                       const std::function<bool(const RegionKey&)>& reader_steps, BorderUpdate update) {
  if (region.key.is_hold()) return;
  Bounded<Bounds, cells_around> reached;
  for (size_t side = 0; side < region.neighbours().size(); ++side) {
    const RegionKey key = region.key.beside(side);
    if (side == own_side || !reader_steps(key)) continue;
    const Point corner = region.bodies ? Point() : key.corner();
    reached.push_back(Bounds{corner, corner + Point{region_side - 1, region_side - 1}}.grown(game.reach));
  }
  if (reached.empty()) return;
  const auto is_reached = [&](const Bounds& box) {
    return region.bodies || std::ranges::any_of(reached, [&](const Bounds& area) { return area.overlaps(box); });
  };
  const auto sends_outward = [&](std::span<const NearMessage> near_messages) {
    return std::ranges::any_of(near_messages,
                               [&](const NearMessage& near_message) { return is_outward(game, near_message); });
  };
  if (update == BorderUpdate::if_changed && !is_reached(region.changed_bounds) &&
      std::ranges::none_of(region.tables, sends_outward, &Table::near_messages))
    return;

  std::vector<EntityCopy> entities;
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    const Table& table = region.tables[kind];
    for (uint32_t rank = 0; rank < table.rows.size(); ++rank) {
      const Head& head = table.rows[rank];
      const std::span<const NearMessage> near_messages = table.near_messages_of(head.id);
      if (!is_reached({head.at, head.at}) && !sends_outward(near_messages)) continue;
      std::erase_if(entities.emplace_back(kind, table.rows.stride(), head, near_messages).near_messages,
                    [&](const NearMessage& near_message) { return !is_outward(game, near_message); });
    }
  }
  out.add_border_copy(region, entities);
}

}  // namespace myriad
