// The parts of a world as they travel between processes. Both sides must name the same tick.
#pragma once

#include <functional>
#include <memory>

#include "cluster/transport/wire.h"
#include "schema/migration_report.h"
#include "sim/places/arbiter.h"

namespace myriad::cluster {

// Each `add` appends to a run, which `end` closes and the reader's call of that name takes whole.
class WorldPartWriter {
 public:
  WorldPartWriter(const Game& game, Tick tick) : game_(game), tick_(tick) {}

  void add_region(const Region& region);
  // Some of a region's entities, in order of kind. They are read as a region.
  void add_entities(const RegionKey& key, std::span<const EntityCopy> entities);
  void add_strip(const Region& region, std::span<const EntityCopy> entities);
  // A null state says that there is none.
  void add_service(Id id, const void* state);
  void add_crossing(const BorderCrossing& crossing);
  void add_notice(const Notice& notice);
  void end() { bits.flag(false); }

  void far_messages(std::span<const FarMessage> far_messages);
  void verdicts(const Verdicts& verdicts);

  BitWriter bits;

 private:
  const Game& game_;
  Tick tick_;
};

class WorldPartReader {
 public:
  // What `Relocation::beside` points at.
  using Landmarks = std::vector<std::unique_ptr<Entity<RigidBody>>>;

  WorldPartReader(const Game& game, Tick tick, std::string bytes)
      : game_(game), tick_(tick), bytes_(std::move(bytes)), bits(bytes_) {}
  WorldPartReader(const WorldPartReader&) = delete;
  WorldPartReader& operator=(const WorldPartReader&) = delete;
  ~WorldPartReader() = default;

  void regions(const std::function<void(const RegionKey&, std::vector<EntityCopy>)>& take);
  void regions(World& into);
  void strips(World& into);
  std::vector<Id> services(World& into);
  void crossings(std::vector<BorderCrossing>& into);
  void notices(std::vector<Notice>& into);
  void far_messages(std::vector<FarMessage>& into);
  Verdicts verdicts(Landmarks& landmarks);

 private:
  const Game& game_;
  Tick tick_;
  std::string bytes_;

 public:
  BitReader bits;
};

// What a copy of a world without its regions takes along.
struct CopiedParts {
  bool commons = false;   // The ground, far messages, records and atlas, which every process holds.
  bool services = false;  // With the count of deaths.
};
std::unique_ptr<World> without_regions(const World& world, CopiedParts copied);
// From its save. Throws a Refusal.
std::unique_ptr<World> world_from(const Game& game, std::string_view save, MigrationReport* report = nullptr);

}  // namespace myriad::cluster
