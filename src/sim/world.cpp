// A world's upkeep between ticks. The tick itself is in world_step.cpp and world_commit.cpp.
#include "sim/world.h"

#include "sim/tick/world_lane.h"

namespace myriad {

World::World(const Game& game, Charter charter, const Terrain& terrain, Tick tick)
    : game_(game), charter_(std::move(charter)), terrain_(terrain), tick_(tick) {}

World::~World() = default;

Region& World::region_at(const RegionKey& key) {
  if (Region* found = regions_.find(key)) return *found;
  Region& region = regions_.add(game_, key);
  region.owned = owns(key);
  if (const auto watch = watched_.find(key); watch != watched_.end()) region.unknown_to_a_viewer = watch->second;
  return region;
}

void World::schedule(Region& region) {
  if (region.owned) scheduled_.emplace_back(stepping_order(region.key), &region);
}

void World::unsettle(Region& region) {
  region.unsettled = true;
  schedule(region);
}

void World::schedule_around(const RegionKey& key) {
  for (size_t side = 0; side < game_.sides_of(key); ++side) {
    if (Region* region = regions_.find(key.beside(side))) unsettle(*region);
  }
}

void World::schedule_alarm(const Region& region) {
  if (region.owned && region.alarm > tick_ + 1) alarms_.emplace(region.alarm, region.key);
}

void World::limit_to(Share share) {
  share_ = std::move(share);
  ++revision_;
  changed_.clear();
  std::erase_if(scheduled_, [&](const auto& entry) { return !owns(entry.second->key); });
  std::vector<RegionKey> dropped;
  for (Region* region : regions_.all()) {
    if (region->owned && owns(region->key)) continue;
    dropped.push_back(region->key);
    regions_.erase(*region);
  }
  for (const RegionKey& key : dropped) schedule_around(key);
  if (!share_.services) return;
  std::erase_if(backstage_.services, [&](const auto& entry) {
    return !game_.is_shared(entry.first) && !share_.services(player_of(entry.first));
  });
}

void World::put_region(const RegionKey& key, std::vector<EntityCopy> entities) {
  ++revision_;
  changed_.clear();
  if (Region* old = regions_.find(key)) {
    if (old->owned) std::erase_if(scheduled_, [&](const auto& entry) { return entry.second == old; });
    regions_.erase(*old);
  }
  if (!entities.empty()) {
    Region& region = region_at(key);
    for (const EntityCopy& entity : entities) regions_.enrol(region, entity.head().id, entity.head().owner);
    region.arrivals = std::move(entities);
    SpareRoom none;
    region.commit(none);
    region.revision = revision_;
    schedule_alarm(region);
  }
  schedule_around(key);
}

void World::put_strip(const RegionKey& key, std::vector<EntityCopy> entities, const Bounds& bounds) {
  put_region(key, std::move(entities));
  if (Region* copy = regions_.find(key)) copy->bounds = bounds;
}

void World::put_service(Id id, std::shared_ptr<void> state) {
  if (state) {
    backstage_.services[id] = std::move(state);
  } else {
    backstage_.services.erase(id);
  }
}

void World::note_ground_change(ChunkKey key) {
  const RegionKey centre = {.y = key.y, .x = key.x};
  for (size_t side = 0; side < regions_around; ++side) {
    if (Region* region = regions_.find(centre.beside(side))) region->ground.reset();
  }
  schedule_around(centre);
}

void World::put_chunk(ChunkKey key, const Chunk& chunk) {
  terrain_.store(key, chunk);
  note_ground_change(key);
}

void World::forget_chunk(ChunkKey key) {
  terrain_.forget(key);
  note_ground_change(key);
}

const Atlas& World::atlas() const {
  const auto& services = backstage_.services;
  const auto found = game_.atlas_service ? services.find(service_id(*game_.atlas_service, 0)) : services.end();
  return *static_cast<const Atlas*>(found != services.end() ? found->second.get() : type_of<Atlas>().blank);
}

// Replaced and never changed, because partitions start out sharing one.
void World::put_atlas(Atlas atlas) {
  if (game_.atlas_service)
    backstage_.services[service_id(*game_.atlas_service, 0)] = std::make_shared<Atlas>(std::move(atlas));
}

void World::put_record(Player player, const void* record) {
  if (!game_.record_service) return;
  const Id id = service_id(*game_.record_service, player);
  if (record == nullptr) {
    records_.erase(player);
    backstage_.services.erase(id);
  } else {
    records_[player] = (backstage_.services[id] = game_.services[*game_.record_service].type->copy(record)).get();
  }
  // Any wake check in or beside the player's regions may now answer differently.
  for (const Region* region : regions_.held_by(player)) schedule_around(region->key);
  if (!share_.region) return;
  for (const Region* region : regions_.all()) {
    if (!region->owned && std::ranges::count(region->owners, player, &OwnerCount::owner) != 0)
      schedule_around(region->key);
  }
}

void World::correct(const RegionKey& key, std::vector<Outcome> corrections) {
  Region* region = regions_.find(key);
  if (region == nullptr || corrections.empty()) return;
  region->corrections = std::move(corrections);
  schedule(*region);
}

void World::watch(const RegionKey& key, RegionMask unknown_to_a_viewer) {
  if (unknown_to_a_viewer == 0) {
    watched_.erase(key);
  } else {
    watched_[key] = unknown_to_a_viewer;
  }
  if (Region* region = regions_.find(key)) region->unknown_to_a_viewer = unknown_to_a_viewer;
}

void World::report(Incident incident) const {
  if (!has_report_.exchange(true)) report_ = std::move(incident);
}

void World::post(FarMessage far_message) { backstage_.far_messages[far_message.due].push_back(std::move(far_message)); }

void World::restore(Backstage backstage, uint64_t deaths) {
  backstage_ = std::move(backstage);
  deaths_ = deaths;
  records_.clear();
  for (const auto& [id, state] : backstage_.services) {
    if (game_.is_record(id)) records_[player_of(id)] = state.get();
  }
}

}  // namespace myriad
