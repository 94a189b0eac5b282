// The module behind `myriad sim --wasm`: it loads one world, ticks it, and reports on it. run_sim.mjs drives it.
#include <optional>

#include "client/capi/c_interface.h"
#include "games.h"
#include "sim/partition/partitioned_world.h"
#include "sim/save/save.h"

namespace {

std::optional<myriad::PartitionedWorld> world;

const MyriadBytes* lend(std::string text) {
  static std::string kept;
  static MyriadBytes bytes;
  kept = std::move(text);
  bytes = {kept.data(), kept.size()};
  return &bytes;
}

}  // namespace

// NOLINTBEGIN(bugprone-unchecked-optional-access): the runner stops when loading fails.
extern "C" {

// Returns why the save cannot be loaded, or nothing.
const MyriadBytes* MYRIAD_EXPORT(myriad_sim_load)(const char* save, size_t size, size_t partitions, bool step_idle) {
  auto loaded = myriad::load_world(myriad::all_games(), {save, size});
  if (!loaded) return lend(loaded.error());
  world.emplace(std::move(*loaded), partitions).step_idle_regions(step_idle);
  return lend("");
}

void MYRIAD_EXPORT(myriad_sim_advance)() { world->advance_scripted(); }

const MyriadBytes* MYRIAD_EXPORT(myriad_sim_save)() { return lend(myriad::save_world(world->survey())); }

// Numbers with spaces between them, in the order that src/cli/tools/wasm_sim.cpp reads.
const MyriadBytes* MYRIAD_EXPORT(myriad_sim_figures)() {
  const myriad::Survey survey = world->survey();
  const myriad::Census census = survey.census();
  std::string text;
  for (const uint64_t figure :
       {survey.world().tick(), census.entities, census.moving, census.idle, census.deaths, survey.hash()})
    text += std::to_string(figure) + " ";
  return lend(text);
}
}
// NOLINTEND(bugprone-unchecked-optional-access)
