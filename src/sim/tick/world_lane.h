// What each of a world's threads keeps to itself.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "sim/storage/prefetch.h"
#include "sim/world.h"

namespace myriad {

// Z-order, so that a region's neighbours are usually still in the cache when its turn comes.
inline uint64_t stepping_order(const RegionKey& key) {
  const auto spread = [](int32_t coordinate) {
    uint64_t bits = static_cast<uint32_t>(coordinate);
    bits = (bits | bits << 16U) & 0x0000ffff0000ffffULL;
    bits = (bits | bits << 8U) & 0x00ff00ff00ff00ffULL;
    bits = (bits | bits << 4U) & 0x0f0f0f0f0f0f0f0fULL;
    bits = (bits | bits << 2U) & 0x3333333333333333ULL;
    return (bits | bits << 1U) & 0x5555555555555555ULL;
  };
  return (spread(key.x) | spread(key.y) << 1U) << 4U | (static_cast<uint32_t>(key.z) & 15U);
}

// Starts fetching what the regions after the first will need. A large world has left the cache since its last tick.
inline void prefetch_regions(std::span<Region* const> coming) {
  if (coming.size() > 4) prefetch_all(*coming[4]);
  if (coming.size() > 2) prefetch_bytes(std::as_bytes(std::span(coming[2]->tables)));
}

struct alignas(64) World::Lane {
  explicit Lane(const World& world)
      : stepper(world.game_, world.charter_.seed, world.charter_.settings.data(), world.records_, world.terrain_) {}

  RegionStepper stepper;
  std::unique_ptr<Navigator> navigator;

  // Filled by the commit.
  std::vector<const Region*> changed;
  std::vector<std::pair<uint64_t, Region*>> scheduled;
  std::vector<const Region*> alarmed;
  std::vector<Region*> deserted;
};

}  // namespace myriad
