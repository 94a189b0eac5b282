#include "client/replica/map/predicted_regions.h"

#include "client/view/map_view.h"
#include "protocol/map/packet.h"
#include "protocol/map/region_snapshot.h"
#include "protocol/session/messages.h"
#include "sim/save/chunk_codec.h"

namespace myriad {

PredictedRegions::PredictedRegions(const Game& game, Charter charter, const TerrainSpec& terrain, Tick tick)
    : MapState(game, std::move(charter), terrain, tick) {
  world_.limit_to(
      {[this](const RegionKey& key) { return std::ranges::binary_search(known_, key); }, [](Player) { return false; }});
}

MapState::Checksums PredictedRegions::advance(BitReader& packet) {
  step(packet);
  if (packet.flag()) change_view(packet);
  std::erase_if(secrets_, [&](const auto& entry) { return world_.regions().directory().find(entry.first) == nullptr; });
  if (packet.flag()) {
    while (packet.flag()) read_record_into_world(packet);
    read_secrets(packet);
  }
  Checksums checksums = packet.flag() ? check(packet) : Checksums{};
  packet.finish();
  return checksums;
}

Replica::Counts PredictedRegions::counts() const { return {population_of(world_), world_.deaths()}; }

const RegionKey* PredictedRegions::next_known(BitReader& in, size_t& next) const {
  next += static_cast<size_t>(in.number_up_to(known_.size(), 1));
  if (next >= known_.size()) in.fail("a packet names a region that is not known");
  return in.ok() ? &known_[next++] : nullptr;
}

protocol::Segments PredictedRegions::read_segments(BitReader& compressed) {
  protocol::Segments segments;
  Decompressor decompressor(compressed, model_);
  BitReader& in = decompressor.plain();
  for (size_t next = 0; in.flag_about(protocol::contexts::next_segment);) {
    if (const RegionKey* key = next_known(in, next))
      segments.emplace(*key, protocol::read_segment(in, world_, *key, segments));
  }
  decompressor.finish();
  return segments;
}

void PredictedRegions::step(BitReader& in) {
  std::vector<FarMessage> far_messages;
  std::vector<BorderCrossing> entered;
  while (in.flag()) {
    FarMessage& far_message = far_messages.emplace_back();
    far_message.body = StateReader(in, world_.game(), world_.tick(), {}).body();
    const auto publisher = static_cast<Player>(in.number_up_to(last_player));
    if (publisher != 0 && world_.game().record_service)
      far_message.to = {service_id(*world_.game().record_service, publisher)};
  }
  protocol::Segments segments = in.flag() ? read_segments(in) : protocol::Segments();
  if (!in.ok()) return;
  for (auto& [key, segment] : segments) {
    std::ranges::move(segment.far_messages, std::back_inserter(far_messages));
    for (EntityCopy& entity : segment.arrivals) entered.push_back({std::move(entity)});
    world_.correct(key, std::move(segment.corrections));
  }
  world_.step(std::move(far_messages));
  // The server sends these too, and passes on those that concern known regions.
  world_.produced().far_messages.clear();
  // It also sends whatever has gone further than the next region.
  std::erase_if(world_.produced().crossings,
                [](const BorderCrossing& crossing) { return crossing.witness == beyond_clients; });
  std::ranges::move(entered, std::back_inserter(world_.produced().crossings));
  world_.commit();
}

void PredictedRegions::lose_regions(BitReader& in) {
  std::vector<RegionKey> lost;
  for (size_t next = 0; in.flag();) {
    if (const RegionKey* key = next_known(in, next)) lost.push_back(*key);
  }
  for (const RegionKey& key : lost) {
    world_.put_region(key, {});
    std::erase(known_, key);
  }
  if (!lost.empty()) {
    for (const ChunkKey chunk : world_.terrain().stored_keys()) {
      if (!protocol::holds_ground(known_, chunk)) world_.forget_chunk(chunk);
    }
  }
}

void PredictedRegions::change_view(BitReader& in) {
  lose_regions(in);
  for (RegionKey key = known_.empty() ? RegionKey{} : known_.front(); in.flag();) {
    key = read_region_key(in, key);
    for (size_t side = 0; side < regions_around; ++side) {
      if (in.flag()) world_.put_chunk(key.beside(side).chunk(), read_chunk(in));
    }
    const auto place = std::ranges::lower_bound(known_, key);
    if (place == known_.end() || *place != key) known_.insert(place, key);
    if (known_.size() > protocol::most_known_regions) in.fail("too many regions are known");
    world_.put_region(key, protocol::read_region_snapshot(in, world_, key));
  }
}

void PredictedRegions::read_secrets(BitReader& in) {
  Coding coding = {.sight = Sight::secrets_only};
  while (in.flag()) {
    const Id id = read_id(in, coding);
    const auto kind = static_cast<size_t>(in.number_up_to(world_.game().kinds.size() - 1));
    secrets_[id] = read_record(in, *world_.game().kinds[kind].type, coding);
  }
}

Value PredictedRegions::secrets_of(Id id) const {
  const auto found = secrets_.find(id);
  return found == secrets_.end() ? Value() : found->second;
}

MapState::Checksums PredictedRegions::check(BitReader& in) {
  Checksums checksums = {.count = known_.size()};
  for (const RegionKey& key : known_) {
    const uint64_t expected = in.flag() ? in.bits(protocol::checksum_bits) : 0;
    if (expected != protocol::checksum_of(world_, key)) checksums.failed.push_back(key);
  }
  return checksums;
}

}  // namespace myriad
