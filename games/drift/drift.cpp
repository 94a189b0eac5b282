#include "drift/drift.h"

#include "drift/rules/briefing.h"
#include "drift/rules/commands.h"
#include "drift/rules/company.h"
#include "drift/rules/crate.h"
#include "drift/rules/exchange.h"
#include "drift/rules/things.h"
#include "drift/scenarios/scenarios.h"

namespace drift {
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

// A granted ship appears docked at the starting station.
Value make(const Value& current, std::string_view kind, Point /*at*/) {
  const Settings& settings = *current.as<Settings>();
  const auto hull = number_named(settings.hulls, kind);
  return hull ? Value::of(Ship::docked_at(settings, *hull, settings.home, 0)) : Value();
}

void attend(Referee& referee) {
  if (const auto* company = referee.survey().service<Company>(referee.player())) {
    for (const Id ship : company->ships) referee.post(ship, Present{});
  }
}

void welcome(Referee& referee, std::string_view /*ticket*/) {
  attend(referee);
  const auto* company = referee.survey().service<Company>(referee.player());
  if (company == nullptr || !company->founded) referee.post(service_id<Company>(referee.player()), Incorporate{});
}

std::span<const Celestial> celestials_in(const void* settings) {
  return static_cast<const Settings*>(settings)->celestials;
}

std::vector<std::string_view> shapes_in(const void* settings) {
  std::vector<std::string_view> shapes = {"rock", "bolt", "station", "crate"};
  for (const Hull& hull : static_cast<const Settings*>(settings)->hulls) shapes.emplace_back(hull.name);
  return shapes;
}

Id avatar_of(const Survey& survey, Player player) {
  const auto* company = survey.service<Company>(player);
  return company == nullptr ? Id::none : company->flying;
}

}  // namespace

const Game& game() {
  static const Game drift = [] {
    Game game;
    game.name = "drift";
    game.source_hash =
#include "source_hash.inc"
        ;
    game.ticks_per_second = ticks_per_second;
    game.far_delay = far_delay;
    game.space = {celestials_in, shapes_in, avatar_of};
    game.set_settings<Settings>();
    game.balance = &type_of<Balance>();
    game.default_balance =
#include "balance.toml.inc"
        ;
    game.scenarios = {scenario_names.begin(), scenario_names.end()};
    game.workloads = {"swarm"};
    game.create = create_scenario;
    game.script = play_scenario;
    game.rebalance = rebalance;
    game.check_balance = check_balance;
    game.make = make;
    game.welcome = welcome;
    game.attend = attend;
    game.briefing = brief;

    game.add_kind<Ship, Settings>();
    game.add_kind<Rock, Settings>();
    game.add_kind<Bolt, Settings>();
    game.add_kind<Station, Settings>();
    game.add_kind<Crate, Settings>();
    game.add_places();
    game.add_service<Company>();
    game.add_service<Exchange>();
    game.add_messages<Steer, Orders, Aim, Hit, Hail, Sighted, Delivered, Offload, Dig, Sell, Buy, Stocktake>();
    game.add_messages<Weighed, Unpack, Berthed, Jettison, Present>();
    game.add_messages<Incorporate, Paid, Stored, Wrecked, Replace, Build, Enlist, CollectDues, Board, SellStores>();
    game.add_messages<Accounts, Fleet, Market, Hold, Bounty, Lost, Denied>();
    game.add_commands<Steer, Target, Order, Dock, Board, Trade, SellStores, BuyShip, Jettison, Unload>();
    return game;
  }();
  return drift;
}

}  // namespace drift
