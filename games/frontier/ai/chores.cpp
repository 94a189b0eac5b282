#include "frontier/ai/chores.h"

#include "frontier/ai/ai_context.h"
#include "frontier/rules/commands/item_commands.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

// It can never gather again, yet it is not defeated.
bool is_stranded(const Survey& survey, Player player, const Ledger& ledger) {
  const auto& settings = survey.settings<Settings>();
  const auto* worker = std::ranges::find(settings.types, Role::worker, &UnitType::role);
  if (worker == settings.types.end()) return false;
  const Job job = {false, static_cast<uint8_t>(worker - settings.types.begin())};
  const auto can_train = [&](const Holding& held) {
    return !held.jobs.empty() ||
           ledger.validate_petition(settings, survey.world().tick(), {.building = held.id, .job = job}).empty();
  };
  if (std::ranges::any_of(ledger.holdings, can_train)) return false;
  bool has_workers = false;
  survey.each_owned<Unit>(player, [&](const Entity<Unit>& unit) {
    has_workers = has_workers || settings.types[unit.state.type].role == Role::worker;
  });
  const auto is_depot = [&](const Holding& held) { return settings.buildings[held.type].depot; };
  const auto is_affordable_hall = [&](const BuildingBalance& type) {
    return type.name == worker->trained_at && !ledger.goods.first_short_of(type.cost);
  };
  return !has_workers || (std::ranges::none_of(ledger.holdings, is_depot) &&
                          std::ranges::none_of(settings.buildings, is_affordable_hall));
}

}  // namespace

void Chores::describe(Describe<Chores>& chores) {
  chores.name("chores");
  chores.field("player", &Chores::player).range(0, last_player);
  chores.field("beginning_again", &Chores::beginning_again);
  chores.field("pulling_down", &Chores::pulling_down);
}

Value chores_due(const Survey& survey, Player player, const Ledger& ledger) {
  const auto& settings = survey.settings<Settings>();
  if (ledger.validate_beginning_again(settings, survey.world().tick()).empty()) return Value::of(Chores{player, true});
  // A neutral realm clears its ruins, so that it may begin again. A steward leaves that choice to its player.
  if (settings.scenario == Scenario::frontier && player <= settings.homes.size() && !ledger.holdings.empty() &&
      is_stranded(survey, player, ledger))
    return Value::of(Chores{player, false, ledger.holdings.back().id});
  return std::ranges::any_of(ledger.heroes, &HeroRoll::alive) ? Value::of(Chores{player}) : Value();
}

// Heroes put on what they carry, and pick up what lies near them when there is no fighting.
std::vector<Value> do_chores(const Survey& survey, const Value& brief) {
  const auto& chores = *brief.as<Chores>();
  if (chores.beginning_again) return {Value::of(BeginAgain{})};
  if (chores.pulling_down != Id::none) return {Value::of(Demolish{chores.pulling_down})};
  const VisibleWorld visible(survey, chores.player);
  std::vector<Value> commands;
  for (const auto* hero : visible.fighters) {
    const uint32_t room = hero->state.stowage(survey.settings<Settings>()).room;
    if (room == 0) continue;
    const std::vector<Found> carried = survey.contents(hero->id);
    const auto unworn = std::ranges::find_if(carried, [&](Found found) {
      const auto* item = found.as<Item>();
      return item != nullptr && can_be_worn(item->state.type) && !hero->state.wears(item->state.type);
    });
    if (unworn != carried.end()) commands.push_back(Value::of(Equip{unworn->head->id}));
    const auto* loot = nearest_of(visible.items, hero->at, [&](const Head* item) {
      return within(item->at, hero->at, 2 * sight) &&
             survey.bulk_of(carried) + survey.stowage(survey.find(item->id)).bulk <= room;
    });
    if (loot != nullptr && visible.foes_near(hero->at, sight) == 0)
      commands.push_back(Value::of(Take{{{hero->id}}, (*loot)->id}));
  }
  return commands;
}

}  // namespace frontier
