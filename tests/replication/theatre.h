// A world, its delivery and some clients, with no network between them.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "client/client.h"
#include "client/view/draw_list.h"
#include "myriad/fixed/random.h"
#include "replication/interest/interest.h"
#include "replication/predicted/region_delivery.h"
#include "schema/inspect.h"
#include "support/replicas.h"

namespace myriad::testing {

// In words; empty when the replica's region is the server's, secrets aside.
inline std::string difference_in(const Simulation& server, const Simulation& replica, const RegionKey& key) {
  const auto entity_copies = [&](const Simulation& world) {
    const RegionState* region = world.regions().find(key);
    return region == nullptr ? std::vector<EntityCopy>() : region->entity_copies();
  };
  const std::vector<EntityCopy> expected = entity_copies(server);
  const std::vector<EntityCopy> found = entity_copies(replica);
  if (expected.size() != found.size()) return "the number of entities";
  for (size_t i = 0; i < expected.size(); ++i) {
    if (auto field = first_difference(type_of<Head>(), &expected[i].head(), &found[i].head())) return *field;
    const Type& type = *server.game().kinds[expected[i].kind()].type;
    if (auto field =
            first_difference(type, state_of(expected[i].head()), state_of(found[i].head()), Sight::public_only))
      return *field;
    const auto same_note = [](const NearMessage& a, const NearMessage& b) {
      return a.to == b.to && a.due == b.due && a.at == b.at && a.owner == b.owner && &a.body.type() == &b.body.type() &&
             same_value(a.body.type(), a.body.data(), b.body.data(), Sight::public_only);
    };
    if (!std::ranges::equal(expected[i].near_messages, found[i].near_messages, same_note)) return "messages in flight";
  }
  for (size_t side = 0; side < regions_around; ++side) {
    const ChunkKey chunk = key.beside(side).chunk();
    if (server.terrain().chunk(chunk) != replica.terrain().chunk(chunk)) return "the ground";
  }
  return "";
}

// Nothing that a client asks for is passed on, so there is no healing unless a test does it.
class Theatre {
 public:
  explicit Theatre(Simulation& shown, ReplicationOptions options = {.bytes_per_second = 1'000'000})
      : world(shown), delivery(shown, options) {}

  // Viewer n is player n + 1.
  void add_viewer() {
    Client& client = clients.emplace_back(std::vector{&world.game()});
    EXPECT_TRUE(client.receive(delivery.add(clients.size() - 1, static_cast<Player>(clients.size()))));
    bytes.push_back(0);
    frames.emplace_back();
  }
  // One that is shown what its player's entities see, as on a server.
  void add_player(Player player, Interest::Scope scope = Interest::Scope::sight) {
    const ViewerId viewer = clients.size();
    EXPECT_TRUE(clients.emplace_back(std::vector{&world.game()}).receive(delivery.add(viewer, player)));
    bytes.push_back(0);
    frames.emplace_back();
    players_.emplace(viewer, Seated{player, Interest(player, scope), {}});
  }

  // What such a viewer's page would draw.
  std::map<Id, EntityView> in_sight(ViewerId viewer = 0) {
    Seated& seated = players_.at(viewer);
    std::map<Id, EntityView> drawn;
    clients[viewer].replica()->fill(seated.draw_list, seated.player);
    for (const EntityView& entity : seated.draw_list.entities) {
      if (!entity.has(EntityView::in_sight)) continue;
      EXPECT_TRUE(drawn.emplace(entity.id, entity).second) << "an entity is there twice";
    }
    return drawn;
  }
  const std::string& name(uint32_t number) const { return players_.at(0).draw_list.names.all().at(number); }

  // The most bytes that a socket would have carried in two seconds, both ends included.
  size_t busiest_two_seconds(ViewerId viewer = 0) const {
    size_t most = 0;
    for (Tick end = 0; end <= world.tick(); ++end) most = std::max(most, two_seconds_until(end, viewer));
    return most;
  }
  size_t two_seconds_until(Tick end, ViewerId viewer = 0) const {
    const Tick start = end - std::min(end, 2 * static_cast<Tick>(world.game().ticks_per_second));
    size_t sum = 0;
    for (auto sent = framed_.lower_bound({viewer, start}); sent != framed_.upper_bound({viewer, end}); ++sent)
      sum += sent->second;
    return sum;
  }

  // Each region of the square is in or out at random.
  void shuffle_view(ViewerId viewer, Random& random, int32_t first, int32_t side) {
    std::vector<RegionKey> view;
    const uint32_t share = 1 + random.below(4);
    for (int32_t cell = 0; cell < side * side; ++cell) {
      if (random.chance(share, 5)) view.push_back({.y = first + cell / side, .x = first + cell % side});
    }
    delivery.set_view(viewer, view);
  }

  void advance(std::vector<Input> inputs = {}) {
    world.step(std::move(inputs));
    for (RegionState* region : world.stepped_regions()) {
      for (EntityUpdate& outcome : region->unpredictable)
        outcome.witnesses &= static_cast<RegionMask>(~witnesses_dropped);
    }
    delivery.observe_step();
    world.commit();
    for (auto& [viewer, seated] : players_) {
      if (seated.interest.update(world, delivery.is_over_budget(viewer)))
        delivery.set_view(viewer, seated.interest.regions());
    }
    for (const Packet& packet : delivery.finish_tick()) {
      EXPECT_TRUE(clients[packet.viewer].receive(packet.frame)) << clients[packet.viewer].failure();
      bytes[packet.viewer] += packet.frame.size();
      frames[packet.viewer].push_back(packet.frame);
      framed_[{packet.viewer, world.tick()}] += packet.frame.size() + 4;
    }
  }

  // Over every known region of every client.
  std::string first_difference() const {
    for (const Client& client : clients) {
      if (client.replica() == nullptr) return client.failure();
      for (const RegionKey& key : map_of(client)->known()) {
        const std::string what = difference_in(world, client.replica()->world(), key);
        if (!what.empty())
          return what + " in region " + std::to_string(key.x) + "," + std::to_string(key.y) + " at tick " +
                 std::to_string(world.tick());
      }
    }
    return "";
  }

  Simulation& world;
  RegionDelivery delivery;
  std::deque<Client> clients;
  std::vector<size_t> bytes;
  std::vector<std::vector<std::string>> frames;
  RegionMask witnesses_dropped = 0;  // A fault to plant.

 private:
  struct Seated {
    Player player;
    Interest interest;
    DrawList draw_list;
  };
  std::map<ViewerId, Seated> players_;
  std::map<std::pair<ViewerId, Tick>, size_t> framed_;
};

}  // namespace myriad::testing
