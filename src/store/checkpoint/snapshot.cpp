#include "store/checkpoint/snapshot.h"

#include <utility>

namespace myriad {
namespace {

size_t bytes_in(const Region& region) {
  size_t bytes = sizeof(Region);
  for (const Table& table : region.tables) bytes += table.rows.bytes().size();
  return bytes;
}

WorldSnapshot outside_regions(const World& world) {
  WorldSnapshot snapshot = {world.tick(), world.deaths(), world.charter(), world.terrain().spec(), world.globals()};
  for (auto& [id, state] : snapshot.globals.services) {
    state = world.game().services[service_of(id)].type->copy(state.get());
  }
  return snapshot;
}

}  // namespace

std::shared_ptr<const Region> copy_of(const Game& game, const Region& region) {
  auto copy = std::make_shared<Region>(game, region.key);
  copy->revision = region.revision;
  SpareRoom none;
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    const Rows& rows = region.tables[kind].rows;
    if (rows.size() == 0) continue;
    Table& table = copy->tables[kind];
    table.rows.assign(rows, none);
    table.near_messages = region.tables[kind].near_messages;
  }
  return copy;
}

WorldSnapshot whole_snapshot(const World& world) {
  WorldSnapshot snapshot = outside_regions(world);
  for (const Region* region : world.regions().all()) {
    if (region->population() == 0) continue;
    snapshot.region_keys.push_back(region->key);
    snapshot.changed_regions[region->key] = {region, [](const Region* /*borrowed*/) {}};
  }
  snapshot.terrain = std::make_unique<Terrain>(world.terrain());
  snapshot.changed_chunks = world.terrain().stored_keys();
  return snapshot;
}

Capture::Capture(const World& world)
    : saved_revision_(world.revision()), saved_terrain_revision_(world.terrain().revision()) {}

std::optional<WorldSnapshot> Capture::advance(const World& world, size_t bytes_per_tick) {
  if (!std::exchange(under_way_, true)) {
    for (const Region* region : world.regions().all()) {
      if (region->revision > saved_revision_) backlog_.push_back(region->key);
    }
  }
  size_t copied = 0;
  for (; !backlog_.empty() && copied < bytes_per_tick; backlog_.pop_back()) {
    const Region* region = world.regions().find(backlog_.back());
    if (region == nullptr || region->revision == world.revision()) continue;
    copies_[region->key] = copy_of(world.game(), *region);
    copied += bytes_in(*region);
  }
  if (copied != 0) return std::nullopt;
  return finish(world);
}

WorldSnapshot Capture::finish(const World& world) {
  WorldSnapshot snapshot = outside_regions(world);
  for (const Region* region : world.regions().all()) {
    if (region->bounds.empty()) continue;
    snapshot.region_keys.push_back(region->key);
    if (region->revision <= saved_revision_) continue;
    std::shared_ptr<const Region>& copy = copies_[region->key];
    if (!copy || copy->revision != region->revision) copy = copy_of(world.game(), *region);
  }
  snapshot.changed_regions = std::exchange(copies_, {});
  const Terrain& terrain = world.terrain();
  if (terrain.revision() != saved_terrain_revision_) {
    snapshot.terrain = std::make_unique<Terrain>(terrain);
    const auto changed = terrain.changed_since(saved_terrain_revision_);
    snapshot.changed_chunks = changed ? *changed : terrain.stored_keys();
  }
  *this = Capture(world);
  return snapshot;
}

}  // namespace myriad
