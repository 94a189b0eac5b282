#include "myriad/testing.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "base/toml_file.h"
#include "myriad/testing.h"
#include "schema/inspect.h"

namespace myriad {

TestWorld::TestWorld(const Game& game) : TestWorld(game, Options{}) {}

TestWorld::TestWorld(const Game& game, const Options& options) {
  const std::string toml = options.balance.empty() ? std::string(game.default_balance) : options.balance;
  auto made = create_world(game, {.scenario = options.scenario,
                                  .seed = options.seed,
                                  .balance = parse_rule_file(*game.balance, toml, "balance.toml", game.check_balance)});
  if (!made) throw Refusal(made.error());
  world_ = std::move(*made);
  if (options.empty)
    world_ =
        std::make_unique<Simulation>(game, Charter{options.seed, {}, world_->charter().settings}, world_->terrain());
  players_ = world_->charter().seats.scripted;
}

Id TestWorld::add(Value state, Point at, Player owner) {
  const Game& game = world_->game();
  if (!game.body(state).kind) throw Refusal(fmt::format("{} is not a kind of entity", state.type().name));
  const Id id = derive_id(Id{UINT32_MAX}, 0, births_++);
  EntityCopy born = newborn(game, id, {.body = std::move(state), .at = at, .owner = owner});
  const RegionKey home = game.home_of(born.kind(), born.head());
  const RegionState* region = world_->regions().find(home);
  std::vector<EntityCopy> entities = region != nullptr ? region->entity_copies() : std::vector<EntityCopy>();
  entities.push_back(std::move(born));
  world_->put_region(home, std::move(entities));
  return id;
}

Player TestWorld::join() {
  auto inputs = welcome_player(survey(), ++players_);
  if (!inputs) throw Refusal(inputs.error());
  std::ranges::move(*inputs, std::back_inserter(inputs_));
  step(1 + world_->game().far_delay);
  return players_;
}

void TestWorld::submit(Player player, const Value& order) {
  const auto fault = first_fault(order.type(), order.data());
  auto inputs = fault ? Error{*fault} : check_command(survey(), player, order);
  if (!inputs) throw Refusal(fmt::format("{} was refused: {}", order.type().name, inputs.error()));
  std::ranges::move(*inputs, std::back_inserter(inputs_));
}

void TestWorld::step(Tick ticks) {
  for (Tick tick = 0; tick < ticks; ++tick) {
    std::ranges::move(scripted_inputs(survey()), std::back_inserter(inputs_));
    world_->advance(std::exchange(inputs_, {}));
    if (!world_->incidents().empty())
      throw Refusal(fmt::format("on tick {}, {}", world_->tick(), world_->incidents().front().text()));
  }
}

const Head& TestWorld::require(const Head* found, const Type& kind) const {
  if (found == nullptr) throw Refusal(fmt::format("there is no such {} on tick {}", kind.name, world_->tick()));
  return *found;
}

}  // namespace myriad
