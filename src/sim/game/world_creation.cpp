#include "sim/game/world_creation.h"

#include <map>
#include <vector>

#include "sim/game/command_checks.h"
#include "sim/mail/mail_checks.h"

namespace myriad {

namespace {

// A rule at a region's edge must find its whole reach, and a step beyond, inside the ground window.
constexpr int32_t longest_reach = tiles(GroundWindow::margin_tiles - 2);
constexpr int32_t longest_sight = tiles(24);
constexpr int64_t most_bots = 100'000;

// The engine's side of `Genesis`.
class WorldBuilder final : public Genesis {
 public:
  WorldBuilder(const Game& game, uint64_t seed) : Genesis(seed), game_(game), seed_(seed) {}

  std::optional<Error> create_by_default(const WorldOptions& options);
  Result<std::unique_ptr<Simulation>> finish();

 private:
  void begin_world(const Terrain& terrain, Value settings, Seats seats) override {
    Terrain original = terrain;
    original.adopt_edits();
    world_ = std::make_unique<Simulation>(game_, Charter{seed_, seats, std::move(settings)}, original);
  }
  const World& world() const override { return *world_; }
  Id add(const Type& type, Head& entity, Id holder) override;
  void add_message(Id to, Value body) override;

  void welcome_seats();
  // False if the type was never added, and then the world is not made.
  bool accepts(const Type& type, MailUse purpose);

  const Game& game_;
  uint64_t seed_;
  std::unique_ptr<Simulation> world_;
  std::optional<Error> fault_;
  Simulation::GlobalState globals_;
  std::map<Player, uint32_t> births_;
  std::map<RegionKey, std::vector<EntityCopy>> regions_;
};

Id WorldBuilder::add(const Type& type, Head& entity, Id holder) {
  if (!accepts(type, MailUse::birth)) return Id::none;
  const size_t kind = *game_.find_body(type)->kind;
  entity.id = derive_id(Id{entity.owner}, 0, births_[entity.owner]++);
  regions_[game_.home_of(kind, entity, holder)].emplace_back(kind, game_.kinds[kind].stride, entity);
  return entity.id;
}

void WorldBuilder::add_message(Id to, Value body) {
  if (accepts(body.type(), MailUse::message))
    globals_.far_messages[1].push_back({{Id::none, 1, std::move(body), {}, 0}, {to}});
}

std::optional<Error> WorldBuilder::create_by_default(const WorldOptions& options) {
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

bool WorldBuilder::accepts(const Type& type, MailUse purpose) {
  const std::string fault = registration_fault(game_, type, purpose);
  if (!fault.empty() && !fault_) fault_ = Error{std::string(game_.name) + ": its new world has " + fault};
  return fault.empty();
}

void WorldBuilder::welcome_seats() {
  for (Player seat = 1; seat <= world_->charter().seats.scripted; ++seat) {
    auto inputs = welcome_player(Survey(*world_), seat);
    if (!inputs) continue;
    for (Input& input : *inputs) globals_.far_messages[1].emplace_back(std::move(input)).due = 1;
  }
}

Result<std::unique_ptr<Simulation>> WorldBuilder::finish() {
  if (fault_) return *fault_;
  for (auto& [key, entities] : regions_) world_->put_region(key, std::move(entities));
  world_->restore(std::move(globals_), 0);
  return std::move(world_);
}

}  // namespace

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
  WorldBuilder builder(game, chosen.seed);
  if (auto error = game.create != nullptr ? game.create(chosen, builder) : builder.create_by_default(chosen))
    return *error;
  return builder.finish();
}

}  // namespace myriad
