#include "cluster/log/legacy_checkpoint.h"

#include "cluster/transport/world_parts.h"
#include "sim/save/migration.h"
#include "sim/save/state_codec.h"

namespace myriad::cluster {
namespace {

struct LegacyRegion {
  Tick encoded_at = 0;
  std::string bits;

  static void describe(Describe<LegacyRegion>& region) {
    region.field("encoded_at", &LegacyRegion::encoded_at);
    region.field("bits", &LegacyRegion::bits);
  }
};

LoadedWorld merge_saves(const ManifestEntry& manifest, const BatchSource& source, const Game& game) {
  LoadedWorld loaded;
  loaded.world = world_from(game, source(manifest.parts.front().legacy_save), &loaded.migration);
  Simulation::GlobalState globals = loaded.world->globals();
  uint64_t deaths = loaded.world->deaths();
  for (const Part& part : std::span(manifest.parts).subspan(1)) {
    MigrationReport of_part;
    const std::unique_ptr<Simulation> other = world_from(game, source(part.legacy_save), &of_part);
    // Only its services are taken; the rest repeats the first part.
    for (const MigrationReport::Change& change : of_part.changes) {
      if (change.what.starts_with("service ")) loaded.migration.add(change);
    }
    globals.services.insert(other->globals().services.begin(), other->globals().services.end());
    deaths += other->deaths();
  }
  loaded.world->restore(std::move(globals), deaths);
  return loaded;
}

void put_legacy_regions(Simulation& world, const Part::Batch& batch, std::string_view bytes, Migration& migration) {
  const auto regions = unpack<std::vector<LegacyRegion>>(bytes);
  if (regions.size() != batch.regions.size()) throw CorruptData("a batch is not the one that its manifest lists");
  for (size_t index = 0; index < regions.size(); ++index) {
    const RegionKey& key = batch.regions[index].key;
    if (!world.owns(key)) continue;
    BitReader in(regions[index].bits);
    std::vector<EntityCopy> entities =
        StateReader(in, migration.source(), regions[index].encoded_at, coding_in(world.game(), key)).entities(key);
    finish(in);
    world.put_region(key, migration.carry(std::move(entities)));
  }
}

}  // namespace

LoadedWorld load_legacy_checkpoint(const ManifestEntry& manifest, const BatchSource& source, const Game& game,
                                   const WorldScope& scope) {
  LoadedWorld loaded = merge_saves(manifest, source, game);
  Simulation& world = *loaded.world;
  world.limit_to(scope);
  const auto migration = Migration::plan(manifest.description, game);
  if (!migration) throw Refusal("the cluster's checkpoint: " + migration.error());
  for (const Part& part : manifest.parts) {
    for (const Part::Batch& batch : part.batches) {
      if (std::ranges::any_of(batch.regions, [&](const RegionSample& region) { return world.owns(region.key); }))
        put_legacy_regions(world, batch, source(batch.at), **migration);
    }
  }
  for (const MigrationReport::Change& change : (*migration)->report().changes) loaded.migration.add(change);
  return loaded;
}

}  // namespace myriad::cluster
