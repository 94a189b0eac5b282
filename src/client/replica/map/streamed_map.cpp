#include "client/replica/map/streamed_map.h"

#include <algorithm>
#include <utility>

#include "client/view/map_view.h"
#include "protocol/stream/packet.h"
#include "sim/storage/sort_unique.h"

namespace myriad {
namespace {

// In steps a tick: slower than anything walks.
constexpr int32_t offset_fading = 12;

}  // namespace

StreamedMap::StreamedMap(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick, Player player)
    : MapState(game, std::move(charter), terrain, tick),
      entities_(world_, player),
      own_(game, player, entities_.table()) {
  world_.limit_to({{}, [](Player) { return false; }});
}

MapState::Checksums StreamedMap::advance(BitReader& packet) {
  Checksums checksums;
  for (auto& [id, offset] : offsets_) offset -= at_most(offset, offset_fading);
  std::erase_if(offsets_, [](const auto& entry) { return entry.second == Point{}; });
  if (packet.flag()) {
    Decompressor state(packet, model_);
    read_state(state.plain(), checksums);
    state.finish();
  } else {
    step({});
  }
  for (const RegionState* region : world_.regions().all()) {
    for (const Table& table : region->tables) {
      for (uint32_t rank = 0; rank < table.rows.size(); ++rank) predicted_deaths_ += table.rows[rank].gone ? 1 : 0;
    }
  }
  checksums.count += entities_.read(packet, model_) ? 1 : 0;
  packet.finish();
  return checksums;
}

void StreamedMap::read_state(BitReader& in, Checksums& checksums) {
  std::vector<FarMessage> messages;
  if (in.flag_about(about(protocol::Topic::settings))) {
    Coding coding;
    messages.emplace_back().body = read_record(in, *world_.game().settings, coding);
  }
  read_records(in);
  const bool predicts = in.flag_about(about(protocol::Topic::has_own_entities));
  if (predicts) std::ranges::move(own_.read_messages(in, world_), std::back_inserter(messages));
  if (!in.ok()) return;
  step(std::move(messages));
  if (predicts) {
    protocol::OwnEntityCodec::Changes changes = own_.read_changes(in, world_);
    if (!in.ok()) return;
    const std::optional<uint64_t> expected = changes.checksum;
    apply(std::move(changes));
    own_.end_packet();
    checksums.count += expected ? 1 : 0;
    if (expected && expected != own_.checksum(world_)) checksums.failed.emplace_back();
  }
  read_ground(in);
}

void StreamedMap::read_records(BitReader& in) {
  while (in.flag_about(about(protocol::Topic::records))) read_record_into_world(in);
}

void StreamedMap::read_ground(BitReader& in) {
  bool grew = false;
  ground_.read(
      in, [&](ChunkKey key) -> const Chunk& { return world_.terrain().chunk(key); },
      [&](ChunkKey key, const Chunk* chunk) {
        grew |= !world_.terrain().is_stored(key);
        chunk != nullptr ? world_.put_chunk(key, *chunk) : world_.forget_chunk(key);
      });
  if (grew && world_.terrain().stored_keys().size() > protocol::most_streamed_chunks)
    in.fail("too much ground is streamed");
}

void StreamedMap::step(std::vector<FarMessage> messages) {
  world_.step(std::move(messages));
  // The server sends what comes of these, if the player is shown it.
  world_.produced().far_messages.clear();
  std::erase_if(world_.produced().crossings,
                [&](const BorderCrossing& crossing) { return !own_.index_of(crossing.entity.head().id); });
  world_.commit();
}

void StreamedMap::apply(protocol::OwnEntityCodec::Changes changes) {
  std::map<RegionKey, std::vector<EntityCopy>> regions;
  // One may be corrected and then dropped.
  std::erase_if(changes.entities, [&](const EntityCopy& entity) {
    return std::ranges::binary_search(changes.dropped, entity.head().id);
  });
  std::vector<Id> replaced = std::move(changes.dropped);
  const std::map<Id, Point> pictures = changes.entities.empty() ? std::map<Id, Point>() : entities_.own_pictures();
  for (EntityCopy& entity : changes.entities) {
    const Head& head = entity.head();
    replaced.push_back(head.id);
    // The gap is its step and an error of up to a quarter tile, which together would look like a leap.
    if (const auto picture = pictures.find(head.id); picture != pictures.end() && picture->second != head.at)
      offsets_[head.id] = (picture->second - head.at) / 2;
    regions[region_of(head.at)].push_back(std::move(entity));
  }
  std::ranges::sort(replaced);
  for (const Id id : replaced) {
    if (const RegionState* region = world_.regions().directory().find(id)) regions.try_emplace(region->key);
  }
  for (auto& [key, entities] : regions) {
    const RegionState* region = world_.regions().find(key);
    for (EntityCopy& kept : region != nullptr ? region->entity_copies() : std::vector<EntityCopy>()) {
      if (!std::ranges::binary_search(replaced, kept.head().id)) entities.push_back(std::move(kept));
    }
    // All are emptied first, since an entity may have been corrected from one into another.
    world_.put_region(key, {});
  }
  for (auto& [key, entities] : regions) world_.put_region(key, std::move(entities));
}

Replica::Counts StreamedMap::counts() const {
  return {population_of(world_) + entities_.size(), predicted_deaths_ + entities_.deaths()};
}

ReplicaSurvey StreamedMap::survey(bool for_script) const {
  std::map<RegionKey, std::vector<EntityCopy>> regions = entities_.copies(for_script);
  if (regions.empty()) return {Survey(world_), nullptr};
  auto streamed = std::make_unique<Simulation>(
      world_.game(), world_.charter(), for_script ? world_.terrain() : Terrain(world_.terrain().spec()), world_.tick());
  // A script reads whole regions, and a Survey of two worlds finds only the first of two that share a key.
  if (for_script) {
    for (const RegionState* region : world_.regions().all())
      std::ranges::move(region->entity_copies(), std::back_inserter(regions[region->key]));
    streamed->restore(world_.globals(), world_.deaths());
  }
  for (auto& [key, entities] : regions) streamed->put_region(key, std::move(entities));
  return {for_script ? Survey(*streamed) : Survey({&world_, streamed.get()}), std::move(streamed)};
}

void StreamedMap::add_to(DrawList& list) const {
  entities_.add_to(list);
  for (EntityView& entity : offsets_.empty() ? std::span<EntityView>() : list.entities) {
    if (const auto offset = offsets_.find(entity.id); offset != offsets_.end()) entity.at += offset->second;
  }
}

std::vector<RegionKey> StreamedMap::occupied_regions() const {
  std::vector<RegionKey> keys;
  for (const RegionState* region : world_.regions().all()) keys.push_back(region->key);
  entities_.add_regions_to(keys);
  sort_unique(keys);
  return keys;
}

}  // namespace myriad
