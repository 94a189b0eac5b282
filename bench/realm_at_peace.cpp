#include "realm_at_peace.h"

#include <stdexcept>

#include "frontier/rules/commands/unit_commands.h"
#include "frontier/rules/economy/building.h"
#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/units/unit.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

using frontier::Order;
using frontier::Unit;

constexpr Player ruler = 1;
constexpr uint32_t camps = 8;
constexpr uint32_t deposits_a_camp = 4;
constexpr uint32_t workers_a_camp = 25;
constexpr uint8_t squads = 10;
constexpr uint32_t units_a_squad = 100;
constexpr Tick ticks_between_orders = 20;

// Grants what a player would take an hour to build.
class Founder {
 public:
  explicit Founder(Simulation& world) : world_(world), random_(world.charter().seed) {
    world.advance(*welcome_player(Survey(world), ruler, ""));
    settle();
    Survey(world).each_owned<frontier::Building>(ruler, [&](const Head& hall) { home_ = hall.at; });
  }

  void make_camp() {
    constexpr std::array<std::string_view, deposits_a_camp> kinds = {"orchard", "grove", "mine", "grove"};
    const Point centre = open_spot(home_, 12, 60, 7);
    grant("storehouse", centre, ruler);
    settle();
    for (const std::string_view kind : kinds) {
      grant(kind, open_spot(centre, 5, 7, 4), 0);
      settle();
    }
    for (uint32_t nth = 0; nth < workers_a_camp; ++nth) grant("worker", open_spot(centre, 2, 5, 1), ruler);
    settle();
  }

  void make_squad(uint8_t squad) {
    const auto& settings = Survey(world_).settings<frontier::Settings>();
    const Point centre = open_spot(home_, 30, 90, 9);
    for (uint32_t nth = 0; nth < units_a_squad; ++nth) {
      const Point at = open_spot(centre, 0, 6, 1);
      Unit unit = Unit::fresh(settings, settings.type_in_army(nth), squad, at);
      unit.unlisted = true;
      add(Value::of(unit), at, ruler);
    }
    settle();
  }

 private:
  // The middle of an open square of this width, between these distances in tiles.
  Point open_spot(Point near, int32_t least, int32_t most, int32_t width) {
    for (int attempt = 0; attempt < 100'000; ++attempt) {
      const Point offset = {random_.between(-tiles(most), tiles(most)), random_.between(-tiles(most), tiles(most))};
      const frontier::Plot plot = frontier::Plot::near(near + offset, width);
      if (length(offset) >= tiles(least) && length(offset) <= tiles(most) && is_open(world_.terrain(), plot))
        return plot.centre;
    }
    throw std::runtime_error("the realm has too little open ground");
  }
  void grant(std::string_view kind, Point at, Player owner) {
    add(world_.game().make(world_.charter().settings, kind, at), at, owner);
  }
  void add(Value state, Point at, Player owner) {
    const Id id = derive_id(Id{ruler}, world_.tick(), static_cast<uint32_t>(births_.size()));
    births_.push_back(input_for(id, {.body = std::move(state), .at = at, .owner = owner}));
  }
  void settle() {
    for (int tick = 0; tick < 8; ++tick) world_.advance(std::exchange(births_, {}));
  }

  Simulation& world_;
  Random random_;
  Point home_;
  std::vector<Input> births_;
};

// Idle workers go to a deposit nearby, as a player would send them.
void order_workers(const Survey& seen, const Survey& world, Random& random, std::vector<Value>& commands) {
  seen.each_owned<Unit>(ruler, [&](const Entity<Unit>& unit) {
    if (unit.state.squad != 0 || unit.state.order != Order::none) return;
    std::vector<Found> deposits = world.in_circle(unit.at, world.world().game().sight);
    std::erase_if(deposits, [](Found found) {
      return found.as<frontier::Deposit>() == nullptr || found.as<frontier::Deposit>()->state.amount == 0;
    });
    if (!deposits.empty())
      commands.push_back(Value::of(
          frontier::Gather{{{unit.id}}, deposits[random.below(static_cast<uint32_t>(deposits.size()))].head->id}));
  });
}

void order_squad(const Survey& seen, uint8_t squad, Random& random, std::vector<Value>& commands) {
  frontier::Command command;
  size_t arrived = 0;
  Point at;
  seen.each_owned<Unit>(ruler, [&](const Entity<Unit>& unit) {
    if (unit.state.squad != squad) return;
    command.units.push_back(unit.id);
    if (unit.state.order != Order::none && unit.state.order != Order::guard) return;
    ++arrived;
    at = unit.at;
  });
  if (arrived == 0 || arrived * 4 < command.units.size() * 3) return;
  const Terrain& terrain = seen.world().terrain();
  for (int attempt = 0; attempt < 32; ++attempt) {
    const Point to = at + Point{random.between(-tiles(256), tiles(256)), random.between(-tiles(256), tiles(256))};
    if (within(to, at, tiles(64)) || !within(to, at, tiles(256)) || !terrain.contains(to) ||
        terrain.blocked(tile_of(to.x), tile_of(to.y)))
      continue;
    commands.push_back(Value::of(frontier::Move{std::move(command), to}));
    return;
  }
}

}  // namespace

std::unique_ptr<PlayedWorld> realm_at_peace(const std::string& seed, ReplicationMode mode, const std::string& map) {
  std::unique_ptr<Simulation> world =
      cli::WorldFlags{.scenario = "frontier", .seed = seed, .map = map}.create({&frontier::game()});
  Founder founder(*world);
  for (uint32_t camp = 0; camp < camps; ++camp) founder.make_camp();
  for (uint8_t squad = 1; squad <= squads; ++squad) founder.make_squad(squad);
  const auto play = [&real = *world](const Survey& seen, Player /*player*/) {
    std::vector<Value> commands;
    if (real.tick() % ticks_between_orders != 0) return commands;
    Random random(real.charter().seed, real.tick());
    order_workers(seen, Survey(real), random, commands);
    for (uint8_t squad = 1; squad <= squads; ++squad) order_squad(seen, squad, random, commands);
    return commands;
  };
  return std::make_unique<PlayedWorld>(std::move(world), 1, mode, play);
}

}  // namespace myriad::bench
