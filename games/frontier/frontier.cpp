#include "frontier/frontier.h"

#include "frontier/ai/duties.h"
#include "frontier/ai/founder.h"
#include "frontier/ai/jobs.h"
#include "frontier/ai/overview.h"
#include "frontier/rules/commands/item_commands.h"
#include "frontier/rules/commands/realm_commands.h"
#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/holy_site.h"
#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/items/cave.h"
#include "frontier/rules/planning/planner.h"
#include "frontier/rules/units/combat.h"
#include "frontier/rules/units/spell.h"
#include "frontier/rules/victory.h"
#include "frontier/scenarios/scenarios.h"

namespace frontier {
namespace {

std::optional<Error> check_balance(const Value& balance) {
  const Result<Settings> settings = settings_from(*balance.as<Balance>());
  return settings ? std::nullopt : std::optional(Error{settings.error()});
}

Result<Value> rebalance(const Value& current, const Value& balance) {
  Result<Settings> settings = rebalanced(*current.as<Settings>(), *balance.as<Balance>());
  if (!settings) return Error{settings.error()};
  return Value::of(std::move(*settings));
}

Value make(const Value& current, std::string_view kind, Point at) {
  const Settings& settings = *current.as<Settings>();
  if (const auto type = number_named(settings.types, kind)) return Value::of(Unit::fresh(settings, *type, 0, at));
  if (const auto type = number_named(settings.buildings, kind))
    return Value::of(Building::fresh(settings, *type, true));
  if (const auto type = number_named(settings.deposits, kind)) return Value::of(Deposit::fresh(settings, *type));
  if (const auto type = item_named(kind)) return Value::of(Item{.type = *type});
  return kind == "cave" ? Value::of(Cave{}) : Value();
}

std::span<const Player> allies_in(const void* record) {
  const Players& allies = static_cast<const Realm*>(record)->allies;
  return {allies.data(), allies.size()};
}

}  // namespace

const Game& game() {
  static const Game frontier = [] {
    Game game;
    game.name = "frontier";
    game.source_hash =
#include "source_hash.inc"
        ;
    game.ticks_per_second = ticks_per_second;
    game.reach = reach;
    game.longest_step = longest_step;
    game.sight = sight;
    game.far_delay = far_delay;
    game.set_settings<Settings>();
    game.balance = &type_of<Balance>();
    game.default_balance =
#include "balance.toml.inc"
        ;
    game.scenarios = {scenario_names.begin(), scenario_names.end()};
    game.workloads = {"battle", "march", "settled", "match"};
    game.create = create_scenario;
    game.script = play_scenario;
    game.stewarded = stewarded;
    game.jobs = &jobs();
    game.rebalance = rebalance;
    game.check_balance = check_balance;
    game.make = make;
    game.welcome = welcome;
    game.attend = attend;
    game.briefing = brief;
    game.allies = allies_in;
    game.match_scenario = "match";
    game.most_match_seats = most_match_players;
    game.victories = {victory_names.begin(), victory_names.end()};
    game.difficulties = {difficulty_names.begin(), difficulty_names.end()};
    game.standing = standing_of;

    game.add_kind<Unit, Settings>();
    game.add_kind<Building, Settings>();
    game.add_kind<Deposit, Settings>();
    game.add_kind<HolySite, Settings>();
    game.add_kind<Spell, Settings>();
    game.add_kind<Item, Settings>();
    game.add_kind<Cave, Settings>();
    game.add_service<Planner>();
    game.add_service<Ledger>();
    game.set_record<Realm>();
    game.add_places();
    game.add_service<Mind>();
    game.add_service<Founder>();
    game.add_messages<Strike, Leg, Hail, Expect, Directive, Report, Here, Resume, Fell>();
    game.add_messages<Claim, Load, Toil, PullDown, Slain, Rot, Mend, Veil>();
    game.add_messages<Settle, Attend, Commission, Petition, Stands, Razed, SeekDepot, DepotFound, Envoy, Due>();
    game.add_messages<Treasury, Works, Affairs, Unreachable, Denied, Finished, SiteChanged, Chronicle>();
    game.add_messages<Perished, Wear, Worn, Terms, Offered, Knock, Belongings>();
    game.add_messages<Stewardship, LandNoted, Remembered, Overview, Designed, Reshaped>();
    game.add_commands<Move, AttackMove, Patrol, Attack, Follow, Escort, Stop, Gather, Build, Repair, Cast>();
    game.add_commands<Train, Cancel, Rally, Demolish, Invoke, Ally, Invite, DropShield, BeginAgain, Resign, Raid>();
    game.add_commands<Take, Enter, Leave, Drop, Stow, Equip, Offer, Accept>();
    game.add_commands<Appoint, Review, NoteLand, Remember, FoundSettlement>();
    return game;
  }();
  return frontier;
}

}  // namespace frontier
