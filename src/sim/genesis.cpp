#include "sim/genesis.h"

namespace myriad {
namespace {

// A rule at a region's edge must find its whole reach, and a step beyond, inside the ground window.
constexpr int32_t longest_reach = tiles(GroundWindow::margin_tiles - 2);
constexpr int32_t longest_sight = tiles(24);

}  // namespace

Result<std::unique_ptr<World>> create_world(const Game& game, const WorldOptions& options) {
  if (game.reach + 2 * game.longest_step > longest_reach || game.sight > longest_sight || game.far_delay == 0 ||
      game.services.size() > most_services) {
    return Error{std::string(game.name) +
                 ": a game may have at most 14 tiles of reach with two of its longest steps, "
                 "24 tiles of sight and 15 services, and needs a far delay of at least 1 tick"};
  }
  if (!game.atlas_service && std::ranges::any_of(game.kinds, [](const Kind& kind) { return kind.stowage != nullptr; }))
    return Error{std::string(game.name) + ": a kind has a stowage, so the game must call add_places"};
  WorldOptions chosen = options;
  if (chosen.scenario.empty()) chosen.scenario = game.scenarios.front();
  if (std::ranges::find(game.scenarios, chosen.scenario) == game.scenarios.end()) {
    std::string known;
    for (const std::string_view name : game.scenarios) known += (known.empty() ? "" : ", ") + std::string(name);
    return Error{"--scenario: found \"" + chosen.scenario + "\", expected one of " + known};
  }
  Genesis genesis(game, chosen.seed);
  if (auto error = game.create(chosen, genesis)) return *error;
  for (auto& [key, entities] : genesis.regions_) genesis.world_->put_region(key, std::move(entities));
  genesis.world_->restore(std::move(genesis.backstage_), 0);
  return std::move(genesis.world_);
}

}  // namespace myriad
