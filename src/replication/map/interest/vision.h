// What one player sees, for all of that player's viewers. It looks again only where an entity or an eye has changed.
// An entity's motion is worked out from the time that it has been in sight, so it carries no hidden history.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "replication/map/interest/eyes.h"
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
      : world_(world), samples_(samples), eyes_(world, player) {}
  Vision(const Vision&) = delete;
  Vision& operator=(const Vision&) = delete;
  ~Vision();

  // Call after each tick. Different players may look at the same time.
  void look();

  const Eyes& eyes() const { return eyes_; }
  std::span<const Player> party() const { return eyes_.party(); }
  std::span<const SeenEntity> entities() const { return entities_; }
  // None unless it is in sight.
  Slot slot_of(Id id) const {
    const Slot slot = slots_.find(id);
    return slot != no_slot && entities_[slot].is_in_sight() ? slot : no_slot;
  }
  // One that is in sight, or was until this tick.
  const SeenEntity& seen_lately(Id id) const { return entities_[slots_.find(id)]; }
  bool sees_an_entity_of(Player owner) const { return owners_.contains(owner); }
  bool sees_into(const RegionKey& key) const { return find(key) != nullptr; }
  // In order of key.
  template <class Visit>
  void each_region(Visit visit) const {
    for (const ViewedRegion& viewed : viewed_) visit(viewed.key);
  }
  // Those of the tiles whose centres are in sight, in a region that it sees into.
  ChunkBits tiles_in_sight(const RegionKey& key, const ChunkBits& tiles) const;

  // On this tick, each in no particular order.
  // The entities that came, changed, died or left.
  std::span<const Slot> changes() const { return changes_; }
  // The owners of whom nothing was in sight before.
  std::span<const Player> new_owners() const { return new_owners_; }
  std::span<const RegionKey> regions_newly_in_view() const { return newly_in_view_; }
  // Whether it sees into the region, and an eye has come, moved or gone there.
  bool sees_anew(const RegionKey& key) const;

 private:
  struct ViewedRegion : RegionInView {
    RegionSamples* samples = nullptr;
    uint64_t version = 0;
    bool is_seen_anew = false;
    bool has_other_eyes = true;
    std::vector<Slot> slots = {};  // By sample.
  };

  const ViewedRegion* find(const RegionKey& key) const;
  void change_view();
  void stop_viewing(const ViewedRegion& viewed);
  void scan(ViewedRegion& viewed);
  Slot add(const Sample& sample);
  void follow(Slot slot, const Sample& sample, bool is_new_sample);
  void count(Player owner, int32_t change);

  const Simulation& world_;
  SampleTable& samples_;
  Eyes eyes_;
  std::vector<ViewedRegion> viewed_;  // In order of key.
  std::vector<SeenEntity> entities_;
  std::vector<Slot> free_slots_;
  IdMap<Slot, no_slot> slots_;
  std::unordered_map<Player, uint32_t> owners_;

  // The tick in progress.
  std::vector<RegionKey> newly_in_view_;
  std::vector<Slot> maybe_lost_;
  std::vector<Slot> lost_;
  std::vector<Slot> changes_;
  std::vector<Player> new_owners_;
};

}  // namespace myriad
