// The parts of a world as they travel between processes. Both sides must name the same tick.
#pragma once

#include <functional>
#include <memory>

#include "cluster/wire.h"
#include "schema/migration_report.h"
#include "sim/arbiter.h"

namespace myriad::cluster {

// Each `add` appends to a run, which `end` closes and the reader's call of that name takes whole.
class CargoWriter {
 public:
  CargoWriter(const Game& game, Tick tick) : game_(game), tick_(tick) {}

  void add_region(const Region& region);
  // Some of a region's entities, in order of kind. They are read as a region.
  void add_entities(const RegionKey& key, std::span<const Parcel> entities);
  void add_strip(const Region& region, std::span<const Parcel> entities);
  // A null state says that there is none.
  void add_service(Id id, const void* state);
  void add_traveller(const Traveller& traveller);
  void add_notice(const Notice& notice);
  void end() { bits.flag(false); }

  void letters(std::span<const Letter> letters);
  void verdicts(const Verdicts& verdicts);

  BitWriter bits;

 private:
  const Game& game_;
  Tick tick_;
};

class CargoReader {
 public:
  // What `Relocation::beside` points at.
  using Landmarks = std::vector<std::unique_ptr<Entity<RigidBody>>>;

  CargoReader(const Game& game, Tick tick, std::string bytes)
      : game_(game), tick_(tick), bytes_(std::move(bytes)), bits(bytes_) {}
  CargoReader(const CargoReader&) = delete;
  CargoReader& operator=(const CargoReader&) = delete;
  ~CargoReader() = default;

  void regions(const std::function<void(const RegionKey&, std::vector<Parcel>)>& take);
  void regions(World& into);
  void strips(World& into);
  std::vector<Id> services(World& into);
  void travellers(std::vector<Traveller>& into);
  void notices(std::vector<Notice>& into);
  void letters(std::vector<Letter>& into);
  Verdicts verdicts(Landmarks& landmarks);

 private:
  const Game& game_;
  Tick tick_;
  std::string bytes_;

 public:
  BitReader bits;
};

// What a copy of a world without its regions takes along.
struct Luggage {
  bool commons = false;   // The ground, letters, records and atlas, which every process holds.
  bool services = false;  // With the count of deaths.
};
std::unique_ptr<World> without_regions(const World& world, Luggage luggage);
// From its save. Throws a Refusal.
std::unique_ptr<World> world_from(const Game& game, std::string_view save, MigrationReport* report = nullptr);

}  // namespace myriad::cluster
