#include "replication/map/map_replicator.h"

#include <algorithm>
#include <iterator>

#include "protocol/session/frames.h"

namespace myriad {
namespace {

// The answer to the WebSocket's upgrade comes just before the first opening.
constexpr int64_t handshake_bytes = 256;
constexpr size_t most_backfills = 256;
// Of all the snapshots that backfills begin with on one tick.
constexpr size_t most_backfill_entities = 20'000;

}  // namespace

MapReplicator::MapReplicator(Simulation& world, const ReplicationOptions& options)
    : Replicator(world),
      options_(options),
      regions_(world),
      streams_(world, options.mode.fog),
      shared_{world, options_, regions_, streams_} {}

std::string MapReplicator::add_viewer(const ViewerInfo& viewer, const ViewSettings& /*settings*/) {
  remove_viewer(viewer.id);
  MapViewer& added = viewers_.try_emplace(viewer.id, shared_, viewer).first->second;
  if (const auto extra = extra_regions_.find(viewer.id); extra != extra_regions_.end())
    added.set_extra_regions(extra->second);
  std::string opening = protocol::opening_frame(world(), viewer.player);
  added.budget().spend(Budget::fixed, handshake_bytes + std::ssize(opening));
  return opening;
}

void MapReplicator::remove_viewer(ViewerId viewer) {
  viewers_.erase(viewer);
  regions_.remove(viewer);
}

void MapReplicator::charge(ViewerId viewer, size_t bytes) {
  if (const auto found = viewers_.find(viewer); found != viewers_.end())
    found->second.budget().spend(Budget::fixed, frame_overhead_bytes + static_cast<int64_t>(bytes));
}

void MapReplicator::resync(ViewerId viewer, std::span<const RegionKey> regions) {
  if (const auto found = viewers_.find(viewer); found != viewers_.end()) found->second.resync(regions);
}

std::span<const RegionKey> MapReplicator::predicted_regions(ViewerId viewer) const {
  const auto found = viewers_.find(viewer);
  return found != viewers_.end() && found->second.predicts_regions() ? regions_.known_regions(viewer)
                                                                     : std::span<const RegionKey>();
}

std::vector<ViewerId> MapReplicator::viewers_predicting(const RegionKey& key, size_t most) const {
  std::vector<ViewerId> viewers;
  for (const Subscriptions::Subscriber& subscriber : regions_.subscribers_to(key)) {
    if (viewers.size() == most) break;
    if (viewers_.at(subscriber.channel->id()).predicts_regions()) viewers.push_back(subscriber.channel->id());
  }
  return viewers;
}

int64_t MapReplicator::spare_bytes(ViewerId viewer) const {
  const auto found = viewers_.find(viewer);
  return found == viewers_.end() || found->second.is_backfilling()
             ? 0
             : most_spare_bytes() - found->second.budget().spent();
}

void MapReplicator::set_extra_regions(ViewerId viewer, std::span<const RegionKey> regions) {
  if (regions.empty()) {
    extra_regions_.erase(viewer);
  } else {
    extra_regions_[viewer].assign(regions.begin(), regions.end());
  }
  if (const auto found = viewers_.find(viewer); found != viewers_.end())
    found->second.set_extra_regions({regions.begin(), regions.end()});
}

ReplicationStats MapReplicator::stats() const {
  ReplicationStats stats = stats_;
  stats.segments_encoded = regions_.segments_encoded();
  return stats;
}

void MapReplicator::update_interest() {
  std::vector<MapViewer*> due;
  for (auto& entry : viewers_) {
    if (entry.second.is_interest_due()) due.push_back(&entry.second);
  }
  world().parallel().for_each(due.size(), [&](size_t index, size_t /*thread*/) { due[index]->update_interest(); });
}

std::vector<Packet> MapReplicator::finish_tick() {
  size_t backfills = 0;
  for (auto& [id, viewer] : viewers_) {
    viewer.begin_packets();
    backfills += viewer.is_backfilling() ? 1 : 0;
  }
  auto next = viewers_.begin();
  for (auto& [id, packet] : regions_.finish_tick()) {
    while (next->first != id) ++next;
    MapViewer& viewer = next->second;
    const bool was_backfilling = viewer.is_backfilling();
    viewer.take_predicted(std::move(packet), backfills < most_backfills);
    backfills += viewer.is_backfilling() && !was_backfilling ? 1 : 0;
  }
  for (auto& entry : viewers_) entry.second.offer_budget();
  streams_.write_packets();

  std::vector<Packet> packets;
  packets.reserve(viewers_.size());
  for (auto& entry : viewers_) entry.second.end_tick(batches_when_idle(), packets, stats_);
  // Viewers begin on the same ticks, so that those of one battle share its snapshots.
  if (world().tick() % static_cast<Tick>(world().game().ticks_per_second) == 0) begin_backfills(backfills, packets);
  return packets;
}

void MapReplicator::begin_backfills(size_t under_way, std::vector<Packet>& packets) {
  std::vector<RegionKey> encoded;
  for (auto& [id, viewer] : viewers_) {
    if (under_way >= most_backfills) return;
    const std::optional<std::vector<RegionKey>> wanted = viewer.wants_backfill();
    if (!wanted) continue;
    std::vector<RegionKey> all;
    std::ranges::set_union(encoded, *wanted, std::back_inserter(all));
    if (population_of(world(), all) > most_backfill_entities) continue;
    encoded = std::move(all);
    viewer.begin_backfill(packets);
    ++under_way;
  }
}

}  // namespace myriad
