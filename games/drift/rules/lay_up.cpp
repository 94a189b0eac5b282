// An absent player's idle ships are laid up. At rest by a station they would still move with it on every tick, so they
// sleep far outside the system instead, where nothing moves.
#include "drift/rules/ship_turn.h"

namespace drift {
namespace {

// Over twice the time between a connected player's `Present` messages.
constexpr uint8_t seconds_until_laid_up = 150;
constexpr int64_t anchorage_height = 80 * astronomical_unit;
// Many small ones, too far apart to be neighbours, so that a ship that comes or goes disturbs few others.
constexpr uint64_t anchorages_a_side = 16;
constexpr int64_t anchorage_spacing = kilometres(128);

Long3 anchorage_of(Id ship) {
  const uint64_t number = scramble(raw(ship));
  return {static_cast<int64_t>(number % anchorages_a_side) * anchorage_spacing,
          static_cast<int64_t>(number / anchorages_a_side % anchorages_a_side) * anchorage_spacing, anchorage_height};
}

}  // namespace

bool Ship::is_at_anchorage() const { return body.at.z == anchorage_height; }

bool ShipTurn::is_wanted() const {
  return std::ranges::any_of(turn_.inbox(), [](const Mail& mail) { return mail.as<Hail>() == nullptr; });
}

void ShipTurn::lay_up_if_unattended() {
  if (is_wanted()) ship_.unattended = 0;
  if (!every(ticks_per_second)) return;
  const bool is_idle = (ship_.orders.duty == Duty::hold || ship_.orders.duty == Duty::manual) &&
                       ship_.phase != Phase::cruising && settings_.site_in(body_.frame) != no_site;
  const bool has_a_player = owner() > settings_.factions.size() && !settings_.free_for_all;
  ship_.unattended = is_idle && has_a_player ? static_cast<uint8_t>(ship_.unattended + 1) : 0;
  if (ship_.unattended <= seconds_until_laid_up) return;
  ship_.laid_up = true;
  ship_.unattended = 0;
  ship_.cruise.to = Spot::of(body_, sky_);
  body_.at = anchorage_of(turn_.self().id);
  body_.velocity = body_.spin = {};
  body_.solid = false;
}

void ShipTurn::be_laid_up() {
  if (!is_wanted()) {
    for (const Mail& hail : turn_.inbox()) turn_.send_far(hail.sender, Sighted{ship_.cruise.to});
    return turn_.sleep();
  }
  ship_.laid_up = false;
  body_.at = std::exchange(ship_.cruise, {}).to.in(sky_);
  body_.velocity = sky_.frame(body_.frame).velocity;
  body_.solid = ship_.phase == Phase::flying;
  // It can see nothing until it has arrived.
  read_mail();
  if (ship_.phase != Phase::carried) ship_.move(sky_, settings_, {});
}

}  // namespace drift
