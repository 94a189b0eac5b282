#include "store/couriers.h"

#include <cstdlib>

#include "myriad/rules.h"
#include "myriad/service.h"
#include "sim/game/world_creation.h"

namespace myriad::couriers {
namespace {

volatile bool for_ever = true;

// NOLINTNEXTLINE(misc-no-recursion)
int recurse(const volatile int* above) {
  const volatile int here = *above;
  return for_ever ? recurse(&here) + here : 0;
}

void suffer(Fault fault) {
  const volatile int top = 0;
  if (fault == Fault::crashes) std::abort();
  if (fault == Fault::recurses) recurse(&top);
  while (fault == Fault::spins && for_ever) {
  }
}

std::optional<Error> lay_out(const WorldOptions& options, Genesis& genesis) {
  genesis.begin(Terrain({4096, 4096}), Tariff{.towns = {"Aix", "Ulm"}}, {});
  for (size_t number = 0; number < walkers; ++number) {
    const auto player = static_cast<Player>(number + 1);
    const auto row = static_cast<int32_t>(number);
    // Each crosses a border on a different tick, and leaves an empty region behind.
    const Point at = {tiles(31 - row), tiles(10 + 64 * row)};
    genesis.spawn(Courier{.partner = courier_id((number + 1) % walkers),
                          .bank = service_id<Bank>(player),
                          .mood = static_cast<Mood>(number % 3),
                          .start = at},
                  at, player);
  }
  for (int32_t number = 0; number < options.units; ++number) {
    genesis.spawn(Milestone{}, {tiles(1024 + 32 * (number % 64)), tiles(1024 + 32 * (number / 64))}, 100);
  }
  return std::nullopt;
}

}  // namespace

void Courier::step(Turn& turn) {
  for (const Mail& mail : turn.inbox()) {
    if (const auto* curse = mail.as<Curse>()) fault = curse->fault;
    if (const auto* paid = mail.as<Coins>()) {
      coins += paid->count;
      if (receipts.full()) receipts.pop_front();
      receipts.push_back(static_cast<int16_t>(turn.tick() % 1000));
    }
  }
  suffer(fault);
  if (coins > 0) {
    --coins;
    turn.send_far(turn.tick() % 5 == 0 ? bank : partner, Coins{1});
  }
  laden = coins % 2 == 0;
  stride = {turn.settings<Tariff>().pace, 0};
  turn.move_to(turn.self().at + stride);
}

void Courier::removed(Turn& /*turn*/) const {
  if (fault == Fault::crashes) suffer(fault);
}

void Milestone::step(Turn& turn) {
  ++chimes;
  turn.remind(17 + raw(turn.self().id) % 8, Curse{});
  turn.sleep();
}

void Bank::step(ServiceTurn& turn) {
  if (!deposits.empty() && deposits.back().count == ruinous_coins) suffer(Fault::crashes);
  for (const Mail& mail : turn.inbox()) {
    if (const auto* paid = mail.as<Coins>()) deposits.push_back(*paid);
    if (const auto* curse = mail.as<Curse>()) suffer(curse->fault);
  }
}

const Game& game() {
  static const Game made = [] {
    Game described;
    described.name = "couriers";
    described.scenarios = {"round"};
    described.create = lay_out;
    described.set_settings<Tariff>();
    described.add_kind<Courier, Tariff>();
    described.add_kind<Milestone, Tariff>();
    described.add_service<Bank>();
    described.add_messages<Coins, Curse>();
    return described;
  }();
  return made;
}

std::unique_ptr<Simulation> make_world(int64_t milestones) {
  return std::move(*create_world(game(), {.units = milestones}));
}

Id courier_id(size_t number) { return derive_id(Id{number + 1}, 0, 0); }

Input input_to(Id to, Value body) {
  Input input;
  input.body = std::move(body);
  input.to = {to};
  return input;
}

std::vector<Input> inputs_for(Tick tick) {
  std::vector<Input> inputs = {input_to(courier_id(tick % walkers), Value::of(Coins{1}))};
  const auto step = static_cast<int32_t>(tick % 1000);
  if (tick % 7 == 0) inputs.push_back(input_to(Id::none, Value::of(GroundEdit{{step * 3, 900, 2, 2}, true})));
  if (tick % 11 == 0) inputs.push_back(input_to(Id::none, Value::of(Tariff{.pace = 50 + step % 13, .towns = {"Aix"}})));
  for (Input& input : inputs) input.due = tick;
  return inputs;
}

int64_t coins_in(const Simulation& world) {
  int64_t total = 0;
  for (size_t number = 0; number < walkers; ++number) {
    if (const auto* courier = Survey(world).find<Courier>(courier_id(number))) total += courier->state.coins;
  }
  for (const auto& service : world.globals().services) {
    for (const Coins& coins : static_cast<const Bank*>(service.second.get())->deposits) total += coins.count;
  }
  for (const auto& due : world.globals().far_messages) {
    for (const FarMessage& far_message : due.second) total += far_message.body.as<Coins>()->count;
  }
  return total;
}

}  // namespace myriad::couriers
