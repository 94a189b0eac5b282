#include "sim/tick/region_store.h"

namespace myriad {

RegionState& RegionStore::find_or_add(const RegionKey& key) {
  if (RegionState* found = map_.find(key)) return *found;
  RegionState& region = map_.add(game_, key);
  region.owned = owns(key);
  if (const auto watch = watched_.find(key); watch != watched_.end()) region.unknown_to_a_viewer = watch->second;
  return region;
}

RegionState& RegionStore::add(const RegionKey& key, std::vector<EntityCopy> entities) {
  RegionState& region = find_or_add(key);
  for (const EntityCopy& entity : entities) map_.enrol(region, entity.head().id, entity.head().owner);
  region.arrivals = std::move(entities);
  BufferPool none;
  region.commit(none);
  region.revision = revision_;
  return region;
}

void RegionStore::watch(const RegionKey& key, RegionMask unknown_to_a_viewer) {
  if (unknown_to_a_viewer == 0) {
    watched_.erase(key);
  } else {
    watched_[key] = unknown_to_a_viewer;
  }
  if (RegionState* region = map_.find(key)) region->unknown_to_a_viewer = unknown_to_a_viewer;
}

void RegionStore::prepare_for_threads(size_t count) {
  while (buffer_pools_.size() < count) buffer_pools_.push_back(std::make_unique<PaddedBufferPool>());
}

void RegionStore::free_buffer_pools() {
  for (const auto& pool : buffer_pools_) *pool = {};
}

}  // namespace myriad
