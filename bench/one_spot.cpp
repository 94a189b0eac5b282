// Squads of 100 on open ground, all ordered to the same point, against `march`. Each squad has an order of its own, so
// their formations all want the same tiles. Two sides walk into each other, and fight once they are there.
#include <stdexcept>

#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/units/unit.h"
#include "sim/game/command_checks.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr int32_t spot_map_tiles = 512;
constexpr int32_t squad_side_tiles = 10;
constexpr int32_t tiles_between_squads = 20;
// The cost is taken over stretches of this many ticks, and the dearest counts.
constexpr int stretch_ticks = 20;
constexpr Tick most_converging_ticks = 3000;

// A square of squads around the middle of the map. With two sides, the second is the eastern half.
std::unique_ptr<Simulation> converging_squads(int32_t squads_across, int32_t sides) {
  const Game& game = frontier::game();
  const Value balance = cli::WorldFlags().load_balance(game);
  const frontier::Settings settings = *frontier::settings_from(*balance.as<frontier::Balance>());
  auto world = std::make_unique<Simulation>(game, Charter{1, {}, Value::of(settings)},
                                            Terrain({spot_map_tiles, spot_map_tiles}));
  const int32_t first_tile = (spot_map_tiles - squads_across * tiles_between_squads + squad_side_tiles) / 2;
  std::vector<Input> births;
  std::vector<std::pair<Player, frontier::Move>> moves;
  for (int32_t squad = 0; squad < squads_across * squads_across; ++squad) {
    const int32_t column = squad % squads_across;
    const auto owner = static_cast<Player>(1 + column * sides / squads_across);
    frontier::Move move{{}, tile_centre(spot_map_tiles / 2, spot_map_tiles / 2)};
    for (int32_t nth = 0; nth < squad_side_tiles * squad_side_tiles; ++nth) {
      const Point at = tile_centre(first_tile + column * tiles_between_squads + nth % squad_side_tiles,
                                   first_tile + squad / squads_across * tiles_between_squads + nth / squad_side_tiles);
      const auto unit = frontier::Unit::fresh(settings, settings.type_in_army(static_cast<uint32_t>(nth)), 0, at);
      move.units.push_back(derive_id(Id{1}, 0, static_cast<uint32_t>(births.size())));
      births.push_back(input_for(move.units.back(), {.body = Value::of(unit), .at = at, .owner = owner}));
    }
    moves.emplace_back(owner, std::move(move));
  }
  world->advance(std::move(births));
  std::vector<Input> orders;
  for (auto& [owner, move] : moves) {
    auto checked = check_command(Survey(*world), owner, Value::of(std::move(move)));
    if (!checked) throw std::runtime_error("an order was refused: " + checked.error());
    std::ranges::move(*checked, std::back_inserter(orders));
  }
  world->advance(std::move(orders));
  return world;
}

double most_in_a_tile(const Simulation& world) {
  std::map<std::pair<int32_t, int32_t>, int> counts;
  int most = 0;
  for (const RegionState* region : world.regions().all()) {
    Survey::each_in(*region, [&](Found found) {
      if (found.as<frontier::Unit>() != nullptr)
        most = std::max(most, ++counts[{tile_of(found.head->at.x), tile_of(found.head->at.y)}]);
    });
  }
  return most;
}

// Of the units that are alive at the end of the stretch, so that deaths do not make it look cheap.
double ns_a_unit_step(Simulation& world) {
  const double seconds = cpu_seconds_of([&] { play(world, stretch_ticks); });
  return seconds * 1e9 / stretch_ticks / static_cast<double>(std::max<uint64_t>(Survey(world).census().entities, 1));
}

struct Converged {
  double dearest_ns = 0;
  Figures figures;
};

// Until nothing moves or dies. The march takes its turns in between, so that both meet the same machine.
Converged converge(Simulation& world, Simulation& march, std::vector<double>& marching_ns) {
  std::vector<double> stretches_ns;
  Census census = Survey(world).census();
  const auto units = static_cast<double>(census.entities);
  bool at_rest = false;
  while (!at_rest && world.tick() < most_converging_ticks) {
    if (stretches_ns.size() % 10 == 0) marching_ns.push_back(ns_a_unit_step(march));
    stretches_ns.push_back(ns_a_unit_step(world));
    const Census before = std::exchange(census, Survey(world).census());
    at_rest = census.moving == 0 && census.deaths == before.deaths;
  }
  const double dearest = std::ranges::max(stretches_ns);
  return {dearest,
          {{"units", units},
           {"dearest_ns", dearest},
           {"median_ns", median(stretches_ns)},
           {"seconds", static_cast<double>(world.tick()) / frontier::ticks_per_second},
           {"at_rest", at_rest ? 1 : 0},
           {"units_left", static_cast<double>(census.entities)},
           {"still_moving", static_cast<double>(census.moving)},
           {"most_in_a_tile", most_in_a_tile(world)}}};
}

}  // namespace

Report one_spot(const Options& options) {
  const int32_t across = options.brief ? 4 : 10;
  const std::unique_ptr<Simulation> march =
      workload("march", int64_t{across} * across * squad_side_tiles * squad_side_tiles);
  play(*march, options.brief ? 30 : 300);
  Report report = {.peer_name = "a marching unit", .unit = "ns a unit-step, in the dearest two seconds"};
  std::vector<double> marching_ns;
  for (const int32_t sides : {1, 2}) {
    Converged converged = converge(*converging_squads(across, sides), *march, marching_ns);
    report.ours = std::max(report.ours, converged.dearest_ns);
    report.cases.push_back({sides == 1 ? "one side" : "two sides", std::move(converged.figures)});
  }
  report.peer = median(marching_ns);
  report.ratio = report.peer / report.ours;
  return report;
}

}  // namespace myriad::bench
