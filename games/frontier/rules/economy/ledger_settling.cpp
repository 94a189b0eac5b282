// A realm's beginning and its end, and the player's comings and goings between.
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/economy/ledger_turn.h"
#include "frontier/rules/homes.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/victory.h"

namespace frontier {
namespace {

// Attendance is taken once a minute, so a shorter gap may be no absence at all.
constexpr Tick shortest_absence = Tick{120} * ticks_per_second;
constexpr size_t tiles_for_first_units = 400;

}  // namespace

void LedgerTurn::receive(const Settle& arrival) {
  // These two have ledgers only because they own buildings.
  if (turn_.player() == 0 || turn_.player() == world_builder) return;
  if (arrival.again ? !deny(ledger_.validate_beginning_again(settings_, turn_.tick())) : !ledger_.settled) {
    settle(arrival);
  } else if (const Tick away = turn_.tick() - ledger_.seen_at; away > shortest_absence && !arrival.again) {
    // Late enough that the player has been welcomed.
    turn_.remind(2 * far_delay,
                 Chronicle{away, ledger_.tally.since(ledger_.seen_tally), ledger_.raiders, ledger_.realm.abandoned});
  }
  attend();
}

void LedgerTurn::settle(const Settle& arrival) {
  const Player player = turn_.player();
  const bool in_match = settings_.scenario == Scenario::match;
  const bool first = ledger_.starts++ == 0;
  const bool of_the_scenario = player <= settings_.homes.size();
  ledger_.settled = true;
  ledger_.defeated = false;
  ledger_.settled_at = turn_.tick();
  ledger_.goods = settings_.realm.goods;
  const HomeSearch search = {settings_, turn_.terrain(), turn_.navigator(), turn_.random(ledger_.starts)};
  // Each new home leaves deposits behind it, so a realm that falls again and again goes back to its first.
  const bool returning = !first && of_the_scenario && arrival.again &&
                         is_open(turn_.terrain(), Plot::near(settings_.homes[player - 1], widest_building));
  if ((first && of_the_scenario) || returning) {
    ledger_.home = settings_.homes[player - 1];
  } else if (arrival.beside != 0) {
    ledger_.home = search.beside(arrival.near);
  } else {
    ledger_.home = first ? search.for_newcomer(player) : search.beside(ledger_.home);
  }

  if (arrival.as_camp) {
    found(settings_.realm.camp);
    return raid(2, ledger_.home + Point{0, tiles(3)});
  }
  found(settings_.realm.hall);
  std::vector<Plot> taken = {{ledger_.home, widest_building}};
  const auto place = [&](uint8_t type, Point at) { turn_.spawn(Deposit::fresh(settings_, type), at, 0); };
  const bool marked = std::ranges::count(settings_.starts, ledger_.home) != 0;
  if (!returning && (!marked || !settings_.marked_deposits))
    lay_out_deposits(settings_, turn_.terrain(), ledger_.home, taken, place);
  spawn_first_units(taken);

  if (in_match) {
    for (Player other = 1; other <= settings_.teams.size(); ++other) {
      if (other != player && team_of(settings_, other) == team_of(settings_, player)) join(other);
    }
    return;
  }
  // The wilds grow with the players: each first home brings a holy site and a cave with it.
  if (const auto site = first ? search.for_holy_site(ledger_.home) : std::nullopt) turn_.spawn(HolySite{}, *site, 0);
  if (const auto mouth = first ? search.for_cave(ledger_.home) : std::nullopt) turn_.spawn(Cave{}, *mouth, 0);
  if (arrival.beside != 0 && arrival.beside != player && !ledger_.realm.allies.full()) {
    join(arrival.beside);
    send(arrival.beside, Envoy::Word::invited);
  }
  if (of_the_scenario || settings_.realm.shield_ticks == 0) return;
  ledger_.realm.shielded = true;
  ledger_.shield_until = turn_.tick() + static_cast<Tick>(settings_.realm.shield_ticks);
  turn_.remind(static_cast<uint32_t>(settings_.realm.shield_ticks), Due{Due::What::shield});
}

// Another newcomer took the same ground on the same tick. On a map that is full, it gives up in the end.
bool LedgerTurn::settle_elsewhere() {
  constexpr uint32_t most_moves = 8;
  if (settings_.scenario == Scenario::match || ledger_.starts % most_moves == 0) return false;
  turn_.send_far(std::exchange(ledger_.first_units, {}), Removal{});
  // The player may have ordered a building already. The new start's goods make up for it.
  std::erase_if(ledger_.holdings, [&](const Holding& site) {
    if (!site.finished) turn_.send_far({site.id}, PullDown{});
    return !site.finished;
  });
  settle({});
  return true;
}

void LedgerTurn::found(const std::string& building) {
  const std::optional<uint8_t> type = number_named(settings_.buildings, building);
  if (!type || ledger_.holdings.size() >= 2 * most_holdings) return;
  const Point at = Plot::near(ledger_.home, settings_.buildings[*type].width).centre;
  const Id id = turn_.spawn(Building::fresh(settings_, *type, true), at, turn_.player());
  ledger_.holdings.push_back({.id = id, .at = at, .type = *type, .finished = true});
}

void LedgerTurn::spawn_first_units(const std::vector<Plot>& taken) {
  std::vector<Point> spots = SpawnArea(turn_.terrain(), max_size_among(settings_, settings_.realm.units))
                                 .take_spots(ledger_.home + Point{0, steps_per_tile}, tiles_for_first_units);
  std::erase_if(spots, [&](Point spot) {
    return std::ranges::any_of(taken, [&](const Plot& plot) { return plot.grown(1).overlaps({spot}); });
  });
  if (spots.empty()) spots.push_back(ledger_.home);
  ledger_.first_units.clear();
  for (size_t nth = 0; nth < settings_.realm.units.size(); ++nth) {
    const uint8_t type = number_named(settings_.types, settings_.realm.units[nth]).value_or(0);
    Unit unit = Unit::fresh(settings_, type, 0, spots[nth % spots.size()]);
    if (settings_.types[type].role == Role::hero) {
      if (std::exchange(roll_of(type).alive, true)) continue;
      unit.heroics.experience = roll_of(type).experience;
    }
    ledger_.first_units.push_back(spawn_free_unit(unit));
  }
}

Id LedgerTurn::spawn_free_unit(const Unit& unit) {
  ledger_.supply += settings_.types[unit.type].supply;
  return spawn_unit(unit, settings_.types[unit.type].supply);
}

void LedgerTurn::raid(uint32_t count, Point target) {
  const auto fighter = std::ranges::find(settings_.types, Role::infantry, &UnitType::role);
  if (fighter == settings_.types.end()) return;
  const auto type = static_cast<uint8_t>(fighter - settings_.types.begin());
  const Point gate =
      turn_.navigator().nearest_fit(ledger_.home + Point{0, tiles(3)}, 1, chunk_tiles).value_or(ledger_.home);
  Directive directive = {.order = Order::attack_move, .goal = target};
  for (const Point spot : SpawnArea(turn_.terrain(), fighter->size).take_spots(gate, count))
    directive.enlist(spawn_free_unit(Unit::fresh(settings_, type, 0, spot)), spot, *fighter);
  std::ranges::sort(directive.members, {}, &Member::id);
  direct(std::move(directive));
}

void LedgerTurn::attend() {
  ledger_.seen_at = turn_.tick();
  ledger_.seen_tally = ledger_.tally;
  ledger_.raiders.clear();
  // The scenario's own players are never away.
  if (settings_.scenario == Scenario::match || turn_.player() <= settings_.homes.size() || !ledger_.settled) return;
  ledger_.realm.abandoned = false;
  if (!std::exchange(ledger_.watching_absence, true)) check_absence();
}

void LedgerTurn::check_absence() {
  const Tick limit = ledger_.seen_at + static_cast<Tick>(settings_.realm.abandon_ticks);
  if (turn_.tick() < limit) return turn_.remind(static_cast<uint32_t>(limit - turn_.tick()), Due{Due::What::absence});
  ledger_.watching_absence = false;
  ledger_.realm.abandoned = true;
}

void LedgerTurn::lose() {
  ledger_.defeated = true;
  if (settings_.scenario == Scenario::match) ledger_.realm.abandoned = true;
}

}  // namespace frontier
