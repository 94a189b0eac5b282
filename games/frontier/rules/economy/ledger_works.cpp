// A ledger's buildings, and what they train and study. Everything is paid for when it is ordered.
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/ledger_turn.h"
#include "frontier/rules/planning/known_ground.h"

namespace frontier {
namespace {

constexpr int32_t farthest_from_door_tiles = 16;
constexpr int32_t percent_salvaged = 50;

uint8_t raised(uint8_t total, int32_t gain) { return static_cast<uint8_t>(std::min(total + gain, int32_t{UINT8_MAX})); }

Payment payment_for(const Settings& settings, const QueuedJob& job) {
  if (job.paid.known) return job.paid;
  const JobTerms terms = terms_of(settings, job);
  return {true, terms.cost, terms.supply};
}

// Beyond what the building sees, it goes by the original map and the realm's own buildings.
Point room_near(const ServiceTurn& turn, const Ledger& ledger, const Holding& building, Point door, int32_t size) {
  KnownGround ground;
  for (const Holding& held : ledger.holdings) {
    if (within(held.at, door, tiles(2 * farthest_from_door_tiles)))
      ground.add_own(Plot::near(held.at, turn.settings<Settings>().buildings[held.type].width).area(), turn.tick());
  }
  ground.look(turn.terrain(), building.at, sight, turn.tick());
  return turn.navigator()
      .with_overlay(ground.overlay())
      .nearest_fit(door, size, farthest_from_door_tiles)
      .value_or(door);
}

}  // namespace

void LedgerTurn::commission(const Commission& commission) {
  const Goods& cost = settings_.buildings[commission.type].cost;
  ledger_.goods.add(cost, -100);
  const Id site = turn_.spawn(Building::fresh(settings_, commission.type, false), commission.at, turn_.player());
  ledger_.holdings.push_back(
      {.id = site, .at = commission.at, .type = commission.type, .paid_for = true, .paid = {true, cost}});
  Directive builders = commission.builders;
  builders.subject = site;
  direct(std::move(builders));
}

void LedgerTurn::on_building_placed(Id building, const Stands& stands) {
  Holding* held = holding(building);
  if (held == nullptr) {
    // An operator's gift. The room beyond the limit is for these.
    if (ledger_.holdings.size() >= 2 * most_holdings) return;
    held = &ledger_.holdings.emplace_back(Holding{.id = building, .at = stands.at, .type = stands.type});
  }
  ledger_.first_units.clear();
  const BuildingBalance& type = settings_.buildings[stands.type];
  if (!type.defence && settings_.scenario != Scenario::match) ledger_.defeated = false;
  if (!stands.finished || std::exchange(held->finished, true) || !held->paid_for) return;
  ++ledger_.tally.built;
  turn_.tell(Finished{type.name, stands.at});
}

void LedgerTurn::on_building_razed(Id building, const Razed& razed) {
  Holding* held = holding(building);
  if (held == nullptr) return;
  while (!held->jobs.empty()) cancel(*held, held->jobs.size() - 1);
  const Holding lost = *held;
  std::erase_if(ledger_.holdings, [&](const Holding& other) { return other.id == building; });

  const Goods& cost = lost.paid.known ? lost.paid.goods : settings_.buildings[lost.type].cost;
  if (razed.cause == Razed::Cause::destroyed) {
    ++ledger_.tally.buildings_lost;
    credit_killers({razed.by, razed.also_by});
  } else if (razed.cause == Razed::Cause::misplaced && lost.paid_for) {
    ledger_.goods.add(cost);
    deny("something else took that ground first");
  } else if (!lost.finished && lost.paid_for) {
    ledger_.goods.add(cost, percent_salvaged);
  }
  if (razed.cause == Razed::Cause::misplaced && !lost.paid_for && !ledger_.first_units.empty() && settle_elsewhere())
    return;
  const auto is_vital = [&](const Holding& other) { return !settings_.buildings[other.type].defence; };
  if (is_vital(lost) && std::ranges::none_of(ledger_.holdings, is_vital)) lose();
}

void LedgerTurn::point_to_depot(Id worker, Point from) {
  DepotFound found;
  for (const Holding& held : ledger_.holdings) {
    if (!held.finished || !settings_.buildings[held.type].depot) continue;
    if (!found.exists || distance_squared(held.at, from) < distance_squared(found.at, from)) found = {true, held.at};
  }
  if (!found.exists) deny("there is no depot to carry that to");
  turn_.send_far({worker}, found);
}

// A change of balance may have taken the role from one that is on the roll.
bool LedgerTurn::is_hero(uint8_t type) const {
  return settings_.types[type].role == Role::hero || std::ranges::count(ledger_.heroes, type, &HeroRoll::type) != 0;
}

HeroRoll& LedgerTurn::roll_of(uint8_t type) {
  const auto found = std::ranges::find(ledger_.heroes, type, &HeroRoll::type);
  return found != ledger_.heroes.end() ? *found : ledger_.heroes.emplace_back(HeroRoll{type});
}

void LedgerTurn::enqueue(Holding& building, Job job) {
  const JobTerms terms = terms_of(settings_, job);
  ledger_.goods.add(terms.cost, -100);
  ledger_.supply += terms.supply;
  if (job.upgrade) ledger_.upgrades_begun |= 1U << job.type;
  if (!job.upgrade && settings_.types[job.type].role == Role::hero) roll_of(job.type).alive = true;
  building.jobs.push_back({job, {true, terms.cost, terms.supply}});
  if (building.jobs.size() == 1) start_next_job(building);
}

void LedgerTurn::cancel(Holding& building, size_t place) {
  const QueuedJob job = building.jobs[place];
  const Payment paid = payment_for(settings_, job);
  ledger_.goods.add(paid.goods);
  ledger_.supply = std::max(ledger_.supply - paid.supply, 0);
  if (job.upgrade) ledger_.upgrades_begun &= ~(1U << job.type);
  if (!job.upgrade && is_hero(job.type)) roll_of(job.type).alive = false;
  std::copy(building.jobs.begin() + place + 1, building.jobs.end(), building.jobs.begin() + place);
  building.jobs.resize(building.jobs.size() - 1);
  if (place == 0) start_next_job(building);
}

void LedgerTurn::start_next_job(Holding& building) {
  building.done_at = 0;
  if (building.jobs.empty()) return;
  const auto ticks = static_cast<uint32_t>(terms_of(settings_, building.jobs.front()).ticks);
  building.done_at = turn_.tick() + ticks;
  turn_.remind(ticks, Due{Due::What::job, building.id});
}

void LedgerTurn::finish_job(Id building) {
  Holding* held = holding(building);
  // Otherwise it is the timer of a job that was cancelled.
  if (held == nullptr || held->done_at != turn_.tick()) return;
  const QueuedJob job = held->jobs.front();
  held->jobs.pop_front();
  job.upgrade ? research(job.type) : train(*held, job);
  turn_.tell(Finished{terms_of(settings_, job).name, held->at});
  start_next_job(*held);
}

void LedgerTurn::research(uint8_t upgrade) {
  const UpgradeBalance& gains = settings_.upgrades[upgrade];
  Realm& realm = ledger_.realm;
  ledger_.upgrades |= 1U << upgrade;
  realm.attack = raised(realm.attack, gains.attack);
  realm.armour = raised(realm.armour, gains.armour);
  realm.load = raised(realm.load, gains.load);
}

void LedgerTurn::train(const Holding& building, const QueuedJob& job) {
  const uint8_t type = job.type;
  const UnitType& stats = settings_.types[type];
  const Plot plot = {building.at, settings_.buildings[building.type].width};
  const Point door = plot.doorstep(building.rallies ? building.rally : building.at + Point{0, reach}, stats.size);
  const Point spot = room_near(turn_, ledger_, building, door, stats.size);
  Unit unit = Unit::fresh(settings_, type, 0, spot);
  if (stats.role == Role::hero) unit.heroics.experience = roll_of(type).experience;
  unit.health = static_cast<uint16_t>(unit.full_health(settings_));
  const Id id = spawn_unit(unit, payment_for(settings_, job).supply);
  ++ledger_.tally.trained;
  if (!building.rallies) return;

  Directive directive = {.order = Order::move, .goal = building.rally};
  directive.enlist(id, spot, stats);
  if (building.rally_deposit != Id::none) {
    directive.goal = Plot{building.rally, deposit_width}.doorstep(spot, stats.size);
    directive.to_a_site = true;
    if (stats.role == Role::worker) {
      directive.order = Order::gather;
      directive.subject = building.rally_deposit;
      directive.site = building.rally;
      directive.which = static_cast<uint8_t>(building.rally_resource);
    }
  }
  direct(std::move(directive));
}

}  // namespace frontier
