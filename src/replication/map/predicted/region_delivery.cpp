#include "replication/map/predicted/region_delivery.h"

#include <algorithm>
#include <utility>

namespace myriad {

void RegionDelivery::add(ViewerId viewer, Player player) {
  remove(viewer);
  channels_.try_emplace(viewer, world_, subscriptions_, viewer, player);
}

void RegionDelivery::remove(ViewerId viewer) {
  const auto found = channels_.find(viewer);
  if (found == channels_.end()) return;
  for (const RegionKey& key : found->second.regions().known()) subscriptions_.erase(key, &found->second);
  channels_.erase(found);
}

void RegionDelivery::observe_step(bool finds_idle) {
  if (channels_.empty()) return;
  for (const FarMessage& message : world_.far_messages_landed()) distribute_published(message);
  for (const RegionState* region : finds_idle ? world_.stepped_regions() : std::span<RegionState* const>()) {
    if (region->unknown_to_a_viewer == 0 || !region->next_differs) continue;
    for (const auto& subscriber : subscriptions_.to(region->key)) subscriber.channel->mark_active();
  }
  for (const auto& [key, region] : encodings_.encode_segments(subscriptions_)) {
    for (const auto& entry : region.by_known) segments_encoded_ += entry.second.bits.size_bits() != 0 ? 1 : 0;
    for (const auto& subscriber : subscriptions_.to(key))
      subscriber.channel->add_segment(key, region, subscriber.known);
  }
}

// Settings, records and ground change outside any region's step, so they are in no segment.
void RegionDelivery::distribute_published(const FarMessage& message) {
  const Game& game = world_.game();
  const bool is_settings = &message.body.type() == game.settings;
  const auto record = std::ranges::find_if(message.to, [&](Id to) { return game.is_record(to); });
  if (is_settings || record != message.to.end()) {
    for (auto& [viewer, channel] : channels_) {
      if (is_settings || channel.holds_record_of(player_of(*record))) channel.add_published(message);
    }
  }
  if (const auto* laid = message.body.as<GroundLaid>()) {
    distribute_ground_change(message, ChunkKey(*laid), ChunkKey(*laid));
  } else if (const auto* edit = message.body.as<GroundEdit>()) {
    distribute_ground_change(message, chunk_of_tile(edit->x, edit->y),
                             chunk_of_tile(edit->x + edit->width - 1, edit->y + edit->height - 1));
  }
}

// A client holds the ground of its known regions and of their neighbours.
void RegionDelivery::distribute_ground_change(const FarMessage& message, ChunkKey first, ChunkKey last) {
  for (int32_t y = first.y - 1; y <= last.y + 1; ++y) {
    for (int32_t x = first.x - 1; x <= last.x + 1; ++x) {
      for (const auto& subscriber : subscriptions_.to({.y = y, .x = x})) subscriber.channel->add_published(message);
    }
  }
}

std::vector<std::pair<ViewerId, PacketBody>> RegionDelivery::finish_tick() {
  std::vector<RegionChannel*> all;
  std::vector<RegionKey> snapshots;
  std::vector<RegionKey> checksums;
  for (auto& [viewer, channel] : channels_) {
    all.push_back(&channel);
    std::ranges::copy(channel.update_view(), std::back_inserter(snapshots));
    if (channel.is_due_for_checksums()) std::ranges::copy(channel.regions().known(), std::back_inserter(checksums));
  }
  encodings_.prepare(std::move(snapshots), std::move(checksums));
  std::vector<std::pair<ViewerId, PacketBody>> packets(all.size());
  world_.parallel().for_each(all.size(), [&](size_t index, size_t /*thread*/) {
    packets[index] = {all[index]->id(), all[index]->write(encodings_)};
  });
  encodings_.end_tick();
  return packets;
}

}  // namespace myriad
