// One cell of the world: its entities as the last tick left them, and the buffers that the next tick fills.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "myriad/detail/query.h"
#include "myriad/nav/ground_window.h"
#include "sim/space/body_index.h"
#include "sim/storage/entity_copy.h"
#include "sim/storage/rows.h"

namespace myriad {

struct Game;

struct Table {
  explicit Table(uint32_t stride) : rows(stride), next_rows(stride) {}

  std::span<const NearMessage> near_messages_of(Id sender) const;

  Rows rows;
  std::vector<NearMessage> near_messages;  // In order of sender, then as sent.
  Rows next_rows;
  std::vector<NearMessage> next_near_messages;
  bool next_differs = false;
};

// What one entity became on this tick, and the regions without which it might have become something else.
struct EntityUpdate {
  uint32_t rank = 0;  // Before the tick, in the table of the entity's kind.
  RegionMask witnesses = 0;
  EntityCopy entity;
};

struct IncomingMail {
  Id to = Id::none;
  const FarMessage* far_message = nullptr;
};

struct RegionState;

// An entity that has left a region, or is entering one.
struct EntityLocation {
  RegionState* region = nullptr;
  Id id = Id::none;
  Player owner = 0;
};

struct OwnerCount {
  Player owner = 0;
  uint32_t count = 0;
};

// What a region's neighbours look at. It comes first, since each further cache line is a wait for every one of them.
struct RegionHotState {
  Bounds bounds;
  // Where the entities that changed on this tick were, and are.
  Bounds changed_bounds;
  Tick changed_at = 0;
  Tick next_timer_at = 0;  // When its earliest timer is due; zero without one.
  uint64_t revision = 0;   // Of the world, when this region last changed.
  uint64_t kinds = 0;      // A bit for each that it holds, modulo 64.
  std::optional<Player> sole_owner;
  bool owned = true;                      // Otherwise a read-only copy of another partition's.
  bool stepped = false;                   // Or about to be, on the tick in progress.
  std::atomic<int8_t> steps_awaited = 0;  // See `release_old_rows`.
  std::vector<Table> tables;              // By kind.
};

struct RegionState : RegionHotState, Region {
  RegionState(const Game& game, RegionKey place);

  struct Slot {
    size_t kind = 0;
    uint32_t rank = 0;
  };
  std::optional<Slot> slot_of(Id id) const;
  const Head& row(Slot slot) const { return tables[slot.kind].rows[slot.rank]; }
  uint32_t population() const;
  std::vector<EntityCopy> entity_copies() const;
  // The sum of its entities' hashes. Kept until the region changes; one thread at a time.
  uint64_t hash(const Game& game, Sight sight) const;

  // Makes the step's results current. It may come before the commit, once nothing will read the previous tick here.
  void swap_buffers();
  // That, if it is still to do, and then the arrivals.
  void commit(BufferPool& pool);
  void release_next_rows(BufferPool& pool);
  // Never false of a kind that it held at its last commit.
  bool may_hold(size_t kind) const { return (kinds >> (kind % 64) & 1U) != 0; }

  std::span<RegionState* const> neighbours() const { return {around.data(), bodies ? cells_around : regions_around}; }

  std::unique_ptr<BodyIndex> bodies;                // Only in space.
  std::array<RegionState*, cells_around> around{};  // By side. Null where there is none.
  std::vector<OwnerCount> owners;
  // Every sleeper's wake check must run on its next step, and not only those near something that changed.
  bool needs_all_wake_checks = false;
  RegionMask unknown_to_a_viewer = 0;
  std::unique_ptr<GroundWindow> ground;

  // The tick in progress.
  std::vector<IncomingMail> mail;         // Grouped by far message, in the order they were posted.
  std::vector<EntityUpdate> corrections;  // On a client, to use instead of running the rule. In order of kind and rank.
  std::vector<EntityUpdate> unpredictable;  // On a server, those that some viewer cannot predict. In the same order.
  std::vector<EntityCopy> arrivals;
  Bounds next_bounds;
  Bounds next_changed_bounds;
  bool next_differs = false;
  bool needs_next_tick = false;  // Needs its next tick, whatever its neighbours do.

 private:
  mutable std::array<std::optional<uint64_t>, 2> hashes_;
};

}  // namespace myriad
