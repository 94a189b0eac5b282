// What there is to draw on one tick, as one packed array that another language can read in place.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/replica/replica.h"

namespace myriad {

// Twenty-two 32-bit words, in the same order on every target. web/src/net/snapshot.ts reads them.
struct Sighting {
  enum Flag : uint8_t { in_sight = 1, moved = 2, striking = 4, idle = 8, dying = 16, veiled = 32 };

  Id id = Id::none;
  Id target = Id::none;
  Point at;
  Player owner = 0;
  uint32_t kind = 0;  // This and `activity` are places in `Snapshot::names`.
  uint32_t activity = 0;
  int32_t radius = 0;
  int32_t health = 0;
  int32_t most_health = 0;
  uint32_t flags = 0;
  uint32_t variant = 0;
  uint32_t progress = 0;
  Player banner = 0;
  std::array<int32_t, most_details> details{};  // For the viewer's own.
};
static_assert(sizeof(Sighting) == 88);

class Snapshot {
 public:
  // Every entity that the replica holds, with those that died on its last tick. Valid until the next call.
  std::span<const Sighting> take(const Replica& replica, Player viewer);
  // The same for a whole world. Viewer 0 sees all of it.
  std::span<const Sighting> take(const World& world, Player viewer);
  // It only grows. The first is empty, and stands for what the viewer is not shown.
  const std::vector<std::string>& names() const { return names_; }

 private:
  void add_predicted(const World& world, Player viewer);
  void add_streamed(const Replica& replica, const Streamed::Entry& entry);
  void keep_afterimages(const Replica& replica, Player viewer);
  void add_afterimages(Tick now);
  void mark_in_sight(const World& world, Player viewer, size_t count);
  uint32_t number_for(std::string_view name);

  std::vector<Sighting> sightings_;
  std::vector<RegionKey> known_;
  // What was in sight in a region that has been lost stands still until it is streamed, or until this tick.
  std::map<Id, std::pair<Tick, Sighting>> afterimages_;
  std::vector<std::string> names_ = {""};
};

}  // namespace myriad
