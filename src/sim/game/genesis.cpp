#include "sim/game/world_creation.h"

#include "sim/game/command_checks.h"

namespace myriad {
namespace {

// A rule at a region's edge must find its whole reach, and a step beyond, inside the ground window.
constexpr int32_t longest_reach = tiles(GroundWindow::margin_tiles - 2);
constexpr int32_t longest_sight = tiles(24);
constexpr int32_t tries_for_a_spot = 256;
constexpr int64_t most_bots = 100'000;

}  // namespace

Point open_spot(const Terrain& terrain, Random& random, Point near, int32_t radius) {
  for (int32_t tries = 0; tries < tries_for_a_spot; ++tries) {
    const int32_t spread = std::clamp(tile_of(radius), 0, max_world_tiles) + tries / 4;
    const int32_t x = tile_of(near.x) + random.between(-spread, spread);
    const int32_t y = tile_of(near.y) + random.between(-spread, spread);
    if (terrain.contains(tile_centre(x, y)) && !terrain.blocked(x, y)) return tile_centre(x, y);
  }
  return near;
}

Point Genesis::open_spot() {
  const int32_t width = terrain().width();
  const int32_t height = terrain().height();
  return myriad::open_spot(terrain(), random_, tile_centre(width / 2, height / 2), tiles(std::max(width, height) / 2));
}

std::optional<Error> Genesis::create_by_default(const WorldOptions& options) {
  if (!options.balance || &options.balance.type() != game_.settings)
    return Error{std::string(game_.name) + ": a game needs either set_balance or a `create` of its own"};
  const bool bots = options.scenario == "bots" && !options.match;
  if (options.units && (!bots || *options.units > most_bots))
    return Error{"--units: it is the number of players in --scenario bots, at most " + std::to_string(most_bots)};
  auto seats = static_cast<Player>(bots ? options.units.value_or(default_bots) : 0);
  if (options.match) seats = static_cast<Player>(options.match->seats.size());
  TerrainSpec land = game_.land;
  if (land.generated) land.seed = seed_;
  world_ = std::make_unique<Simulation>(game_, Charter{seed_, {seats, seats}, options.balance},
                                        options.map ? options.map->terrain : Terrain(land));
  if (game_.populate != nullptr) game_.populate(*this);
  welcome_seats();
  return std::nullopt;
}

bool Genesis::accepts(const Type& type, MailUse purpose) {
  const std::string fault = registration_fault(game_, type, purpose);
  if (!fault.empty() && !fault_) fault_ = Error{std::string(game_.name) + ": its new world has " + fault};
  return fault.empty();
}

void Genesis::welcome_seats() {
  for (Player seat = 1; seat <= world_->charter().seats.scripted; ++seat) {
    auto inputs = welcome_player(Survey(*world_), seat);
    if (!inputs) continue;
    for (Input& input : *inputs) backstage_.far_messages[1].emplace_back(std::move(input)).due = 1;
  }
}

Result<std::unique_ptr<Simulation>> create_world(const Game& game, const WorldOptions& options) {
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
  if (auto error = game.create != nullptr ? game.create(chosen, genesis) : genesis.create_by_default(chosen))
    return *error;
  if (genesis.fault_) return *genesis.fault_;
  for (auto& [key, entities] : genesis.regions_) genesis.world_->put_region(key, std::move(entities));
  genesis.world_->restore(std::move(genesis.backstage_), 0);
  return std::move(genesis.world_);
}

}  // namespace myriad
