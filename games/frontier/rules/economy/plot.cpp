#include "frontier/rules/economy/plot.h"

#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/holy_site.h"

namespace frontier {

bool is_open(const Terrain& terrain, const Plot& plot) {
  const TileRect area = plot.area();
  for (int32_t y = area.y; y < area.y + area.height; ++y) {
    for (int32_t x = area.x; x < area.x + area.width; ++x) {
      if (terrain.blocked(x, y) || terrain.tile(x, y).ground() == Ground::ice) return false;
    }
  }
  return true;
}

void require_ground(Arrival& arrival, int32_t width) {
  if (arrival.holder() != Id::none) return arrival.refuse("it cannot be carried");
  if (width != 0 && arrival.is_root() && !is_open(arrival.terrain(), Plot::near(arrival.self().at, width)))
    arrival.refuse("the ground there is not clear");
}

bool stake(Turn& turn, int32_t width, bool as_deposit) {
  const Plot plot = Plot::near(turn.self().at, width);
  turn.move_to(plot.centre);
  // Both rivals must draw the same lots, so the key is neither's own.
  const auto lot = [&](const Head& claimant) { return turn.lot(claimant.id, Id::none); };
  const auto wins_lottery = [&](const Head& other) { return lot(other) <= lot(turn.self()); };
  const Area near = around(reach);
  const bool taken =
      !turn.ground().fits(plot.centre, plot.half() - 1) ||
      turn.any<Building>(near,
                         [&](const Entity<Building>& other) {
                           return plot.overlaps(Plot::near(other.at, other.state.width)) &&
                                  (other.state.staked || (!as_deposit && wins_lottery(other)));
                         }) ||
      turn.any<Deposit>(near,
                        [&](const Entity<Deposit>& other) {
                          return plot.overlaps(Plot::near(other.at, deposit_width)) &&
                                 (other.state.staked || !as_deposit || wins_lottery(other));
                        }) ||
      turn.any<HolySite>(near, [&](const Head& other) { return plot.overlaps({other.at, holy_site_width}); });
  if (!taken) turn.set_built(plot.area(), true);
  return !taken;
}

}  // namespace frontier
