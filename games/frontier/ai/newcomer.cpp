#include "frontier/ai/newcomer.h"

#include "frontier/rules/briefing.h"
#include "frontier/rules/commands/realm_commands.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"

namespace frontier {
namespace {

constexpr size_t workers_wanted = 12;
constexpr int32_t spare_supply_wanted = 3;
constexpr int32_t home_radius = tiles(16);
constexpr int32_t march_radius = tiles(40);
constexpr int32_t plots_tried = 8;
constexpr Tick turns_between_marches = 3;

class Newcomer {
 public:
  Newcomer(Script& script, const Treasury& treasury, const Works& works, Point home)
      : script_(script),
        survey_(script.survey()),
        settings_(survey_.settings<Settings>()),
        treasury_(treasury),
        works_(works),
        home_(home),
        random_(script.random(0)) {
    survey_.each_owned<Unit>(script.player(), [&](const Entity<Unit>& unit) {
      if (settings_.types[unit.state.type].role != Role::worker) return army_.push_back(unit.id);
      workers_.push_back(&unit);
    });
    survey_.each_owned<Building>(script.player(),
                                 [&](const Entity<Building>& building) { buildings_.push_back(&building); });
  }

  void play() {
    gather();
    if (!build()) train();
    if (!army_.empty() && script_.tick() / ticks_between_newcomers_turns % turns_between_marches == 0) march();
  }

 private:
  bool can_afford(const Goods& cost) const { return !treasury_.goods.first_short_of(cost); }
  Point near_home(int32_t radius) {
    return home_ + Point{random_.between(-radius, radius), random_.between(-radius, radius)};
  }

  void gather() {
    std::vector<const Entity<Unit>*> idle = workers_;
    std::erase_if(idle, [](const Entity<Unit>* worker) { return worker->state.order != Order::none; });
    if (idle.empty()) return;
    std::vector<Found> deposits = survey_.in_circle(home_, home_radius);
    std::erase_if(deposits, [&](Found found) {
      const auto* deposit = found.as<Deposit>();
      return deposit == nullptr || deposit->state.amount == 0 || !survey_.sees(script_.player(), found);
    });
    // In pairs, so that they spread over the resources.
    for (size_t nth = 0; nth < idle.size() && !deposits.empty(); nth += 2) {
      Gather order = {{}, deposits[random_.below(static_cast<uint32_t>(deposits.size()))].head->id};
      for (size_t one = nth; one < std::min(nth + 2, idle.size()); ++one) order.units.push_back(idle[one]->id);
      script_.issue(std::move(order));
    }
  }

  bool trains_soldiers(const BuildingBalance& type) const {
    return std::ranges::any_of(settings_.types, [&](const UnitType& unit) {
      return unit.role == Role::infantry && unit.trained_at == type.name;
    });
  }

  const BuildingBalance* building_wanted() const {
    const bool is_crowded = treasury_.supply + spare_supply_wanted > treasury_.most_supply &&
                            treasury_.most_supply < settings_.realm.most_supply;
    const bool has_barracks = std::ranges::any_of(buildings_, [&](const Entity<Building>* building) {
      return trains_soldiers(settings_.buildings[building->state.type]);
    });
    for (const BuildingBalance& type : settings_.buildings) {
      const bool is_wanted = is_crowded ? type.supply != 0 && !type.depot : !has_barracks && trains_soldiers(type);
      if (is_wanted && type.ticks != 0 && can_afford(type.cost)) return &type;
    }
    return nullptr;
  }

  bool build() {
    const auto is_building = [](const Entity<Unit>* worker) { return worker->state.order == Order::build; };
    if (workers_.empty() || std::ranges::any_of(workers_, is_building)) return false;
    Command builders;
    for (size_t nth = 0; nth < std::min<size_t>(workers_.size(), 2); ++nth) builders.units.push_back(workers_[nth]->id);
    for (const Entity<Building>* building : buildings_) {
      if (building->state.finished) continue;
      script_.issue(Repair{std::move(builders), building->id});
      return true;
    }
    const BuildingBalance* type = building_wanted();
    for (int32_t tries = 0; type != nullptr && tries < plots_tried; ++tries) {
      const Plot plot = Plot::near(near_home(home_radius * 2 / 3), type->width);
      // With a margin, so that it walls nobody in.
      if (!is_open(survey_.world().terrain(), plot.grown(1)) || !validate_plot(survey_, script_.player(), plot).empty())
        continue;
      script_.issue(Build{std::move(builders), type->name, plot.centre});
      return true;
    }
    return false;
  }

  void train() {
    const auto first = random_.below(static_cast<uint32_t>(settings_.types.size()));
    for (size_t nth = 0; nth < settings_.types.size(); ++nth) {
      const UnitType& type = settings_.types[(first + nth) % settings_.types.size()];
      if (type.role == Role::hero || (type.role == Role::worker && workers_.size() >= workers_wanted) ||
          !can_afford(type.cost) || treasury_.supply + type.supply > treasury_.most_supply) {
        continue;
      }
      for (const Entity<Building>* building : buildings_) {
        const auto work = std::ranges::find(works_.buildings, building->id, &Works::Entry::building);
        if (building->state.finished && settings_.buildings[building->state.type].name == type.trained_at &&
            (work == works_.buildings.end() || work->queue.size() < 2)) {
          return script_.issue(Train{building->id, type.name});
        }
      }
    }
  }

  void march() {
    const Point to = near_home(march_radius);
    if (survey_.world().terrain().contains(to)) script_.issue(Move{{std::move(army_)}, to});
  }

  Script& script_;
  const Survey& survey_;
  const Settings& settings_;
  const Treasury& treasury_;
  const Works& works_;
  Point home_;
  Random random_;
  std::vector<const Entity<Unit>*> workers_;
  std::vector<Id> army_;
  std::vector<const Entity<Building>*> buildings_;
};

}  // namespace

bool play_newcomer(Script& script) {
  const auto* treasury = script.notice<Treasury>();
  const auto* works = script.notice<Works>();
  const auto* affairs = script.notice<Affairs>();
  if (treasury == nullptr || works == nullptr || affairs == nullptr) return false;
  if (is_newcomers_turn(script.tick(), script.player())) Newcomer(script, *treasury, *works, affairs->home).play();
  return true;
}

}  // namespace frontier
