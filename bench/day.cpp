// A day of the default persistent world, with nobody connected, at full speed.
#include <fmt/core.h>

#include "frontier/rules/economy/ledger.h"
#include "machine_use.h"
#include "strategy.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

Figures state_of_the_world(const Simulation& world) {
  const Survey survey(world);
  double supply = 0;
  double buildings = 0;
  double gathered = 0;
  double destroyed = 0;
  double starts = 0;
  for (Player player = 1; player <= world.charter().seats.scripted; ++player) {
    const auto& ledger = *survey.service<frontier::Ledger>(player);
    supply += ledger.supply;
    buildings += static_cast<double>(ledger.holdings.size());
    gathered += static_cast<double>(ledger.tally.gathered);
    destroyed += static_cast<double>(ledger.tally.destroyed);
    starts += ledger.starts;
  }
  const auto* wilds = survey.service<frontier::Ledger>(world_builder);
  return {{"heap_mb", heap_bytes() / 1e6},
          {"entities", static_cast<double>(survey.census().entities)},
          {"stored_chunks", static_cast<double>(world.terrain().stored_keys().size())},
          {"realms_supply", supply},
          {"realms_buildings", buildings},
          {"realms_gathered", gathered},
          {"realms_destroyed", destroyed},
          {"realms_begun", starts},
          {"wild_buildings_razed", wilds != nullptr ? static_cast<double>(wilds->tally.buildings_lost) : 0}};
}

}  // namespace

Report day(const Options& options) {
  constexpr int parts = 8;
  const int ticks_a_part = options.brief ? 500 : 24 * 3600 * frontier::ticks_per_second / parts;
  const std::unique_ptr<Simulation> world = cli::WorldFlags().create({&frontier::game()});
  std::vector<Case> cases;
  const double seconds = cpu_seconds_of([&] {
    for (int part = 0; part < parts; ++part) {
      play(*world, ticks_a_part);
      cases.push_back(
          {fmt::format("minute {}", world->tick() / 60 / frontier::ticks_per_second), state_of_the_world(*world)});
    }
  });
  const double halfway = cases[parts / 2 - 1].figures[0].second;
  const double end = cases.back().figures[0].second;
  return {.peer_name = "halfway",
          .unit = "MB of heap at the end",
          .ours = end,
          .peer = halfway,
          .ratio = halfway / end,
          .figures = {{"cpu_seconds", seconds}},
          .cases = cases};
}

}  // namespace myriad::bench
