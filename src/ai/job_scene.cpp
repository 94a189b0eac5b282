#include "ai/job_scene.h"

#include <algorithm>
#include <bit>

#include "myriad/ai.h"
#include "sim/query/region_lookup.h"
#include "sim/storage/sort_unique.h"

namespace myriad {

std::vector<RegionKey> regions_in_sight(const Survey& survey, Player player) {
  const Simulation& world = simulation_of(survey);
  std::vector<RegionKey> keys;
  for (const RegionState* region : regions_held_by(survey, player)) {
    if (region->key.is_hold()) continue;
    Bounds eyes;
    Survey::each_in(*region, [&](Found found) {
      if (found.head->owner == player) eyes.add(found.head->at);
    });
    if (eyes.empty()) continue;
    const Bounds seen = eyes.grown(world.game().sight);
    const RegionKey first = region_of(seen.low);
    const RegionKey last = region_of(seen.high);
    for (int32_t y = first.y; y <= last.y; ++y) {
      for (int32_t x = first.x; x <= last.x; ++x) keys.push_back({.y = y, .x = x});
    }
  }
  sort_unique(keys);
  std::erase_if(keys, [&](const RegionKey& key) { return !world.terrain().contains(key.corner()); });
  return keys;
}

void JobScene::copy_region(const Survey& survey, const RegionKey& key) {
  const Simulation& world = simulation_of(survey);
  Part& part = parts_.emplace_back(Part{key});
  if (world.terrain().is_stored(key.chunk())) part.ground = std::make_unique<Chunk>(world.terrain().chunk(key.chunk()));
  const RegionState* region = region_at(survey, key);
  if (region == nullptr) return;
  size_t bytes = 0;
  for (const Table& table : region->tables) bytes += size_t{table.rows.size()} * table.rows.stride();
  part.rows.reserve(bytes);
  part.counts.reserve(region->tables.size());
  for (const Table& table : region->tables) {
    part.counts.push_back(table.rows.size());
    if (table.rows.size() == 0) continue;
    const auto* first = reinterpret_cast<const std::byte*>(&table.rows[0]);
    part.rows.insert(part.rows.end(), first, first + size_t{table.rows.size()} * table.rows.stride());
  }
  for (const OwnerCount& owned : region->owners) {
    const auto record = world.records().find(owned.owner);
    if (record == world.records().end()) continue;
    const Type& type = *game_->services[*game_->record_service].type;
    part.records.try_emplace(owned.owner, type, type.copy(record->second));
  }
}

void JobScene::add(Part bare, std::span<const EntityCopy> entities) {
  Part& part = parts_.emplace_back(std::move(bare));
  part.counts.resize(game_->kinds.size());
  for (const EntityCopy& entity : entities) {
    ++part.counts[entity.kind()];
    const auto* row = reinterpret_cast<const std::byte*>(&entity.head());
    part.rows.insert(part.rows.end(), row, row + game_->kinds[entity.kind()].stride);
  }
}

template <class Visit>
void JobScene::each_living(const Part& part, Visit visit) const {
  const std::byte* row = part.rows.data();
  for (size_t kind = 0; kind < part.counts.size(); ++kind) {
    const uint32_t stride = game_->kinds[kind].stride;
    for (uint32_t rank = 0; rank < part.counts[kind]; ++rank, row += stride) {
      if (const auto& head = *reinterpret_cast<const Head*>(row); !head.gone) visit(kind, head);
    }
  }
}

std::vector<EntityCopy> JobScene::entities(const Part& part) const {
  std::vector<EntityCopy> entity_copies;
  each_living(
      part, [&](size_t kind, const Head& head) { entity_copies.emplace_back(kind, game_->kinds[kind].stride, head); });
  return entity_copies;
}

uint32_t JobScene::checksum() const {
  uint64_t hash = 0;
  for (const Part& part : parts_) {
    each_living(part, [&](size_t /*kind*/, const Head& head) {
      hash += hash_step(raw(head.id) + head.owner, std::bit_cast<uint64_t>(head.at));
    });
    for (size_t row = 0; part.ground && row < part.ground->blocked.size(); ++row)
      hash += hash_step(row, part.ground->blocked[row]);
    for (const auto& [owner, record] : part.records) hash += hash_step(owner, record.hash());
    hash = scramble(hash);
  }
  return static_cast<uint32_t>(hash);
}

std::unique_ptr<Simulation> JobScene::stage(const Terrain& untouched) const {
  auto world = std::make_unique<Simulation>(*game_, charter_, Terrain(terrain_), tick_);
  for (const Part& part : parts_) {
    world->put_chunk(part.key.chunk(), part.ground ? *part.ground : untouched.chunk(part.key.chunk()));
    for (const auto& [owner, record] : part.records) world->put_record(owner, record.data());
  }
  for (const Part& part : parts_) world->put_region(part.key, entities(part));
  return world;
}

std::vector<Value> Task::perform(const Terrain& untouched) const {
  const std::unique_ptr<Simulation> world = scene.stage(untouched);
  return scene.game().jobs->table[job].duty.perform(Survey(*world), brief);
}

}  // namespace myriad
