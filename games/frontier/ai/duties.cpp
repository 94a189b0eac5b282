#include "frontier/ai/duties.h"

#include "frontier/ai/ai_context.h"
#include "frontier/ai/chores.h"
#include "frontier/ai/settlement.h"
#include "frontier/rules/commands/realm_commands.h"

namespace frontier {
namespace {

constexpr Tick ticks_between_chores = 100;
constexpr int32_t home_patch_tiles = 128;

struct Homeland {
  Point home;
  Point toward;  // Where enemies are likeliest to come from.
  GroundPatch ground;

  static void describe(Describe<Homeland>& land) {
    land.name("homeland");
    land.field("home", &Homeland::home);
    land.field("toward", &Homeland::toward);
    land.field("ground", &Homeland::ground);
  }
};

// Every duty falls on a multiple of this, counted from the player's own offset, or halfway between for the army.
constexpr Tick shortest_beat = 10;

Tick beat_of(const Survey& survey, Player player) { return survey.world().tick() + Tick{player} * 7; }

// Null unless the tick is on the shortest beat, and the player has a realm.
const Ledger* ledger_on_beat(const Survey& survey, Player player, Tick offset) {
  const auto* ledger = beat_of(survey, player) % shortest_beat == offset ? survey.service<Ledger>(player) : nullptr;
  return ledger != nullptr && ledger->settled ? ledger : nullptr;
}

bool is_out_of_play(const Survey& survey, const Ledger& ledger) {
  return ledger.defeated && survey.settings<Settings>().scenario == Scenario::match;
}

bool is_turn_of(const Survey& survey, Player player, const Ledger& ledger, Tick offset) {
  const Tick period = personality_of(survey.settings<Settings>(), player, ledger.steward.policy).ticks_between_plans;
  return beat_of(survey, player) % period == offset && !is_out_of_play(survey, ledger);
}

bool needs_analysis(const Survey& survey, Player player, const Ledger& ledger, const Mind* mind) {
  return beat_of(survey, player) % (4 * shortest_beat) == 0 && !ledger.defeated &&
         (mind == nullptr || !mind->land.known || mind->land.home != ledger.home);
}

Homeland homeland_of(const Survey& survey, Point home) {
  const TileRect area = {tile_of(home.x) - home_patch_tiles / 2, tile_of(home.y) - home_patch_tiles / 2,
                         home_patch_tiles, home_patch_tiles};
  return {home, survey.settings<Settings>().centre,
          GroundPatch::of(survey.world().terrain(), area, GroundPatch::Buildings::original)};
}

Value brief_analysis(const Survey& survey, Player player) {
  const Ledger* ledger = ledger_on_beat(survey, player, 0);
  if (ledger == nullptr || !needs_analysis(survey, player, *ledger, survey.service<Mind>(player))) return {};
  return Value::of(homeland_of(survey, ledger->home));
}

std::vector<Value> study_land(const Survey& /*survey*/, const Value& brief) {
  const auto& land = *brief.as<Homeland>();
  const Siting siting(land.ground, land.home);
  return {Value::of(NoteLand{true, land.home, siting.guard_post(land.toward, 22), siting.plots(3, 5, most_plots),
                             siting.outlooks(22, most_outlooks)})};
}

constexpr Tick economy_offset = 0;
constexpr Tick army_offset = shortest_beat / 2;

template <Tick Offset>
Value brief_commander(const Survey& survey, Player player) {
  const Ledger* ledger = ledger_on_beat(survey, player, Offset);
  if (ledger == nullptr || !is_turn_of(survey, player, *ledger, Offset)) return {};
  const auto* mind = survey.service<Mind>(player);
  RealmBrief brief = {player, *ledger, mind != nullptr ? *mind : Mind{}};
  (Offset == army_offset ? brief.mind.land.plots : brief.mind.land.outlooks).clear();
  return Value::of(std::move(brief));
}

bool is_hopeless(const AiContext& context) {
  constexpr Tick ticks_to_muster = 50;
  const auto is_working = [](const Holding& held) { return !held.jobs.empty(); };
  return context.settings.scenario == Scenario::match && context.now > context.ledger.settled_at + ticks_to_muster &&
         context.ledger.supply == 0 && context.visible.fighters.empty() && context.commands.empty() &&
         std::ranges::none_of(context.ledger.holdings, is_working);
}

std::vector<Value> plan_economy(const Survey& survey, const Value& brief) {
  AiContext context(survey, *brief.as<RealmBrief>());
  Goods goods = context.ledger.goods;
  // Under attack, fighters come before everything.
  const bool pressed = context.personality.wary && context.visible.foes_near(context.ledger.home, tiles(20)) > 0;
  if (pressed) train_fighters(context, goods);
  train_workers(context, goods);
  if (!pressed) research_gathering(context, goods);
  const Units builders = construct_buildings(context, goods);
  if (!pressed) train_fighters(context, goods);
  assign_workers(context, builders);
  if (is_hopeless(context)) context.issue(Resign{});
  return std::move(context.commands);
}

void weigh_menace(const AiContext& context, ScoutingState& scouting) {
  std::array<int64_t, role_names.size()> by_role{};
  int64_t total = 0;
  for (const Foe& foe : context.visible.foes) {
    total += foe.strength;
    if (foe.role != Role::building) by_role[static_cast<size_t>(foe.role)] += foe.strength;
  }
  if (total * 4 <= int64_t{scouting.menace.as_of(context.now)} * 5) return;
  scouting.menace = {static_cast<int32_t>(std::min<int64_t>(total, most_goods)), context.now};
  scouting.menace_role = static_cast<Role>(std::ranges::max_element(by_role) - by_role.begin());
}

std::vector<Value> command_army(const Survey& survey, const Value& brief) {
  AiContext context(survey, *brief.as<RealmBrief>());
  const Mind& mind = context.brief.mind;
  Remember news = {mind.scouting, context.visible.changed_memories(mind)};
  weigh_menace(context, news.scouting);
  command_armies(context, scout(context, news.scouting));
  if (!news.memories.empty() || news.scouting != mind.scouting) context.issue(std::move(news));
  return std::move(context.commands);
}

Value brief_chores(const Survey& survey, Player player) {
  const Ledger* ledger =
      beat_of(survey, player) % ticks_between_chores == 0 ? ledger_on_beat(survey, player, 0) : nullptr;
  return ledger != nullptr ? chores_due(survey, player, *ledger) : Value();
}

}  // namespace

std::span<const Duty> duties() {
  static const std::array<Duty, 5> all = {{
      {"analysis", &type_of<Homeland>(), Duty::Reads::nothing, brief_analysis, study_land},
      {"economy", &type_of<RealmBrief>(), Duty::Reads::regions, brief_commander<economy_offset>, plan_economy},
      {"army", &type_of<RealmBrief>(), Duty::Reads::regions, brief_commander<army_offset>, command_army},
      {"settlement", &type_of<SiteBrief>(), Duty::Reads::nothing, brief_settlement, design_settlement},
      {"chores", &type_of<Chores>(), Duty::Reads::holds, brief_chores, do_chores},
  }};
  return all;
}

void play_realm(Script& script) {
  const Survey& survey = script.survey();
  const Player player = script.player();
  for (Value& command : perform_duties(survey, player, duties())) script.issue(std::move(command));
  if (beat_of(survey, player) % (2 * shortest_beat) != 0 || player == world_builder ||
      survey.service<Ledger>(player) != nullptr)
    return;
  const RealmBrief blank = {player};
  AiContext context(survey, blank);
  assign_workers(context, {});
  for (Value& command : context.commands) script.issue(std::move(command));
}

std::vector<Player> stewarded(const Survey& survey) {
  const auto& settings = survey.settings<Settings>();
  if (settings.scenario != Scenario::frontier) return {};
  std::vector<Player> players;
  if (!settings.homes.empty()) players.push_back(world_builder);
  for (const auto& [player, record] : survey.world().records()) {
    const auto& realm = *static_cast<const Realm*>(record);
    if (realm.stewarded && !realm.abandoned) players.push_back(player);
  }
  return players;
}

bool is_on_a_beat(const Survey& survey, Player player) { return beat_of(survey, player) % army_offset == 0; }

std::vector<Value> play_from(const Survey& survey, const RealmBrief& brief) {
  if (needs_analysis(survey, brief.player, brief.ledger, &brief.mind))
    return study_land(survey, Value::of(homeland_of(survey, brief.ledger.home)));
  if (is_turn_of(survey, brief.player, brief.ledger, economy_offset)) return plan_economy(survey, Value::of(brief));
  if (is_turn_of(survey, brief.player, brief.ledger, army_offset)) return command_army(survey, Value::of(brief));
  return {};
}

}  // namespace frontier
