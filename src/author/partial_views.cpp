// Real delivery to real clients, each of which is shown a random part of the world.
#include <fmt/core.h>

#include <deque>

#include "author/rule_checks.h"
#include "client/client.h"
#include "client/replica/map/map_replica.h"
#include "myriad/fixed/random.h"
#include "replication/map/predicted/region_delivery.h"
#include "sim/game/scripted_players.h"
#include "sim/query/region_lookup.h"

namespace myriad::author {
namespace {

constexpr size_t viewers = 4;
constexpr Tick ticks_per_view = 25;
constexpr int32_t view_radius = 2;

// About half of the regions around one that holds something.
std::vector<RegionKey> random_view(const Simulation& world, Random& random) {
  std::vector<const RegionState*> peopled = regions_in(Survey(world));
  std::erase_if(peopled, [](const RegionState* region) { return region->key.is_hold(); });
  std::vector<RegionKey> view;
  if (peopled.empty()) return view;
  const RegionKey centre = peopled[random.below(static_cast<uint32_t>(peopled.size()))]->key;
  for (const RegionState* region : peopled) {
    const RegionKey& key = region->key;
    const bool near = std::abs(key.x - centre.x) <= view_radius && std::abs(key.y - centre.y) <= view_radius;
    if (key == centre || (near && random.chance(1, 2))) view.push_back(key);
  }
  return view;
}

std::optional<Violation> mispredicted(const Simulation& world, const Simulation& replica, const RegionKey& key) {
  const auto entity_copies = [&](const Simulation& of) {
    const RegionState* region = of.regions().find(key);
    return region == nullptr ? std::vector<EntityCopy>() : region->entity_copies();
  };
  const std::vector<EntityCopy> truths = entity_copies(world);
  const std::vector<EntityCopy> copies = entity_copies(replica);
  const auto violation = [&](const EntityCopy& entity, std::string field) {
    return Violation{
        std::string(world.game().kinds[entity.kind()].type->name), std::move(field),
        fmt::format("on tick {}, a client that knows region {},{} and not all its neighbours has entity {} wrong",
                    world.tick(), key.x, key.y, raw(entity.head().id))};
  };
  for (size_t nth = 0; nth < std::max(truths.size(), copies.size()); ++nth) {
    if (nth == copies.size() || (nth < truths.size() && stored_before(truths[nth], copies[nth])))
      return violation(truths[nth], "head.at");
    if (nth == truths.size() || stored_before(copies[nth], truths[nth])) return violation(copies[nth], "head.at");
    if (auto field = first_difference(world.game(), truths[nth], copies[nth], Sight::public_only))
      return violation(truths[nth], *field);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Violation> check_partial_views(const Trial& trial) {
  const std::unique_ptr<Simulation> world = trial.make_world();
  RegionDelivery delivery(*world);
  std::deque<Client> clients;
  for (size_t viewer = 0; viewer < viewers; ++viewer) {
    const auto player = static_cast<Player>(viewer + 1);
    delivery.add(viewer, player);
    (void)clients.emplace_back(std::vector{&trial.game}).receive(protocol::opening_frame(*world, player));
  }
  Random random(world->charter().seed);
  for (Tick tick = 0; tick < trial.ticks; ++tick) {
    for (size_t viewer = 0; tick % ticks_per_view == 0 && viewer < viewers; ++viewer)
      delivery.set_view(viewer, random_view(*world, random));
    world->step(scripted_inputs(Survey(*world)));
    delivery.observe_step();
    world->commit();
    for (const auto& [viewer, packet] : delivery.finish_tick()) {
      Client& client = clients[viewer];
      if (!client.receive(protocol::tick_frame({}, packet.bits)) || client.replica() == nullptr)
        return Violation{"world", "", fmt::format("on tick {}, a client failed: {}", world->tick(), client.failure())};
      for (const RegionKey& key : dynamic_cast<const MapReplica&>(*client.replica()).state().known()) {
        if (auto violation = mispredicted(*world, client.replica()->world(), key)) return violation;
      }
    }
  }
  return std::nullopt;
}

}  // namespace myriad::author
