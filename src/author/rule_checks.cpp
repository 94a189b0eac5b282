#include "author/rule_checks.h"

#include <fmt/core.h>

#include <array>

#include "base/refusal.h"
#include "cli/tools/wasm_sim.h"
#include "client/replica/lockstep/desync.h"
#include "schema/inspect.h"
#include "server/thread_pool.h"
#include "sim/game/scripted_players.h"
#include "sim/partition/partitioned_world.h"
#include "sim/query/region_lookup.h"
#include "sim/save/save.h"

namespace myriad::author {
namespace {

constexpr Tick ticks_between_saves = 5;
constexpr size_t threads_tried = 4;
constexpr size_t partitions_tried = 3;
constexpr size_t most_drawn_bytes = 80;

class Backwards : public Parallel {
 public:
  void for_each(size_t count, const Work& work) override {
    for (size_t index = count; index-- > 0;) work(index, 0);
  }
};

void play_tick(Simulation& world) { world.advance(scripted_inputs(Survey(world))); }

std::unique_ptr<Simulation> loaded(const Game& game, const std::string& save) {
  auto world = load_world(std::array{&game}, save);
  if (!world) throw Refusal("a saved world does not load: " + world.error());
  return std::move(*world);
}

Violation violation_between(const Simulation& plain, const Simulation& other, std::string_view how) {
  const std::vector<Difference> all = differences_between(plain, other);
  if (all.empty()) return {"world", "", fmt::format("on tick {}, its hash is different {}", plain.tick(), how)};
  // An entity that only one side has is more often the effect than the cause.
  const auto with_field = std::ranges::find_if(all, [](const Difference& one) { return !one.field.empty(); });
  const Difference& first = with_field != all.end() ? *with_field : all.front();
  return {first.kind, first.field,
          fmt::format("on tick {}, entity {} has {}, but {} {}", plain.tick(), raw(first.entity),
                      first.server.substr(0, most_drawn_bytes), first.client.substr(0, most_drawn_bytes), how)};
}

std::optional<Violation> uninitialised_in(const Type& type) {
  if (type.declare_at == nullptr) return std::nullopt;
  std::vector<std::max_align_t> clean(type.size / sizeof(std::max_align_t) + 1);
  std::vector<std::max_align_t> dirty = clean;
  std::ranges::fill(std::as_writable_bytes(std::span(dirty)), std::byte{1});
  type.declare_at(clean.data());
  type.declare_at(dirty.data());
  const auto field = first_difference(type, clean.data(), dirty.data());
  if (!field) return std::nullopt;
  return Violation{std::string(type.name), *field, "it starts as whatever was in memory"};
}

std::optional<Violation> check_initialisers(const Trial& trial) {
  std::vector<const Type*> types;
  types.reserve(trial.game.bodies.size() + trial.game.services.size() + trial.game.commands.size());
  for (const MessageType& body : trial.game.bodies) types.push_back(body.type);
  for (const Service& service : trial.game.services) types.push_back(service.type);
  for (const CommandType& command : trial.game.commands) types.push_back(command.type);
  for (const Type* type : types) {
    if (auto violation = uninitialised_in(*type)) return violation;
  }
  return std::nullopt;
}

std::optional<Violation> out_of_bounds(const Simulation& world) {
  std::optional<Violation> violation;
  const auto inspect = [&](const Type& type, const void* value) {
    const auto fault = violation ? std::nullopt : first_fault(type, value);
    if (!fault) return;
    violation = {std::string(type.name), fault->substr(0, fault->find(' ')),
                 fmt::format("on tick {}, {}", world.tick(), *fault)};
  };
  for (const RegionState* region : regions_in(Survey(world))) {
    Survey::each_in(*region,
                    [&](Found found) { inspect(*world.game().kinds[found.kind].type, state_of(*found.head)); });
    for (const Table& table : region->tables) {
      for (const NearMessage& near_message : table.near_messages)
        inspect(near_message.body.type(), near_message.body.data());
    }
  }
  for (const auto& [id, state] : world.globals().services)
    inspect(*world.game().services[service_of(id)].type, state.get());
  for (const auto& due : world.globals().far_messages) {
    for (const FarMessage& far_message : due.second) inspect(far_message.body.type(), far_message.body.data());
  }
  return violation;
}

std::optional<Violation> check_bounds(const Trial& trial) {
  const std::unique_ptr<Simulation> world = trial.make_world();
  for (Tick tick = 0; tick < trial.ticks; ++tick) {
    play_tick(*world);
    if (auto violation = out_of_bounds(*world)) return violation;
    if (world->incidents().empty()) continue;
    const Incident& incident = world->incidents().front();
    return Violation{std::string(incident.message), "", fmt::format("on tick {}, {}", world->tick(), incident.text())};
  }
  return std::nullopt;
}

// `step` takes the other world through one tick, and may replace it.
std::optional<Violation> side_by_side(const Trial& trial, std::string_view how,
                                      const std::function<void(std::unique_ptr<Simulation>&)>& step) {
  const std::unique_ptr<Simulation> plain = trial.make_world();
  std::unique_ptr<Simulation> other = trial.make_world();
  for (Tick tick = 0; Survey(*plain).hash() == Survey(*other).hash(); ++tick) {
    if (tick == trial.ticks) return std::nullopt;
    play_tick(*plain);
    step(other);
  }
  return violation_between(*plain, *other, how);
}

std::optional<Violation> check_twice(const Trial& trial) {
  return side_by_side(trial, "in a second run", [](std::unique_ptr<Simulation>& world) { play_tick(*world); });
}

std::optional<Violation> check_saving(const Trial& trial) {
  return side_by_side(trial, "after being saved and loaded", [&](std::unique_ptr<Simulation>& world) {
    if (world->tick() % ticks_between_saves == 0) world = loaded(trial.game, save_world(Survey(*world)));
    play_tick(*world);
  });
}

std::optional<Violation> check_threads(const Trial& trial) {
  Backwards backwards;
  const std::unique_ptr<Parallel> threads = start_threads(threads_tried);
  const std::unique_ptr<Simulation> plain = trial.make_world();
  PartitionedWorld divided(trial.make_world(), partitions_tried);
  divided.step_idle_regions(true);
  PartitionedWorld reversed(trial.make_world(), 1);
  divided.run_on(*threads);
  reversed.run_on(backwards);
  for (Tick tick = 0; tick < trial.ticks; ++tick) {
    play_tick(*plain);
    for (const auto& [other, how] : {std::pair(&reversed, "when regions are stepped in reverse"),
                                     std::pair(&divided, "when divided among threads and partitions")}) {
      other->advance_scripted();
      if (!other->damage().empty()) throw Refusal("a message between partitions did not decode: " + other->damage());
      if (other->survey().hash() != Survey(*plain).hash())
        return violation_between(*plain, *loaded(trial.game, save_world(other->survey())), how);
    }
  }
  return std::nullopt;
}

std::optional<Violation> check_targets(const Trial& trial) {
  const std::unique_ptr<Simulation> start = trial.make_world();
  const std::unique_ptr<Simulation> plain = trial.make_world();
  std::vector<uint64_t> hashes = {Survey(*plain).hash()};
  for (Tick tick = 0; tick < trial.ticks; ++tick) {
    play_tick(*plain);
    hashes.push_back(Survey(*plain).hash());
  }
  const auto in_wasm = [&](Tick ticks) {
    return cli::simulate_in_wasm(*start, {.ticks = static_cast<int64_t>(ticks), .save = true});
  };
  if (in_wasm(trial.ticks).hash == hashes.back()) return std::nullopt;
  Tick agreed = 0;
  Tick parted = trial.ticks;
  while (agreed + 1 < parted) {
    const Tick middle = (agreed + parted) / 2;
    (in_wasm(middle).hash == hashes[middle] ? agreed : parted) = middle;
  }
  const std::unique_ptr<Simulation> theirs = loaded(trial.game, in_wasm(parted).save);
  for (Tick tick = 0; tick < parted; ++tick) play_tick(*start);
  return violation_between(*start, *theirs, "in WebAssembly");
}

constexpr std::array<RuleCheck, 7> checks = {{
    {"initialised", "every field has a first value",
     "Give the member an initialiser, such as `= 0`. Without one, each machine starts it differently.",
     check_initialisers},
    {"bounded", "state stays within its ranges, and rules send only what they may",
     "A value outside its range is cut when it is saved or sent, and the copy then goes its own way. Clamp it, or "
     "widen the range.",
     check_bounds},
    {"repeatable", "two runs agree",
     "The rule remembers or reads something outside described state: a static or global variable, a clock, an "
     "address or rand(). Keep it in a described field, and draw from turn.random.",
     check_twice},
    {"saved", "saving and loading change nothing",
     "The rule uses a member that its `describe` leaves out, which a save loses. Describe every member.", check_saving},
    {"threads", "threads, partitions and the order of work change nothing",
     "The rule shares something with other entities' rules, such as a static variable or a write through const_cast. "
     "Entities change one another only by messages.",
     check_threads},
    {"targets", "WebAssembly agrees with this machine",
     "The rule leans on something that differs between compilers: floats, the width of long or size_t, ties in "
     "std::sort, the order of an unordered container, or the order in which arguments are evaluated.",
     check_targets},
    {"views", "a client that knows only some regions predicts them exactly",
     "The rule learns of other entities in a way that no query records, as when a filter counts or keeps what it is "
     "shown. Use only a query's answer; count, sum and several are there for this.",
     check_partial_views},
}};

}  // namespace

std::span<const RuleCheck> rule_checks() { return checks; }

}  // namespace myriad::author
