// A computer player. It keeps no memory: each turn it looks at its realm and gives the orders that seem to be missing.
#include <algorithm>
#include <array>

#include "frontier/rules/building.h"
#include "frontier/rules/commands.h"
#include "frontier/rules/deposit.h"
#include "frontier/rules/holy_site.h"
#include "frontier/rules/ledger.h"
#include "frontier/rules/realm_commands.h"
#include "frontier/rules/unit.h"
#include "frontier/rules/victory.h"
#include "frontier/scenarios/scenarios.h"

namespace frontier {
namespace {

constexpr size_t workers_wanted = 18;
constexpr size_t smallest_wave = 12;
// In the persistent world it is a neighbour to fight, and not a threat that grows without end.
constexpr int32_t most_supply_in_the_world = 60;
constexpr int32_t spare_supply = 4;
constexpr int32_t home_ground = tiles(22);

class Computer {
 public:
  explicit Computer(Script& script);
  void play();

 private:
  using Units = std::vector<const Entity<Unit>*>;

  static Command command_for(const Units& units);
  void put_workers_to_work();
  std::optional<uint8_t> next_building() const;
  void build();
  void fill_queues();
  std::optional<Point> objective();
  void command_army();
  void use_magic(Point at);

  Script& script_;
  const Survey& survey_;
  const Settings& settings_;
  const Ledger* ledger_;  // Null on a client that holds only part of the world.
  Random random_;
  Goods goods_;  // Less what this turn has spent or is saving up.
  Units workers_;
  Units army_;
  std::vector<const Entity<Deposit>*> deposits_;
  std::vector<const Head*> enemies_;
};

Computer::Computer(Script& script)
    : script_(script),
      survey_(script.survey()),
      settings_(survey_.settings<Settings>()),
      ledger_(survey_.service<Ledger>(script.player())),
      random_(script.random(0)),
      goods_(ledger_ != nullptr ? ledger_->goods : Goods{}) {
  const Player player = script.player();
  for (const Found found : survey_.seen_by(player)) {
    const Head& head = *found.head;
    const auto* unit = survey_.find<Unit>(head.id);
    if (unit != nullptr && head.owner == player) {
      (settings_.types[unit->state.type].role == Role::worker ? workers_ : army_).push_back(unit);
    } else if (const auto* deposit = survey_.find<Deposit>(head.id)) {
      if (deposit->state.amount > 0) deposits_.push_back(deposit);
    } else if ((unit != nullptr || survey_.find<Building>(head.id) != nullptr) && head.owner != player &&
               !includes(survey_.record<Realm>(player).allies, head.owner) &&
               !survey_.record<Realm>(head.owner).shielded) {
      enemies_.push_back(&head);
    }
  }
}

Command Computer::command_for(const Units& units) {
  Command command;
  for (const auto* unit : units) {
    if (command.units.size() < most_entities_per_command) command.units.push_back(unit->id);
  }
  return command;
}

void Computer::play() {
  if (ledger_ != nullptr && ledger_->defeated) {
    if (ledger_->objection_to_beginning_again(settings_, script_.tick()).empty()) script_.issue(BeginAgain{});
    return;
  }
  put_workers_to_work();
  if (ledger_ == nullptr) return;
  build();
  fill_queues();
  command_army();
}

// Each idle worker goes to the resource that is scarcest for the hands on it. Now and then a busy one is moved too.
void Computer::put_workers_to_work() {
  std::array<int64_t, resources.size()> hands{};
  for (const auto* worker : workers_) {
    if (worker->state.order == Order::gather) ++hands[worker->state.errand.which % resources.size()];
  }
  const auto plenty = [&](size_t resource) { return hands[resource] * 60 + goods_[resources[resource]]; };
  const size_t reviewed = random_.below(static_cast<uint32_t>(workers_.size() * 4));
  for (size_t nth = 0; nth < workers_.size() && !deposits_.empty(); ++nth) {
    const Entity<Unit>& worker = *workers_[nth];
    const bool busy = worker.state.order == Order::gather;
    if (worker.state.order != Order::none && (!busy || nth != reviewed)) continue;
    const auto resource_of = [&](const Entity<Deposit>* deposit) {
      return static_cast<size_t>(settings_.deposits[deposit->state.type].resource);
    };
    const auto* deposit = *std::ranges::min_element(deposits_, {}, [&](const Entity<Deposit>* candidate) {
      return plenty(resource_of(candidate)) + tile_of(distance(candidate->at, worker.at)) * 4 +
             static_cast<int64_t>(candidate->state.shifts.size()) * 12;
    });
    if (busy && plenty(resource_of(deposit)) + 200 > plenty(worker.state.errand.which % resources.size())) continue;
    ++hands[resource_of(deposit)];
    script_.issue(Gather{{{worker.id}}, deposit->id});
  }
}

std::optional<uint8_t> Computer::next_building() const {
  const auto count = [&](size_t type) { return std::ranges::count(ledger_->holdings, type, &Holding::type); };
  const int32_t limit = settings_.scenario == Scenario::match ? settings_.realm.most_supply : most_supply_in_the_world;
  const int32_t room = ledger_->most_supply(settings_);
  const bool cramped = room - ledger_->supply < spare_supply + ledger_->supply / 10 && room < limit;
  for (const ptrdiff_t round : {0, 1, 2}) {
    for (size_t type = 0; type < settings_.buildings.size(); ++type) {
      const BuildingBalance& building = settings_.buildings[type];
      if (building.ticks == 0 || building.depot ||
          (!building.needs.empty() && !ledger_->has_finished(settings_, building.needs)))
        continue;
      const bool trains = std::ranges::count(settings_.types, building.name, &UnitType::trained_at) != 0;
      const bool wanted = round == 0   ? cramped && building.supply > 0
                          : round == 1 ? !building.is_wall() && building.supply == 0 && count(type) == 0 &&
                                             workers_.size() + army_.size() >= 4 + 3 * ledger_->holdings.size() / 2
                                       : trains && count(type) < 2 && goods_.wood > 4 * building.cost.wood;
      if (wanted) return static_cast<uint8_t>(type);
    }
  }
  return std::nullopt;
}

void Computer::build() {
  constexpr int32_t attempts = 12;
  if (workers_.empty()) return;
  if (std::ranges::any_of(workers_, [](const auto* worker) { return worker->state.order == Order::build; })) return;
  const Command builder = {{workers_[random_.below(static_cast<uint32_t>(workers_.size()))]->id}};
  for (const Holding& holding : ledger_->holdings) {
    if (!holding.finished) return script_.issue(Repair{builder, holding.id});
  }
  const std::optional<uint8_t> type = next_building();
  if (!type) return;
  const BuildingBalance& building = settings_.buildings[*type];
  const bool affordable = !goods_.first_short_of(building.cost);
  goods_.add(building.cost, -100);
  for (int32_t attempt = 0; affordable && attempt < attempts; ++attempt) {
    const int32_t span = tiles(8 + static_cast<int32_t>(floor_sqrt(ledger_->holdings.size())) * 3);
    const int32_t x = random_.between(-span, span);
    const Plot plot = Plot::near(ledger_->home + Point{x, random_.between(-span / 2, span)}, building.width);
    // It leaves lanes between its buildings, and the gatherers' ways clear.
    const bool in_the_way = std::ranges::any_of(deposits_, [&](const Head* deposit) {
      return plot.grown(1).overlaps({(deposit->at + ledger_->home) / 2, 4}) &&
             within(deposit->at, ledger_->home, tiles(12));
    });
    if (!in_the_way && objection_to_plot(survey_, script_.player(), plot.grown(1)).empty())
      return script_.issue(Build{builder, building.name, plot.centre});
  }
}

void Computer::fill_queues() {
  if (settings_.scenario != Scenario::match && ledger_->supply >= most_supply_in_the_world) return;
  for (const Holding& holding : ledger_->holdings) {
    if (!holding.jobs.empty()) continue;
    std::vector<Job> choices;
    const auto consider = [&](Job job) {
      if (terms_of(settings_, job).building != settings_.buildings[holding.type].name) return;
      const Petition petition = {.building = holding.id, .job = job};
      if (!goods_.first_short_of(terms_of(settings_, job).cost) &&
          ledger_->objection_to(settings_, script_.tick(), petition).empty())
        choices.push_back(job);
    };
    for (size_t type = 0; type < settings_.types.size(); ++type) {
      if (settings_.types[type].role != Role::worker || workers_.size() < workers_wanted)
        consider({false, static_cast<uint8_t>(type)});
    }
    for (size_t type = 0; type < settings_.upgrades.size() && army_.size() >= smallest_wave / 2; ++type)
      consider({true, static_cast<uint8_t>(type)});
    if (choices.empty()) continue;
    const JobTerms terms = terms_of(settings_, choices[random_.below(static_cast<uint32_t>(choices.size()))]);
    goods_.add(terms.cost, -100);
    script_.issue(Train{holding.id, terms.name});
  }
}

// Where a wave goes next. The homes and the holy sites are in the settings, which every player knows.
std::optional<Point> Computer::objective() {
  std::vector<Point> sites = settings_.holy_sites;
  std::erase_if(sites, [&](Point site) { return std::ranges::count(ledger_->sites, site, &HeldSite::at) != 0; });
  const bool pious =
      settings_.victory == Victory::holy_sites || settings_.scenario != Scenario::match || ledger_->sites.empty();
  if (pious && !sites.empty())
    return *std::ranges::min_element(sites, {}, [&](Point site) { return distance_squared(site, ledger_->home); });
  for (Player other = 1; other <= settings_.teams.size(); ++other) {
    const auto* theirs = survey_.service<Ledger>(other);
    if (team_of(settings_, other) == team_of(settings_, script_.player()) || theirs == nullptr || theirs->defeated)
      continue;
    // A home that it can see is empty, so it searches round about.
    const Point home = settings_.homes[other - 1];
    const int32_t span = survey_.sees(script_.player(), home) || random_.chance(1, 2) ? home_ground : 0;
    const int32_t x = random_.between(-span, span);
    const Point spot = home + Point{x, random_.between(-span, span)};
    return survey_.world().terrain().contains(spot) ? spot : home;
  }
  return std::nullopt;
}

void Computer::command_army() {
  if (army_.empty()) return;
  Units idle;
  std::ranges::copy_if(army_, std::back_inserter(idle),
                       [](const auto* unit) { return unit->state.order == Order::none; });
  const auto fighter = std::ranges::find_if(army_, [](const auto* unit) { return unit->state.engaged; });
  const Head* foe = fighter == army_.end() ? nullptr : survey_.find((*fighter)->state.foe).head;
  if (foe != nullptr) use_magic(foe->at);
  if (idle.empty()) return;

  const auto intruder =
      std::ranges::find_if(enemies_, [&](const Head* enemy) { return within(enemy->at, ledger_->home, home_ground); });
  if (intruder != enemies_.end()) return script_.issue(AttackMove{command_for(idle), (*intruder)->at});
  if (army_.size() < smallest_wave) return;
  // Those at home wait until they make a wave, and those in the field press on.
  const auto at_home = [&](const auto* unit) { return within(unit->at, ledger_->home, home_ground); };
  if (static_cast<size_t>(std::ranges::count_if(idle, at_home)) < smallest_wave) std::erase_if(idle, at_home);
  if (idle.empty()) return;
  const bool hunting = settings_.scenario == Scenario::match && !enemies_.empty();
  const std::optional<Point> goal = hunting ? enemies_.front()->at : objective();
  if (!goal) return;
  std::erase_if(idle, [&](const auto* unit) { return within(unit->at, *goal, holy_ground / 2); });
  if (!idle.empty()) script_.issue(AttackMove{command_for(idle), *goal});
}

void Computer::use_magic(Point at) {
  for (size_t number = 0; number < settings_.spells.size(); ++number) {
    const SpellBalance& spell = settings_.spells[number];
    if (spell.amount == 0 || spell.effect == Effect::heal) continue;
    if (ledger_->has_power(number) && ledger_->power_ready_at(number) <= script_.tick())
      script_.issue(Invoke{spell.name, at});
    for (const auto* unit : army_) {
      const Heroics& hero = unit->state.heroics;
      if (unit->state.engaged && hero.mana >= spell.mana && hero.cooldown == 0 && within(unit->at, at, reach) &&
          settings_.level_at(hero.experience) >= spell.level &&
          std::ranges::count(settings_.types[unit->state.type].abilities, spell.name) != 0) {
        script_.issue(Cast{{{unit->id}}, spell.name, at});
      }
    }
  }
}

}  // namespace

void play_realm(Script& script) { Computer(script).play(); }

}  // namespace frontier
