#include "frontier/rules/economy/holy_site.h"

#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/economy/plot.h"
#include "frontier/rules/units/unit.h"

namespace frontier {
namespace {

bool is_on_side(const View& view, const Head& unit, Player side) {
  return unit.owner == side || includes(view.record<Realm>(unit).allies, side);
}

// Someone who is there, and neither veiled, shielded nor on the side. A site that felt a veiled unit would betray it.
auto opposing(const View& view, Player side) {
  return [&view, side](const Entity<Unit>& unit) {
    return unit.state.veiled == 0 && !view.record<Realm>(unit).shielded && !is_on_side(view, unit, side);
  };
}

}  // namespace

void HolySite::step(Turn& turn) {
  const auto displaces_it = [&](const Entity<HolySite>& other) {
    return other.state.hallowed || other.id < turn.self().id;
  };
  if (!std::exchange(hallowed, true) && turn.any<HolySite>(around(tiles(holy_site_width)), displaces_it))
    return turn.die();
  const auto* challenger = turn.nearest<Unit>(around(holy_ground), opposing(turn, holder));
  if (challenger == nullptr) {
    claimant = progress = 0;
    return turn.sleep();
  }
  if (turn.any<Unit>(around(holy_ground), opposing(turn, challenger->owner))) return;
  if (!is_on_side(turn, *challenger, claimant)) {
    claimant = challenger->owner;
    progress = 0;
  }
  if (++progress < turn.settings<Settings>().realm.capture_ticks) return;
  removed(turn);
  holder = claimant;
  claimant = progress = 0;
  turn.send_far(service_id<Ledger>(holder), SiteChanged{turn.self().at, true});
}

bool HolySite::wakes(View& view) const { return view.any<Unit>(around(holy_ground), opposing(view, holder)); }

void HolySite::removed(Turn& turn) const {
  if (holder != 0) turn.send_far(service_id<Ledger>(holder), SiteChanged{turn.self().at, false});
}

Look HolySite::look(const Settings& settings) const {
  return {.kind = "holy_site",
          .radius = tiles(holy_site_width) / 2,
          .progress = static_cast<uint8_t>(std::min(progress * 100 / settings.realm.capture_ticks, 100)),
          .banner = holder};
}

void HolySite::arrived(Arrival& arrival) {
  require_ground(arrival, holy_site_width);
  *this = {};
}

void HolySite::describe(Describe<HolySite>& site) {
  site.name("holy_site");
  site.field("holder", &HolySite::holder).range(0, last_player);
  site.field("claimant", &HolySite::claimant).range(0, last_player);
  site.field("hallowed", &HolySite::hallowed);
  site.field("progress", &HolySite::progress).range(0, most_work);
}

}  // namespace frontier
