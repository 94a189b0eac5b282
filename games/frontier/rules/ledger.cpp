#include "frontier/rules/ledger.h"

#include "frontier/rules/homes.h"
#include "frontier/rules/unit.h"

namespace frontier {
namespace {

constexpr uint32_t workers_at_start = 4;
constexpr uint32_t army_at_start = 20;
constexpr uint32_t ticks_to_replace_in_workloads = 20;
constexpr uint32_t ticks_to_replace_in_play = 200;

std::optional<Point> home_of(const Ledger& ledger, const ServiceTurn& turn) {
  const auto& settings = turn.settings<Settings>();
  if (ledger.settled) return ledger.home;
  return turn.player() <= settings.homes.size() ? std::optional(settings.homes[turn.player() - 1]) : std::nullopt;
}

void replace_fallen(Ledger& ledger, ServiceTurn& turn) {
  const auto& settings = turn.settings<Settings>();
  const std::optional<Point> home = home_of(ledger, turn);
  Random random = turn.random(ledger.fallen.size());
  const int32_t spread = tiles(3) + static_cast<int32_t>(floor_sqrt(ledger.fallen.size())) * steps_per_tile / 2;
  for (const Fell& fell : ledger.fallen) {
    const int32_t size = settings.types[fell.type].size;
    const Point near =
        turn.navigator().nearest_fit(home.value_or(fell.at), size, chunk_tiles).value_or(settings.centre);
    const int32_t x = tile_of(near.x + random.between(-spread, spread));
    Point spot = tile_centre(x, tile_of(near.y + random.between(-spread, spread)));
    if (!turn.navigator().clear_line(near, spot, size)) spot = near;
    Unit unit = Unit::fresh(settings, fell.type, fell.squad, spot);
    if (!home) {
      // An army on the march has no home, so a replacement sets out after its squad.
      unit.order = Order::move;
      unit.goal = fell.goal;
    }
    turn.spawn(unit, spot, turn.player());
  }
  ledger.fallen.clear();
}

void settle(Ledger& ledger, ServiceTurn& turn) {
  const auto& settings = turn.settings<Settings>();
  ledger.settled = true;
  ledger.home = choose_home(settings, turn.terrain(), turn.navigator(), turn.player());
  const std::vector<Point> spots = Camp(turn.terrain(), settings).pitch(ledger.home, workers_at_start + army_at_start);
  for (uint32_t nth = 0; nth < spots.size(); ++nth) {
    const uint8_t type = nth < workers_at_start ? 0 : settings.type_in_army(nth);
    turn.spawn(Unit::fresh(settings, type, 0, spots[nth]), spots[nth], turn.player());
  }
}

}  // namespace

void Ledger::step(ServiceTurn& turn) {
  const bool in_play = turn.settings<Settings>().scenario == Scenario::frontier;
  for (const Mail& mail : turn.inbox()) {
    if (mail.as<Settle>() != nullptr && !settled) settle(*this, turn);
    if (mail.as<Resume>() != nullptr) replace_fallen(*this, turn);
    if (const auto* fell = mail.as<Fell>()) {
      if (fallen.empty()) turn.remind(in_play ? ticks_to_replace_in_play : ticks_to_replace_in_workloads, Resume{});
      fallen.push_back(*fell);
      if (fallen.size() == most_fallen) replace_fallen(*this, turn);
    }
  }
}

}  // namespace frontier
