// A read-only look at a whole world between ticks, for commands, scripts and reports. It gives the same answers in
// the same order however the world is divided. On a client it covers the known regions.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/simulation.h"

namespace myriad {

class RemoteSource;

struct Found {
  const Head* head = nullptr;
  size_t kind = 0;

  // Null if it is of another kind.
  template <class State>
  const Entity<State>* as() const {
    return kind == detail::number_of<State> ? static_cast<const Entity<State>*>(head) : nullptr;
  }
};

struct Census {
  uint64_t entities = 0;
  uint64_t moving = 0;
  uint64_t idle = 0;
  uint64_t deaths = 0;
};

// The dead are left out of everything here but the hash.
class Survey {
 public:
  explicit Survey(const World& world) : parts_{&world} {}
  // With a remote, only one thread may use it.
  explicit Survey(std::vector<const World*> parts, RemoteSource* remote = nullptr)
      : parts_(std::move(parts)), remote_(remote) {}

  // Any partition, for what they all share: the game, the charter, the terrain and the tick.
  const World& world() const { return *parts_.front(); }
  const std::vector<const World*>& parts() const { return parts_; }
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(world().charter().settings.data());
  }

  template <class Record>
  const Record& record(Player player) const {
    return record_in<Record>(world().records(), player);
  }
  // Null until its first message, and on a client that holds only part of the world.
  template <class State>
  const State* service(Player player) const {
    return static_cast<const State*>(service(service_id<State>(player)));
  }

  // The region that an entity is in, for a dead one too.
  const Region* home_of(Id id) const;
  Found find(Id id) const;
  template <class State>
  const Entity<State>* find(Id id) const {
    return find(id).as<State>();
  }
  Look look(Found found) const;

  const Region* region(const RegionKey& key) const;
  // All three in ascending order of key. The first two include what entities hold: see `hold_of`.
  std::vector<const Region*> regions() const;
  std::vector<const Region*> regions_held_by(Player player) const;
  std::vector<const Region*> regions_touching(const Bounds& box) const;

  template <class Visit>
  static void each_in(const Region& region, Visit visit) {
    for (size_t kind = 0; kind < region.tables.size(); ++kind) {
      const Rows& rows = region.tables[kind].rows;
      for (uint32_t rank = 0; rank < rows.size(); ++rank) {
        if (!rows[rank].gone) visit(Found{&rows[rank], kind});
      }
    }
  }
  template <class State, class Visit>
  void each_owned(Player player, Visit visit) const {
    for (const Region* region : regions_held_by(player)) {
      const Rows& rows = region->tables[detail::number_of<State>].rows;
      for (uint32_t rank = 0; rank < rows.size(); ++rank) {
        if (rows[rank].owner == player && !rows[rank].gone) visit(static_cast<const Entity<State>&>(rows[rank]));
      }
    }
  }
  std::vector<Found> in_box(const Bounds& box) const;
  std::vector<Found> in_circle(Point centre, int32_t radius) const;

  // None for an entity that is not held.
  Id holder_of(Id id) const;
  // The entity itself, if it is not held.
  Found outermost(Id id) const;
  std::vector<Found> contents(Id holder) const;
  Stowage stowage(Found found) const;
  uint32_t bulk_of(std::span<const Found> entities) const;
  // A container is open to its owner. One that is nobody's is open to whoever its own holder is open to.
  bool is_open_to(Player player, Id holder) const;
  // The player's entities that are held, and whatever of nobody's is inside those.
  std::vector<Found> held_by(Player player) const;
  // Empty on a client that holds only part of the world.
  const Atlas& atlas() const;
  std::vector<const Region*> regions_of(const Chart& chart) const;
  std::vector<Found> on_map(const Chart& chart) const;

  // The player, then those whose entities the player sees through.
  std::vector<Player> sharing_sight_with(Player player) const;
  // Whether one of their entities has the point within the game's sight.
  bool sees(Player player, Point at) const;
  // One that is held is seen by its owner, and by whoever its holder is open to.
  bool sees(Player player, Found found) const;
  // Their entities, and those that these see, leaving out all that are held.
  std::vector<Found> seen_by(Player player) const;

  Census census() const;
  // An order-independent sum over entities, services, pending far messages and stored ground.
  uint64_t hash() const;
  // Its terms for the regions and services that these parts step. The rest is the same in every partition.
  uint64_t hash_of_share() const;

 private:
  const void* service(Id id) const;
  bool has_eyes_near(std::span<const Player> party, Point at, int32_t radius) const;
  int32_t seen_from(Found found) const;

  std::vector<const World*> parts_;
  RemoteSource* remote_ = nullptr;
};

}  // namespace myriad
