#include "myriad/testing.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "base/toml_file.h"
#include "schema/inspect.h"
#include "sim/game/command_checks.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"

namespace myriad {

struct TestWorld::Data {
  std::unique_ptr<Simulation> world;
  std::vector<Input> inputs;
  Player players = 0;
  uint32_t births = 0;
};

TestWorld::TestWorld(const Game& game) : TestWorld(game, Options{}) {}

TestWorld::TestWorld(const Game& game, const Options& options) : data_(std::make_unique<Data>()) {
  const std::string toml = options.balance.empty() ? std::string(game.default_balance) : options.balance;
  auto made = create_world(game, {.scenario = options.scenario,
                                  .seed = options.seed,
                                  .balance = parse_rule_file(*game.balance, toml, "balance.toml", game.check_balance)});
  if (!made) throw Refusal(made.error());
  data_->world = std::move(*made);
  if (options.empty)
    data_->world = std::make_unique<Simulation>(game, Charter{options.seed, {}, data_->world->charter().settings},
                                                data_->world->terrain());
  data_->players = data_->world->charter().seats.scripted;
}

TestWorld::TestWorld(TestWorld&& other) noexcept = default;
TestWorld& TestWorld::operator=(TestWorld&& other) noexcept = default;
TestWorld::~TestWorld() = default;

Survey TestWorld::survey() const { return Survey(*data_->world); }

void TestWorld::post(Id to, Value body) {
  Input& input = data_->inputs.emplace_back();
  input.body = std::move(body);
  input.to = {to};
}

std::string TestWorld::refusal_of(Player player, const Value& order) const {
  return check_command(survey(), player, order).error();
}

Id TestWorld::add(Value state, Point at, Player owner) {
  const Game& game = data_->world->game();
  if (!game.body(state).kind) throw Refusal(fmt::format("{} is not a kind of entity", state.type().name));
  const Id id = derive_id(Id{UINT32_MAX}, 0, data_->births++);
  EntityCopy born = newborn(game, id, {.body = std::move(state), .at = at, .owner = owner});
  const RegionKey home = game.home_of(born.kind(), born.head());
  const RegionState* region = data_->world->regions().find(home);
  std::vector<EntityCopy> entities = region != nullptr ? region->entity_copies() : std::vector<EntityCopy>();
  entities.push_back(std::move(born));
  data_->world->put_region(home, std::move(entities));
  return id;
}

Player TestWorld::join() {
  auto inputs = welcome_player(survey(), ++data_->players);
  if (!inputs) throw Refusal(inputs.error());
  std::ranges::move(*inputs, std::back_inserter(data_->inputs));
  step(1 + data_->world->game().far_delay);
  return data_->players;
}

void TestWorld::submit(Player player, const Value& order) {
  const auto fault = first_fault(order.type(), order.data());
  auto inputs = fault ? Error{*fault} : check_command(survey(), player, order);
  if (!inputs) throw Refusal(fmt::format("{} was refused: {}", order.type().name, inputs.error()));
  std::ranges::move(*inputs, std::back_inserter(data_->inputs));
}

void TestWorld::step(Tick ticks) {
  for (Tick tick = 0; tick < ticks; ++tick) {
    std::ranges::move(scripted_inputs(survey()), std::back_inserter(data_->inputs));
    data_->world->advance(std::exchange(data_->inputs, {}));
    if (!data_->world->incidents().empty())
      throw Refusal(fmt::format("on tick {}, {}", data_->world->tick(), data_->world->incidents().front().text()));
  }
}

const Head& TestWorld::require(const Head* found, const Type& kind) const {
  if (found == nullptr) throw Refusal(fmt::format("there is no such {} on tick {}", kind.name, data_->world->tick()));
  return *found;
}

}  // namespace myriad
