// Each scenario's land, and where the workloads' armies start.
#include <algorithm>

#include "frontier/rules/homes.h"
#include "frontier/rules/units/unit.h"
#include "frontier/scenarios/layout.h"
#include "frontier/scenarios/scenarios.h"

namespace frontier {
namespace {

constexpr Player battle_players = 10;
constexpr int64_t most_battle_units = 200'000;
constexpr int64_t most_units = 20'000'000;
// The map's side in tiles, for each root of a marching unit.
constexpr int32_t march_sparseness = 6;
constexpr int32_t match_side = 256;
// Room for about 130,000 homes.
constexpr int32_t frontier_side = 16'384;

int32_t root_of(uint32_t count) { return static_cast<int32_t>(floor_sqrt(count)); }

Error no_room(const Layout& layout) {
  return {"--units: the map has no room for " + std::to_string(layout.units) + " units on connected open ground"};
}

void raise(Layout& layout, const std::vector<Point>& spots, Player player, uint8_t squad, bool asleep = false) {
  for (uint32_t nth = 0; nth < spots.size(); ++nth) {
    const Unit unit = Unit::fresh(layout.settings, layout.settings.type_in_army(nth), squad, spots[nth]);
    layout.genesis.spawn(unit, spots[nth], player, asleep);
  }
}

// Armies on a ring round the centre, each as near its place on it as the ground allows.
std::optional<Error> lay_out_ring(Layout& layout, Seats seats, int32_t radius) {
  Settings& settings = layout.settings;
  const auto centre = find_centre(layout, layout.units);
  if (!centre) return no_room(layout);
  settings.centre = *centre;
  settings.arena_radius = radius;
  const auto ground_tiles = static_cast<size_t>(square(tile_of(radius)) * 7 / 2);
  const std::vector<Point> ground =
      SpawnArea(layout.terrain, max_size_in_armies(layout.settings)).take_spots(*centre, ground_tiles);
  for (Player player = 1; player <= seats.scripted; ++player) {
    const Point wanted = *centre + ring_point(player - 1, seats.scripted, radius);
    settings.homes.push_back(
        *std::ranges::min_element(ground, {}, [&](Point spot) { return distance_squared(spot, wanted); }));
  }
  layout.genesis.begin(layout.terrain, settings, seats);
  SpawnArea camp(layout.terrain, max_size_in_armies(layout.settings));
  for (Player player = 1; player <= seats.scripted; ++player) {
    const size_t count = (layout.units + seats.scripted - player) / seats.scripted;
    const std::vector<Point> spots = camp.take_spots(settings.homes[player - 1], count);
    if (spots.size() < count) return no_room(layout);
    raise(layout, spots, player, 0);
  }
  return std::nullopt;
}

// Each army has its own part of the map, with its squads scattered over it.
std::optional<Error> lay_out_squads(Layout& layout) {
  constexpr int32_t attempts = 200;
  const Player players = (layout.units + march_army_size - 1) / march_army_size;
  const auto columns = static_cast<Player>(root_of(players - 1) + 1);
  const Player rows = (players + columns - 1) / columns;
  const Terrain& terrain = layout.terrain;
  const auto centre = find_centre(layout, std::min(layout.units, march_army_size));
  if (!centre) return no_room(layout);
  layout.settings.centre = *centre;
  layout.genesis.begin(terrain, layout.settings, {players, players});

  for (Player player = 1; player <= players; ++player) {
    SpawnArea camp(terrain, max_size_in_armies(layout.settings));
    Random random(layout.options.seed, player);
    const auto within_part = [&](Player part, Player parts, int32_t side) {
      return random.between(static_cast<int32_t>(int64_t{side} * part / parts),
                            static_cast<int32_t>(int64_t{side} * (part + 1) / parts));
    };
    uint32_t left = std::min(layout.units - (player - 1) * march_army_size, march_army_size);
    for (uint8_t squad = 0; left > 0; ++squad) {
      const uint32_t count = std::min(left, squad_size);
      std::vector<Point> spots;
      for (int32_t attempt = 0; spots.size() < count; ++attempt) {
        if (attempt == attempts) return no_room(layout);
        const bool anywhere = attempt >= attempts / 2;
        const int32_t x = anywhere ? within_part(0, 1, terrain.width())
                                   : within_part((player - 1) % columns, columns, terrain.width());
        const int32_t y = anywhere ? within_part(0, 1, terrain.height())
                                   : within_part((player - 1) / columns, rows, terrain.height());
        spots = camp.take_spots(tile_centre(x, y), count);
      }
      raise(layout, spots, player, squad,
            layout.settings.scenario == Scenario::settled && !is_active_when_settled(player));
      left -= count;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Point> find_centre(const Layout& layout, size_t room) {
  const Terrain& terrain = layout.terrain;
  const Point middle = tile_centre(terrain.width() / 2, terrain.height() / 2);
  const int32_t whole_map = std::min(std::max(terrain.width(), terrain.height()) / 2, 512);
  for (const int32_t search_tiles : {whole_map / 4, whole_map}) {
    for (const int32_t clear_tiles : {12, 7, 4, 2, 1, 0}) {
      const auto centre = find_clearing(terrain, middle, clear_tiles, search_tiles);
      if (centre && SpawnArea(terrain, max_size_in_armies(layout.settings)).take_spots(*centre, room).size() == room)
        return centre;
    }
  }
  return std::nullopt;
}

std::optional<Error> create_scenario(const WorldOptions& options, Genesis& genesis) {
  auto settings = settings_from(*options.balance.as<Balance>());
  if (!settings) return Error{settings.error()};
  const auto scenario =
      static_cast<Scenario>(std::ranges::find(scenario_names, options.scenario) - scenario_names.begin());
  settings->scenario = scenario;
  if (options.match && (options.match->seats.empty() || options.match->seats.size() > most_match_players))
    return Error{"a match has 1 to " + std::to_string(most_match_players) + " seats"};
  if (options.map) {
    for (const Marker& marker : options.map->markers) {
      const bool open = !options.map->terrain.blocked(tile_of(marker.at.x), tile_of(marker.at.y));
      if (marker.type == "start" && open && settings->starts.size() < default_capacity)
        settings->starts.push_back(marker.at);
    }
  }
  const auto on_land = [&](int32_t side, uint32_t units) {
    return Layout{options, genesis, *settings,
                  options.map ? options.map->terrain : Terrain({side, side, true, options.seed}), units};
  };
  const bool marching = scenario == Scenario::march || scenario == Scenario::settled;
  const int64_t units = options.units.value_or(marching ? 10'000 : scenario == Scenario::battle ? 1000 : 0);
  const int64_t most = marching ? most_units : most_battle_units;
  if (options.units && (units < 1 || units > most)) {
    return Error{"--units: found " + std::to_string(units) + ", but " + options.scenario + " takes 1 to " +
                 std::to_string(most)};
  }
  if (scenario == Scenario::match) return lay_out_match(on_land(match_side, static_cast<uint32_t>(units)));
  if (scenario == Scenario::frontier) return lay_out_frontier(on_land(frontier_side, static_cast<uint32_t>(units)));
  const int32_t root = root_of(static_cast<uint32_t>(units));
  const int32_t wanted_side = std::max(scenario == Scenario::battle ? 256 : 512, root * march_sparseness);
  Layout layout = on_land((wanted_side + 63) / 64 * 64, static_cast<uint32_t>(units));
  if (scenario != Scenario::battle) return lay_out_squads(layout);
  const Player players = options.match ? static_cast<Player>(options.match->seats.size()) : battle_players;
  return lay_out_ring(layout, {players, players}, tiles(3 + root * 3 / 5));
}

}  // namespace frontier
