#include "store/checkpoint/snapshot.h"

#include <utility>

namespace myriad {
namespace {

size_t bytes_in(const RegionState& region) {
  size_t bytes = sizeof(RegionState);
  for (const Table& table : region.tables) bytes += table.rows.bytes().size();
  return bytes;
}

WorldSnapshot outside_regions(const Simulation& world, bool with_shared_state) {
  const Game& game = world.game();
  WorldSnapshot snapshot = {&game,          world.tick(),    with_shared_state,
                            world.deaths(), world.charter(), world.terrain().spec()};
  if (with_shared_state) snapshot.globals.far_messages = world.globals().far_messages;
  for (const auto& [id, state] : world.globals().services) {
    if (with_shared_state || !game.is_shared(id))
      snapshot.globals.services[id] = game.services[service_of(id)].type->copy(state.get());
  }
  return snapshot;
}

// Its entities only.
std::shared_ptr<const RegionState> copy_of(const Game& game, const RegionState& region) {
  auto copy = std::make_shared<RegionState>(game, region.key);
  copy->revision = region.revision;
  BufferPool none;
  for (size_t kind = 0; kind < region.tables.size(); ++kind) {
    const Rows& rows = region.tables[kind].rows;
    if (rows.size() == 0) continue;
    Table& table = copy->tables[kind];
    table.rows.assign(rows, none);
    table.near_messages = region.tables[kind].near_messages;
  }
  return copy;
}

}  // namespace

WorldSnapshot whole_snapshot(const Simulation& world) {
  WorldSnapshot snapshot = outside_regions(world, true);
  for (const RegionState* region : world.regions().all()) {
    if (region->population() == 0) continue;
    snapshot.region_keys.push_back(region->key);
    snapshot.changed_regions[region->key] = {region, [](const RegionState* /*borrowed*/) {}};
  }
  snapshot.terrain = std::make_unique<Terrain>(world.terrain());
  snapshot.changed_chunks = world.terrain().stored_keys();
  return snapshot;
}

Capture::Capture(const Simulation& world)
    : saved_revision_(world.revision()), saved_terrain_revision_(world.terrain().revision()) {}

std::optional<WorldSnapshot> Capture::advance(const Simulation& world, size_t bytes_per_tick) {
  if (!std::exchange(under_way_, true)) {
    for (const RegionState* region : world.regions().all()) {
      if (region->owned && region->revision > saved_revision_) backlog_.push_back(region->key);
    }
  }
  size_t copied = 0;
  for (; !backlog_.empty() && copied < bytes_per_tick; backlog_.pop_back()) {
    const RegionState* region = world.regions().find(backlog_.back());
    if (region == nullptr || region->revision == world.revision()) continue;
    copies_[region->key] = copy_of(world.game(), *region);
    copied += bytes_in(*region);
  }
  if (copied != 0) return std::nullopt;
  return finish(world);
}

WorldSnapshot Capture::finish(const Simulation& world, bool with_shared_state) {
  WorldSnapshot snapshot = outside_regions(world, with_shared_state);
  for (const RegionState* region : world.regions().all()) {
    if (!region->owned || region->bounds.empty()) continue;
    snapshot.region_keys.push_back(region->key);
    if (region->revision <= saved_revision_) continue;
    std::shared_ptr<const RegionState>& copy = copies_[region->key];
    if (!copy || copy->revision != region->revision) copy = copy_of(world.game(), *region);
  }
  snapshot.changed_regions = std::exchange(copies_, {});
  const Terrain& terrain = world.terrain();
  if (with_shared_state && terrain.revision() != saved_terrain_revision_) {
    snapshot.terrain = std::make_unique<Terrain>(terrain);
    const auto changed = saved_terrain_revision_ ? terrain.changed_since(*saved_terrain_revision_) : std::nullopt;
    snapshot.changed_chunks = changed ? *changed : terrain.stored_keys();
  }
  *this = Capture(world);
  if (!with_shared_state) saved_terrain_revision_.reset();
  return snapshot;
}

}  // namespace myriad
