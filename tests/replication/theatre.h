// A world, its replication and some clients, with no network between them.
#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "client/client.h"
#include "client/view/draw_list.h"
#include "myriad/fixed/random.h"
#include "protocol/session/frames.h"
#include "replication/map/map_replicator.h"
#include "support/replicas.h"

namespace myriad::testing {

inline constexpr ReplicationMode by_default = {};
inline constexpr ReplicationMode all_streamed = {Fog::strict, Delivery::streamed};
inline constexpr ReplicationMode open_fog = {Fog::open};
inline constexpr ReplicationMode open_and_streamed = {Fog::open, Delivery::streamed};

inline std::vector<EntityCopy> entities_in(const Simulation& world, const RegionKey& key) {
  const RegionState* region = world.regions().find(key);
  return region == nullptr ? std::vector<EntityCopy>() : region->entity_copies();
}

// In words; empty when the replica's region is the server's, secrets aside.
inline std::string difference_in(const Simulation& server, const Simulation& replica, const RegionKey& key) {
  const std::vector<EntityCopy> expected = entities_in(server, key);
  const std::vector<EntityCopy> found = entities_in(replica, key);
  if (expected.size() != found.size()) return "the number of entities";
  for (size_t i = 0; i < expected.size(); ++i) {
    if (auto field = first_difference(server.game(), expected[i], found[i], Sight::public_only)) return *field;
  }
  for (size_t side = 0; side < regions_around; ++side) {
    const ChunkKey chunk = key.beside(side).chunk();
    if (server.terrain().chunk(chunk) != replica.terrain().chunk(chunk)) return "the ground";
  }
  return "";
}

// In words; empty when each living entity that the client predicts is the server's, with its secrets and timers.
inline std::string difference_in_own(const Simulation& server, const StreamedMap& stream) {
  const auto with_timers = [](const Simulation& world, Id id) {
    const RegionState& region = *world.regions().directory().find(id);
    const RegionState::Slot slot = region.slot_of(id).value_or(RegionState::Slot());
    const Table& table = region.tables[slot.kind];
    EntityCopy entity(slot.kind, table.rows.stride(), region.row(slot), table.near_messages_of(id));
    std::erase_if(entity.near_messages, [&](const NearMessage& message) { return message.to != id; });
    return entity;
  };
  size_t living = 0;
  for (const Id id : stream.predicted()) {
    const bool lives = Survey(server).find(id).head != nullptr;
    if (lives != (Survey(stream.world()).find(id).head != nullptr)) return "whether an entity lives";
    if (!lives) continue;
    ++living;
    if (auto field = first_difference(server.game(), with_timers(server, id), with_timers(stream.world(), id)))
      return *field;
  }
  return living == Survey(stream.world()).census().entities ? "" : "the number of entities";
}

// Clients, and what they have been sent. Nothing that one asks for is passed on, so there is no healing unless a test
// does it.
class Audience {
 public:
  explicit Audience(Simulation& shown) : world(shown) {}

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

  // Over all that every client predicts.
  std::string first_difference() const {
    for (const Client& client : clients) {
      if (client.replica() == nullptr) return client.failure();
      std::string what = stream_of(client) != nullptr ? difference_in_own(world, *stream_of(client)) : "";
      for (const RegionKey& key : map_of(client)->known()) {
        if (what.empty()) what = difference_in(world, client.replica()->world(), key);
      }
      if (!what.empty()) return what + " at tick " + std::to_string(world.tick());
    }
    return "";
  }

  Simulation& world;
  std::deque<Client> clients;
  std::vector<size_t> bytes;
  std::vector<std::vector<std::string>> frames;
  std::function<void()> after_step;  // To plant a fault.

 protected:
  void open(const std::string& opening) {
    EXPECT_TRUE(clients.emplace_back(std::vector{&world.game()}).receive(opening));
    bytes.push_back(0);
    frames.emplace_back();
  }
  void step(std::vector<Input> inputs) {
    world.step(std::move(inputs));
    if (after_step) after_step();
  }
  void deliver(ViewerId viewer, const std::string& frame) {
    EXPECT_TRUE(clients[viewer].receive(frame)) << clients[viewer].failure();
    bytes[viewer] += frame.size();
    frames[viewer].push_back(frame);
    framed_[{viewer, world.tick()}] += frame.size() + 4;
  }

 private:
  std::map<std::pair<ViewerId, Tick>, size_t> framed_;
};

// Each client is shown what its player's entities see, as on a server.
class Theatre : public Audience {
 public:
  explicit Theatre(Simulation& shown, const ReplicationOptions& options = {})
      : Audience(shown), replicator(shown, options) {}

  void add_player(Player player, bool streamed = false) {
    open(replicator.add_viewer({.id = clients.size(), .player = player, .streamed = streamed}, {}));
    seats_.push_back({player, {}});
  }

  void advance(std::vector<Input> inputs = {}) {
    step(std::move(inputs));
    replicator.observe_step();
    world.commit();
    replicator.update_interest();
    for (const Packet& packet : replicator.finish_tick()) deliver(packet.viewer, packet.frame);
  }

  // What a viewer's page would draw.
  std::map<Id, EntityView> in_sight(ViewerId viewer = 0) {
    Seat& seat = seats_.at(viewer);
    std::map<Id, EntityView> drawn;
    clients[viewer].replica()->fill(seat.draw_list, seat.player);
    for (const EntityView& entity : seat.draw_list.entities) {
      if (!entity.has(EntityView::in_sight)) continue;
      EXPECT_TRUE(drawn.emplace(entity.id, entity).second) << "an entity is there twice";
    }
    return drawn;
  }
  const std::string& name(uint32_t number) const { return seats_.at(0).draw_list.names.all().at(number); }

  // Passes on what the clients have asked for.
  void heal() {
    ViewSettings settings;
    for (ViewerId viewer = 0; viewer < clients.size(); ++viewer) {
      for (const std::string& frame : clients[viewer].take_frames_to_send())
        replicator.handle({viewer, seats_[viewer].player}, settings,
                          *protocol::read_request_frame(world.game(), frame));
    }
  }

  MapReplicator replicator;

 private:
  struct Seat {
    Player player;
    DrawList draw_list;
  };
  std::deque<Seat> seats_;
};

// Each client predicts whichever regions a test gives it, with no budget.
class RegionTheatre : public Audience {
 public:
  explicit RegionTheatre(Simulation& shown) : Audience(shown), delivery(shown) {}

  // Viewer n is player n + 1.
  void add_viewer() {
    const auto player = static_cast<Player>(clients.size() + 1);
    delivery.add(clients.size(), player);
    open(protocol::opening_frame(world, player));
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
    step(std::move(inputs));
    for (RegionState* region : world.stepped_regions()) {
      for (EntityUpdate& outcome : region->unpredictable)
        outcome.witnesses &= static_cast<RegionMask>(~witnesses_dropped);
    }
    delivery.observe_step();
    world.commit();
    for (const auto& [viewer, packet] : delivery.finish_tick()) {
      deliver(viewer, protocol::tick_frame({}, packet.bits));
      stats += packet.stats;
    }
  }

  RegionDelivery delivery;
  ReplicationStats stats;
  RegionMask witnesses_dropped = 0;  // A fault to plant.
};

}  // namespace myriad::testing
