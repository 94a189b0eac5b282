#include "replication/predicted/region_delivery.h"

#include <algorithm>
#include <utility>

#include "protocol/session/frames.h"

namespace myriad {
namespace {

constexpr size_t most_generated_chunks = 16'384;
// The answer to the WebSocket's upgrade comes just before the first opening.
constexpr int64_t handshake_bytes = 256;

}  // namespace

std::string RegionDelivery::add(ViewerId viewer, Player player) {
  remove(viewer);
  const auto& channel = channels_[viewer] =
      std::make_unique<ViewerChannel>(context_, viewer, player, options_.bytes_per_second, ViewerChannel::Role::live);
  std::string opening = protocol::opening_frame(context_.world);
  channel->budget().spend(Budget::snapshots, handshake_bytes + std::ssize(opening));
  return opening;
}

void RegionDelivery::remove(ViewerId viewer) {
  backfills_.remove(viewer);
  if (const auto removed = channels_.extract(viewer)) removed.mapped()->unsubscribe();
}

void RegionDelivery::set_view(ViewerId viewer, std::vector<RegionKey> wanted) {
  backfills_.set_view(viewer, wanted);
  channels_.at(viewer)->set_view(std::move(wanted));
}

void RegionDelivery::charge(ViewerId viewer, size_t bytes) {
  if (const auto found = channels_.find(viewer); found != channels_.end())
    found->second->budget().spend(Budget::updates, frame_overhead_bytes + static_cast<int64_t>(bytes));
}

bool RegionDelivery::is_over_budget(ViewerId viewer) const {
  return channels_.at(viewer)->regions().selector().any_deferred() && !backfills_.is_sending(viewer);
}

std::span<const RegionKey> RegionDelivery::predicted_regions(ViewerId viewer) const {
  const auto found = channels_.find(viewer);
  return found == channels_.end() ? std::span<const RegionKey>() : found->second->regions().known();
}

std::vector<ViewerId> RegionDelivery::viewers_predicting(const RegionKey& key, size_t most) const {
  std::vector<ViewerId> viewers;
  for (const Subscriptions::Subscriber& subscriber : context_.subscriptions.to(key)) {
    if (viewers.size() == most) break;
    if (!subscriber.measuring && subscriber.channel->is_live()) viewers.push_back(subscriber.channel->id());
  }
  return viewers;
}

int64_t RegionDelivery::spare_bytes(ViewerId viewer) const {
  const auto found = channels_.find(viewer);
  return found == channels_.end() ? 0 : most_spare_bytes() - found->second->budget().spent();
}

bool RegionDelivery::batches_idle_ticks() const {
  return options_.mode == DeliveryMode::predicted &&
         channels_.size() + backfills_.size() >= options_.viewers_for_idle_batching;
}

void RegionDelivery::observe_step() {
  for (const FarMessage& message : context_.world.far_messages_landed()) distribute_published(message);
  const Subscriptions& subscriptions = context_.subscriptions;
  if (subscriptions.empty()) return;
  if (batches_idle_ticks()) {
    for (const RegionState* region : context_.world.stepped_regions()) {
      if (region->unknown_to_a_viewer == 0 || !region->next_differs) continue;
      for (const auto& subscriber : subscriptions.to(region->key)) subscriber.channel->mark_active();
    }
  }
  for (const auto& [key, region] : context_.encodings.encode_segments(subscriptions)) {
    for (const auto& entry : region.by_known)
      context_.stats.segments_encoded += entry.second.bits.size_bits() != 0 ? 1 : 0;
    for (const auto& subscriber : subscriptions.to(key)) subscriber.channel->add_segment(key, region, subscriber);
  }
}

// Settings, records and ground change outside any region's step, so they are in no segment.
void RegionDelivery::distribute_published(const FarMessage& message) {
  const Game& game = context_.world.game();
  if (&message.body.type() == game.settings)
    each_channel([&](ViewerChannel& channel) { channel.add_new_settings(message); });
  if (const auto record = std::ranges::find_if(message.to, [&](Id to) { return game.is_record(to); });
      record != message.to.end()) {
    each_channel([&](ViewerChannel& channel) {
      if (channel.holds_record_of(player_of(*record))) channel.add_published(message);
    });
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
      for (const auto& subscriber : context_.subscriptions.to({.y = y, .x = x})) {
        if (!subscriber.measuring) subscriber.channel->add_published(message);
      }
    }
  }
}

void RegionDelivery::prepare_checksums() {
  std::vector<RegionKey> keys;
  for (const auto& [viewer, channel] : channels_) {
    if (channel->is_due_for_checksums()) std::ranges::copy(channel->regions().known(), std::back_inserter(keys));
  }
  context_.encodings.prepare_checksums(std::move(keys));
}

std::vector<Packet> RegionDelivery::finish_tick() {
  prepare_checksums();
  std::vector<ViewerChannel*> streaming;
  each_channel([&](ViewerChannel& channel) {
    channel.write_predicted(channel.is_live() && backfills_.is_sending(channel.id()));
    if (!channel.stream().is_idle()) streaming.push_back(&channel);
  });
  context_.world.parallel().for_each(streaming.size(), [&](size_t index, size_t /*lane*/) {
    ViewerChannel& channel = *streaming[index];
    channel.write_stream(channel.is_live() ? backfills_.reserved_bytes(channel) : 0);
  });

  std::vector<Packet> packets;
  packets.reserve(channels_.size());
  const bool batch_when_idle = batches_idle_ticks();
  for (auto& [viewer, channel] : channels_) {
    if (backfills_.is_under_way(viewer)) channel->mark_active();
    if (auto frame = channel->finish_packet(batch_when_idle)) packets.push_back({viewer, std::move(*frame)});
  }
  backfills_.finish_tick(channels_, packets);
  context_.encodings.end_tick();
  context_.generated_terrain.trim(most_generated_chunks);
  return packets;
}

}  // namespace myriad
