// The parts of a world as they travel between partitions. Both sides must name the same tick.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/places/arbiter.h"
#include "sim/save/state_codec.h"

namespace myriad {

// What one partition asks another to send it a copy of.
struct RemoteQuery {
  std::vector<RegionKey> regions;
  std::vector<Id> entities;
  std::vector<Player> holdings;  // The regions where these players have entities.
  std::vector<Id> services;
  bool every_region = false;
  bool only_entities = false;  // Those that are named come without the rest of their regions.
};

// Each `add` appends to a list, which `end` closes and the reader's call of that name takes whole.
class WorldPartWriter {
 public:
  WorldPartWriter(const Game& game, Tick tick) : game_(game), tick_(tick) {}

  void add_region(const RegionState& region);
  // Some of a region's entities, in order of kind. They are read as a region.
  void add_entities(const RegionKey& key, std::span<const EntityCopy> entities);
  void add_border_copy(const RegionState& region, std::span<const EntityCopy> entities);
  // A null state says that there is none.
  void add_service(Id id, const void* state);
  void add_crossing(const BorderCrossing& crossing);
  void add_notice(const Notice& notice);
  void end() { bits.flag(false); }

  void far_messages(std::span<const FarMessage> far_messages);
  void arbitration(const Arbitration& decided);
  void query(const RemoteQuery& asked);

  BitWriter bits;

 private:
  const Game& game_;
  Tick tick_;
};

class WorldPartReader {
 public:
  WorldPartReader(const Game& game, Tick tick, std::string bytes)
      : game_(game), tick_(tick), bytes_(std::move(bytes)), bits(bytes_) {}
  WorldPartReader(const WorldPartReader&) = delete;
  WorldPartReader& operator=(const WorldPartReader&) = delete;
  ~WorldPartReader() = default;

  void regions(const std::function<void(const RegionKey&, std::vector<EntityCopy>)>& take);
  void regions(Simulation& into);
  void border_copies(Simulation& into);
  std::vector<Id> services(Simulation& into);
  void crossings(std::vector<BorderCrossing>& into);
  void notices(std::vector<Notice>& into);
  void far_messages(std::vector<FarMessage>& into);
  Arbitration arbitration();
  RemoteQuery query();

 private:
  const Game& game_;
  Tick tick_;
  std::string bytes_;

 public:
  BitReader bits;
};

}  // namespace myriad
