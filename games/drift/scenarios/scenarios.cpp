#include "drift/scenarios/scenarios.h"

#include "drift/rules/briefing.h"
#include "drift/rules/commands.h"
#include "drift/rules/company.h"
#include "drift/rules/ship.h"
#include "drift/rules/things.h"

namespace drift {
namespace {

constexpr int64_t usual_swarm = 50'000;
constexpr int64_t largest_swarm = 2'000'000;
constexpr int64_t ships_in_a_fleet = 20;
constexpr int64_t fleets_a_player = 5;
// About 2,000 bodies are then in sight of a ship.
constexpr int64_t cubic_km_a_body = 140;
constexpr uint32_t ticks_between_orders = seconds(4);

RigidBody placed(RigidBody body, const Sky& sky, const Spot& spot) {
  body.frame = spot.frame;
  body.at = spot.in(sky);
  body.velocity += sky.frame(spot.frame).velocity;
  return body;
}

Rock tumbling_rock(const Settings& settings, uint8_t good, int64_t radius, Random& random) {
  Rock rock = {.body = {.radius = static_cast<int32_t>(radius)}, .good = good, .ore = settings.rules.rock_ore};
  rock.body.facing = facing_along(any_direction(random));
  const int64_t rate = degrees_a_second(random.between(1, 12));
  rock.body.spin = scaled(any_direction(random), rate);
  return rock;
}

void begin(Genesis& genesis, const Settings& settings, Seats seats) {
  genesis.begin(Terrain({.width = 1, .height = 1}), settings, seats);
  const Sky sky(settings.celestials, ticks_per_second, 0);
  for (size_t site = 0; site < settings.sites.size(); ++site) {
    if (!settings.sites[site].station) continue;
    Station station = {.body = {.spin = {0, 0, degrees_a_second(2)}, .radius = station_radius},
                       .site = static_cast<uint8_t>(site)};
    station.body = placed(station.body, sky, {settings.sites[site].celestial});
    genesis.spawn(station, 0);
  }
}

void create_system(const Balance& balance, const Settings& settings, Genesis& genesis, Random random) {
  begin(genesis, settings, {.scripted = static_cast<Player>(settings.factions.size())});
  const Sky sky(settings.celestials, ticks_per_second, 0);
  for (const Site& site : settings.sites) {
    for (int32_t nth = 0; nth < site.rocks; ++nth) {
      Rock rock = tumbling_rock(settings, site.ore, metres(random.between(25, in_metres(largest_rock))), random);
      Long3 out = any_direction(random);
      out.z /= 4;
      const int64_t away = metres(random.between(settings.rules.belt_metres, 2 * settings.rules.belt_metres));
      rock.body = placed(rock.body, sky, {site.celestial, with_length(out, away)});
      genesis.spawn(rock, 0);
    }
  }
  for (Player faction = 1; faction <= balance.factions.size(); ++faction) {
    Incorporate charter;
    for (const Balance::Wing& wing : balance.factions[faction - 1].wings) {
      const uint8_t site = number_named(settings.sites, wing.site).value_or(0);
      const uint8_t frame = settings.sites[site].celestial;
      for (int32_t nth = 0; nth < wing.count; ++nth) {
        Ship ship = Ship::fresh(settings, number_named(settings.hulls, wing.hull).value_or(0));
        ship.body = placed(ship.body, sky, {frame, scaled(any_direction(random), metres(1200))});
        ship.orders = {.duty = wing.duty, .site = site, .goal = {frame}};
        ship.waypoint = static_cast<uint8_t>(4 * faction);
        charter.ships.push_back(genesis.spawn(ship, faction));
      }
    }
    genesis.post(service_id<Company>(faction), charter);
  }
}

int32_t cube_root(int64_t value) {
  int32_t root = 1;
  while (int64_t{root} * root * root < value) ++root;
  return root;
}

// A cube of tumbling rocks in the asteroid belt, with battles all through it, each between two players' fleets.
void create_swarm(Settings settings, int64_t bodies, Genesis& genesis, Random random) {
  const int64_t ships = std::max<int64_t>(bodies / 5, 2);
  const int64_t fleets = 2 * ((ships + 2 * ships_in_a_fleet - 1) / (2 * ships_in_a_fleet));
  const auto players = static_cast<Player>(2 * ((fleets + 2 * fleets_a_player - 1) / (2 * fleets_a_player)));
  settings.free_for_all = true;
  settings.factions.clear();
  begin(genesis, settings, {players, players});

  const Sky sky(settings.celestials, ticks_per_second, 0);
  const auto belt = std::ranges::max_element(settings.sites, {}, &Site::rocks);
  const int32_t half_side = cube_root(bodies * cubic_km_a_body) * 500;
  const uint8_t fighter = number_named(settings.hulls, "fighter").value_or(settings.first_ships.front());
  std::vector<Incorporate> charters(players);
  Spot field;
  for (int64_t fleet = 0; fleet < fleets; ++fleet) {
    if (fleet % 2 == 0) field = {belt->celestial, scatter(random, half_side) << metre_shift};
    const auto owner = static_cast<Player>(fleet % players + 1);
    const Long3 rally = field.offset + scaled(any_direction(random), kilometres(1));
    for (int64_t nth = ships * fleet / fleets; nth < ships * (fleet + 1) / fleets; ++nth) {
      Ship ship = Ship::fresh(settings, fighter);
      ship.body.facing = facing_along(any_direction(random));
      ship.body.velocity = scaled(forward(ship.body.facing), metres_a_second(100));
      ship.body = placed(ship.body, sky, {field.frame, rally + (scatter(random, 500) << metre_shift)});
      ship.orders = {.duty = Duty::defend, .site = settings.site_in(field.frame), .goal = field};
      charters[owner - 1].ships.push_back(genesis.spawn(ship, owner));
    }
  }
  for (Player player = 1; player <= players; ++player) genesis.post(service_id<Company>(player), charters[player - 1]);

  for (int64_t nth = ships + std::ranges::count(settings.sites, true, &Site::station); nth < bodies; ++nth) {
    const int32_t radius = random.between(6, 14);
    Rock rock = tumbling_rock(settings, belt->ore, metres(radius), random);
    rock.body.mass = static_cast<uint32_t>(8000 * radius * radius * radius);
    const int64_t speed = metres_a_second(random.between(5, 30));
    rock.body.velocity = scaled(any_direction(random), speed);
    rock.body = placed(rock.body, sky, {belt->celestial, scatter(random, half_side) << metre_shift});
    genesis.spawn(rock, 0);
  }
}

// A bot mines and sells, patrols in its first ship, and now and then docks to buy another miner.
void play_newcomer(Script& script, const Settings& settings, const Fleet& fleet, const Accounts& accounts) {
  Random random = script.random(0);
  for (const Stored& lot : accounts.stores) script.issue(SellStores{lot.site, lot.good});
  const auto belt = std::ranges::find_if(
      settings.sites, [&](const Site& site) { return site.rocks != 0 && site.depot == settings.home; });
  const uint8_t miner = settings.first_ships.back();
  const bool can_buy = accounts.credits >= settings.hulls[miner].price && fleet.ships.size() < most_ships;
  for (const Fleet::Entry& ship : fleet.ships) {
    if (ship.id != accounts.flying) {
      if (ship.duty != Duty::mine && settings.hulls[ship.hull].mining != 0 && belt != settings.sites.end())
        script.issue(Order{{ship.id}, Duty::mine, Id::none, static_cast<uint8_t>(belt - settings.sites.begin())});
    } else if (can_buy && ship.docked) {
      script.issue(BuyShip{miner});
    } else {
      const Duty duty = can_buy ? Duty::dock : random.chance(1, 2) ? Duty::patrol : Duty::defend;
      script.issue(Order{{ship.id}, duty, Id::none, settings.home});
    }
  }
}

}  // namespace

std::optional<Error> create_scenario(const WorldOptions& options, Genesis& genesis) {
  if (options.map) return Error{"--map: drift has no maps; its solar system is in its balance file"};
  const Balance& balance = *options.balance.as<Balance>();
  Result<Settings> settings = settings_from(balance);
  if (!settings) return Error{settings.error()};
  const Random random(options.seed);
  if (options.scenario == "system") {
    if (options.units) return Error{"--units: the system scenario takes its ships and rocks from the balance file"};
    create_system(balance, *settings, genesis, random);
    return std::nullopt;
  }
  const int64_t bodies = options.units.value_or(usual_swarm);
  if (bodies < 50 || bodies > largest_swarm)
    return Error{"--units: found " + std::to_string(bodies) + ", but a swarm has 50 to " +
                 std::to_string(largest_swarm)};
  create_swarm(std::move(*settings), bodies, genesis, random);
  return std::nullopt;
}

// Factions need no script: their ships' standing orders and their companies do everything.
void play_scenario(Script& script) {
  const auto& settings = script.survey().settings<Settings>();
  if (script.player() <= settings.factions.size() || (script.tick() + script.player()) % ticks_between_orders != 0)
    return;
  const auto* fleet = script.notice<Fleet>();
  const auto* accounts = script.notice<Accounts>();
  if (fleet != nullptr && accounts != nullptr && !settings.free_for_all)
    return play_newcomer(script, settings, *fleet, *accounts);
  std::vector<const Entity<Ship>*> ships;
  script.survey().each_owned<Ship>(script.player(), [&](const Entity<Ship>& ship) { ships.push_back(&ship); });
  if (ships.empty()) return;
  std::ranges::sort(ships, {}, &Head::id);
  Random random = script.random(0);
  const Entity<Ship>& ship = *ships[random.below(static_cast<uint32_t>(ships.size()))];
  const bool mines = !settings.free_for_all && settings.hulls[ship.state.hull].mining != 0 && random.chance(3, 4);
  script.issue(Order{.ships = {ship.id}, .duty = mines ? Duty::mine : Duty::defend});
}

}  // namespace drift
