// Read-only access to a whole world between ticks, for commands, scripts and reports.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "myriad/detail/query.h"
#include "myriad/sim/look.h"
#include "myriad/sim/places.h"
#include "myriad/sim/region.h"
#include "myriad/sim/world.h"

namespace myriad {

class RemoteSource;
class Simulation;

// An entity of any kind.
struct Found {
  const Head* head = nullptr;  // Null if there is none.
  size_t kind = 0;

  // Null if it is of another kind.
  template <class State>
  const Entity<State>* as() const {
    return kind == detail::number_of<State> ? static_cast<const Entity<State>*>(head) : nullptr;
  }
};

// Counts of a world's entities. `deaths` is since the world began.
struct Census {
  uint64_t entities = 0;
  uint64_t moving = 0;
  uint64_t idle = 0;
  uint64_t deaths = 0;
};

// It gives the same answers in the same order however the world is divided among machines. On a client it covers the
// regions that the client knows. Dead entities are left out, and pointers last until the next tick.
class Survey {
 public:
  // For the engine. With a remote, only one thread may use it.
  explicit Survey(const Simulation& world);
  explicit Survey(std::vector<const Simulation*> parts, RemoteSource* remote = nullptr);
  const std::vector<const Simulation*>& parts() const { return parts_; }
  RemoteSource* remote() const { return remote_; }

  // The tick, the terrain, the seed and the seats.
  const World& world() const { return *world_; }
  // The type must be the one given to `Game::set_settings` or `set_balance`.
  template <class Settings>
  const Settings& settings() const {
    return *static_cast<const Settings*>(world().charter().settings.data());
  }
  // What a player has published, or a default-constructed record.
  template <class Record>
  const Record& record(Player player) const {
    return record_in<Record>(world().records(), player);
  }
  // A player's service. Null until its first message, and on a client that holds only part of the world.
  template <class State>
  const State* service(Player player) const {
    return static_cast<const State*>(service(service_id<State>(player)));
  }

  // An entity, wherever it is.
  Found find(Id id) const;
  // Null unless it exists and is of this kind.
  template <class State>
  const Entity<State>* find(Id id) const {
    return find(id).as<State>();
  }
  // What its kind's `look` returns.
  Look look(Found found) const;
  // Calls `visit` with each of a player's entities of one kind, including those in containers.
  template <class State, class Visit>
  void each_owned(Player player, Visit visit) const {
    for (const Region* region : regions_held_by(player)) {
      const detail::RowSpan rows = detail::rows_of(*region, detail::number_of<State>);
      for (uint32_t rank = 0; rank < rows.size; ++rank) {
        if (rows[rank].owner == player && !rows[rank].gone) visit(static_cast<const Entity<State>&>(rows[rank]));
      }
    }
  }
  // The entities that stand in an area of a tile map.
  std::vector<Found> in_box(const Bounds& box) const;
  std::vector<Found> in_circle(Point centre, int32_t radius) const;

  // Null where the world holds nothing.
  const Region* region(const RegionKey& key) const;
  // All of them, in ascending order of key. A container's contents are a region too: see `RegionKey::is_hold`.
  std::vector<const Region*> regions() const;
  // Those in which the player has an entity, in the same order.
  std::vector<const Region*> regions_held_by(Player player) const;
  // Calls `visit` with a `Found` for each entity in a region.
  template <class Visit>
  static void each_in(const Region& region, Visit visit) {
    const size_t kinds = detail::kind_count(region);
    for (size_t kind = 0; kind < kinds; ++kind) {
      const detail::RowSpan rows = detail::rows_of(region, kind);
      for (uint32_t rank = 0; rank < rows.size; ++rank) {
        if (!rows[rank].gone) visit(Found{&rows[rank], kind});
      }
    }
  }

  // The container that an entity is in, or none.
  Id holder_of(Id id) const;
  // Its outermost container, or the entity itself if it is in none.
  Found outermost(Id id) const;
  // What is directly inside a container.
  std::vector<Found> contents(Id holder) const;
  // What its kind's `stowage` returns.
  Stowage stowage(Found found) const;
  // How much room these take together.
  uint32_t bulk_of(std::span<const Found> entities) const;
  // A container is open to its owner. One that has no owner is open to whoever its own container is open to.
  bool is_open_to(Player player, Id holder) const;
  // The player's entities that are in containers, and whatever has no owner inside those.
  std::vector<Found> held_by(Player player) const;
  // The inner maps. Empty on a client that holds only part of the world.
  const Atlas& atlas() const;
  // The entities that stand on one of them.
  std::vector<Found> on_map(const Chart& chart) const;

  // The player, then those whose vision the player shares.
  std::vector<Player> sharing_sight_with(Player player) const;
  // Whether one of their entities has this point of a tile map within the game's sight.
  bool sees(Player player, Point at) const;
  // An entity in a container is seen by its owner, and by whoever the container is open to.
  bool sees(Player player, Found found) const;
  // Their entities and all that those see, leaving out what is in containers.
  std::vector<Found> seen_by(Player player) const;

  // How many entities there are.
  Census census() const;
  // The world's hash: a sum over entities, services, pending far messages and edited terrain.
  uint64_t hash() const;

 private:
  const void* service(Id id) const;

  std::vector<const Simulation*> parts_;
  const World* world_;
  RemoteSource* remote_ = nullptr;
};

// The entity that `Game::add_avatar` gave a player. Null while they have none.
template <class State>
const Entity<State>* avatar_of(const Survey& survey, Player player) {
  const Entity<State>* first = nullptr;
  survey.each_owned<State>(player, [&](const Entity<State>& owned) { first = first != nullptr ? first : &owned; });
  return first;
}

}  // namespace myriad
