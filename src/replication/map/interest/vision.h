// What one player sees, for all of that player's viewers. It looks again only where an entity or an eye has changed.
// An entity's motion is worked out from the time that it has been in sight, so it carries no hidden history.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/map/sight_sources.h"
#include "replication/map/interest/sample_table.h"
#include "sim/storage/id_map.h"

namespace myriad {

struct SeenEntity {
  const Sample* sample = nullptr;  // Null once it is out of sight. One that has died keeps it for that tick.
  Id id = Id::none;
  Player owner = 0;
  Point at;
  Point last_step;  // On the tick `moved_at`.
  Tick moved_at = 0;
  Tick acted_at = 0;  // It moved or struck.
  Tick seen_at = 0;
  uint8_t steady_steps = 0;  // How many in a row were much like the one before.
  bool restyled = false;     // On this tick, if it is among the changes.

  bool is_in_sight() const { return sample != nullptr && !sample->gone; }
  bool has_died() const { return sample != nullptr && sample->gone; }
  Point step_on(Tick now) const { return moved_at == now ? last_step : Point{}; }
};

class Vision {
 public:
  // An entity's place here, for as long as it is in sight. The numbers depend on things that the player cannot see.
  using Slot = uint32_t;
  static constexpr Slot no_slot = UINT32_MAX;

  Vision(const Simulation& world, SampleTable& samples, Player player)
      : world_(world), samples_(samples), player_(player) {}
  Vision(const Vision&) = delete;
  Vision& operator=(const Vision&) = delete;
  ~Vision();

  // After each tick, in this order, with the table's update before the last. Only the second is for one thread at a
  // time.
  void find_eyes();
  void watch_regions();
  void look();

  // The player, then those whose sight the player shares.
  std::span<const Player> party() const { return party_; }
  std::span<const SeenEntity> entities() const { return entities_; }
  Slot slot_of(Id id) const { return slots_.find(id); }
  bool sees_an_entity_of(Player owner) const { return owners_.contains(owner); }
  bool sees_into(const RegionKey& key) const { return viewed_.contains(key); }
  std::vector<RegionKey> viewed_regions() const;
  // Those of the tiles whose centres are in sight, in a region that it sees into. Viewers may ask at the same time.
  ChunkBits tiles_in_sight(const RegionKey& key, const ChunkBits& tiles) const;

  // On this tick, each in no particular order.
  // The entities that came, changed, died or left.
  std::span<const Slot> changes() const { return changes_; }
  // The owners of whom nothing was in sight before.
  std::span<const Player> new_owners() const { return new_owners_; }
  // The regions where an eye has come, moved or gone.
  std::span<const RegionKey> regions_seen_anew() const { return seen_anew_; }

 private:
  struct Eyes {
    uint64_t revision = 0;
    std::vector<Point> points;
    Bounds reach;  // Of their sight.
    bool is_held = false;
  };
  struct ViewedRegion {
    const RegionSamples* samples = nullptr;
    uint64_t version = 0;
    std::vector<Slot> slots;  // By sample.
    bool eyes_changed = true;
  };

  bool is_in_party(Player owner) const { return std::ranges::find(party_, owner) != party_.end(); }
  void update_eyes(const RegionState& region, Eyes& eyes);
  void note_eye_change(const RegionKey& key, const Bounds& reach);
  bool has_eyes_on(const RegionKey& key) const;
  protocol::SightGrid eyes_on(const RegionKey& key) const;
  void scan(const RegionKey& key, ViewedRegion& viewed);
  Slot add(const Sample& sample);
  void follow(Slot slot, const Sample& sample, bool is_new_sample);
  void count(Player owner, int32_t change);

  const Simulation& world_;
  SampleTable& samples_;
  Player player_;
  std::vector<Player> party_;
  std::map<RegionKey, Eyes> eyes_;
  std::map<RegionKey, ViewedRegion> viewed_;
  std::vector<SeenEntity> entities_;
  std::vector<Slot> free_slots_;
  IdMap<Slot, no_slot> slots_;
  std::unordered_map<Player, uint32_t> owners_;

  // The tick in progress.
  std::vector<RegionKey> seen_anew_;
  std::vector<Slot> maybe_lost_;
  std::vector<Slot> lost_;
  std::vector<Slot> changes_;
  std::vector<Player> new_owners_;
};

}  // namespace myriad
