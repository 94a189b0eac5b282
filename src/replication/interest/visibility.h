// What one player sees in the regions that are streamed to it, kept up to date by scanning only where something
// changed. What it reports depends on nothing that the player cannot see, even in its order.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "protocol/world/sight_sources.h"
#include "protocol/world/stream.h"
#include "sim/query/region_lookup.h"

namespace myriad {

// The entities of the party, a player and its allies, that are in or beside these regions, which are in ascending
// order.
protocol::SightSources sight_sources_near(const Simulation& world, std::span<const Player> party,
                                          std::span<const RegionKey> regions);

// An entity that is in sight, or that the client has yet to be told has left it.
struct VisibleEntity {
  Id id = Id::none;
  protocol::Appearance now;
  bool in_sight = false;
  bool died = false;
  bool striking = false;
  bool near = false;  // Within half the sight range of one of the party.
  bool dirty = false;

  // The stream's own.
  bool strike_unsent = false;
  std::optional<uint32_t> handle;
  uint32_t ticks_waited = 0;
  uint32_t ticks_move_waited = 0;
  protocol::Appearance sent;
};

class Visibility {
 public:
  explicit Visibility(Player player) : player_(player) {}

  // In ascending order.
  void set_regions(std::vector<RegionKey> regions) { regions_ = std::move(regions); }
  // For when appearances may have changed though no entity has.
  void invalidate();
  // Returns the regions that it scanned, in ascending order.
  std::vector<RegionKey> update(const Simulation& world);

  bool is_idle() const { return regions_.empty() && scanned_.empty() && entities_.empty(); }
  std::span<const Player> party() const { return party_; }
  // The first is empty.
  const std::vector<std::string>& names() const { return names_; }
  const VisibleEntity* find(Id id) const;
  // Those that may have changed, in no particular order. The caller takes out, and unmarks, those it is done with.
  std::vector<VisibleEntity*>& dirty() { return dirty_; }
  // Only once it is out of sight.
  void forget(const VisibleEntity& entity) { entities_.erase(Id(entity.id)); }

 private:
  struct ScannedRegion {
    std::optional<uint64_t> stamp;
    std::vector<VisibleEntity*> seen;
  };

  void mark_dirty(VisibleEntity& entity);
  void lose_sight_of(ScannedRegion& scanned);
  void scan(const Survey& survey, const RegionState& region, protocol::SightSources& eyes, ScannedRegion& scanned);
  void record(VisibleEntity& entity, const Head& head, const Look& look);
  uint32_t number_for(std::string_view name, uint32_t last);

  Player player_;
  std::vector<Player> party_;
  std::vector<RegionKey> regions_;
  std::map<RegionKey, ScannedRegion> scanned_;
  std::unordered_map<Id, VisibleEntity> entities_;
  std::vector<VisibleEntity*> dirty_;
  std::vector<std::string> names_ = {""};
};

}  // namespace myriad
