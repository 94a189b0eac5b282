#include "cluster/transport/world_parts.h"

#include "base/refusal.h"
#include "sim/save/save.h"

namespace myriad::cluster {

std::unique_ptr<Simulation> shared_state_of(const Simulation& world) {
  const Game& game = world.game();
  auto copy = std::make_unique<Simulation>(game, world.charter(), world.terrain(), world.tick());
  Simulation::GlobalState globals = {.far_messages = world.globals().far_messages};
  for (const auto& [id, state] : world.globals().services) {
    if (game.is_shared(id)) globals.services[id] = game.services[service_of(id)].type->copy(state.get());
  }
  copy->restore(std::move(globals), 0);
  return copy;
}

std::unique_ptr<Simulation> world_from(const Game& game, std::string_view save, MigrationReport* report) {
  const Game* const only = &game;
  auto world = load_world({&only, 1}, save, report);
  if (!world) throw Refusal("the cluster's world: " + world.error());
  return std::move(*world);
}

}  // namespace myriad::cluster
