#include "replication/map/map_viewer.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "protocol/session/frames.h"

namespace myriad {
namespace {

// A larger first view waits for a backfill, so that those who join together share its snapshots.
constexpr size_t most_entities_at_once = 2000;
constexpr Tick seconds_after_a_failure = 8;
constexpr uint8_t most_retry_doublings = 4;
constexpr Tick seconds_between_requests = 4;

SharedStream::Use stream_use_for(const Game& game, ReplicationMode mode, const ViewerInfo& viewer) {
  if (mode.delivery == Delivery::streamed || viewer.streamed) return SharedStream::Use::alone;
  if (mode.fog == Fog::open) return SharedStream::Use::until_backfilled;
  // A rule that reaches farther than its player sees may keep anything in its state.
  return game.reach <= game.sight ? SharedStream::Use::with_own_predicted : SharedStream::Use::alone;
}

}  // namespace

size_t population_of(const Simulation& world, std::span<const RegionKey> regions) {
  size_t entities = 0;
  for (const RegionKey& key : regions) {
    if (const RegionState* region = world.regions().find(key)) entities += region->population();
  }
  return entities;
}

MapViewer::MapViewer(const Shared& shared, const ViewerInfo& info)
    : shared_(shared),
      info_(info),
      budget_(shared.options.bytes_per_second, shared.world.game().ticks_per_second),
      stream_use_(stream_use_for(shared.world.game(), shared.options.mode, info)) {
  if (stream_use_ == SharedStream::Use::until_backfilled) {
    Interest interest = first_interest();
    if (population_of(shared.world, interest.regions()) <= most_entities_at_once) {
      begin_regions(std::move(interest));
      return;
    }
    retry_at_ = shared.world.tick();
  }
  stream_ = &shared.streams.open(info.player, stream_use_);
}

MapViewer::~MapViewer() { close_stream(); }

void MapViewer::close_stream() {
  if (stream_ != nullptr) shared_.streams.close(*std::exchange(stream_, nullptr));
}

Interest MapViewer::first_interest() const {
  Interest interest(info_.player, shared_.options.has_whole_world);
  interest.update(shared_.world);
  return interest;
}

void MapViewer::begin_regions(Interest interest) {
  interest_ = std::move(interest);
  shared_.regions.add(info_.id, info_.player);
  show_regions();
}

void MapViewer::show_regions() {
  if (!interest_) return;
  std::vector<RegionKey> own = interest_->regions();
  if (own.size() + extra_regions_.size() > protocol::most_known_regions)
    return shared_.regions.set_view(info_.id, std::move(own));
  std::vector<RegionKey> all;
  std::ranges::set_union(own, extra_regions_, std::back_inserter(all));
  shared_.regions.set_view(info_.id, std::move(all));
}

void MapViewer::end_regions() {
  shared_.regions.remove(info_.id);
  interest_.reset();
  backfill_.reset();
  const Tick seconds = seconds_after_a_failure << failures_;
  retry_at_ = shared_.world.tick() + seconds * static_cast<Tick>(shared_.world.game().ticks_per_second);
  failures_ = std::min<uint8_t>(failures_ + 1, most_retry_doublings);
}

void MapViewer::set_extra_regions(std::vector<RegionKey> regions) {
  if (std::exchange(extra_regions_, std::move(regions)) != extra_regions_) show_regions();
}

void MapViewer::resync(std::span<const RegionKey> regions) {
  if (interest_) shared_.regions.resend(info_.id, regions);
  must_restart_ = stream_use_ != SharedStream::Use::until_backfilled;
}

void MapViewer::update_interest() { interest_changed_ = interest_ && interest_->update(shared_.world); }

void MapViewer::begin_packets() {
  if (std::exchange(interest_changed_, false)) show_regions();
  budget_.begin_tick();
}

void MapViewer::take_predicted(PacketBody packet, bool may_backfill) {
  const int64_t bytes = bytes_for(packet.bits.size_bits());
  // One that is no larger than a frame's header is sent whatever replies have cost, since a stream would cost as much.
  if (!backfill_ && (bytes <= frame_overhead_bytes ||
                     frame_overhead_bytes + bytes <= budget_.left_of(15) + budget_.sixteenths(1) / 2)) {
    packet_ = std::move(packet);
    return;
  }
  unsent_stats_ = packet.stats;
  if (!backfill_) {
    ++unsent_stats_.overflows;
    stream_ = &shared_.streams.open(info_.player, stream_use_);
    if (!may_backfill) return end_regions();
    backfill_.emplace(shared_.world.game().ticks_per_second);
  }
  backfill_->add(std::move(packet));
}

void MapViewer::offer_budget() {
  if (stream_ != nullptr) stream_->offer(budget_, backfill_ ? Backfill::share_of_the_stream : 16);
}

void MapViewer::end_tick(bool batches_when_idle, std::vector<Packet>& packets, ReplicationStats& stats) {
  stats += std::exchange(unsent_stats_, {});
  if (std::exchange(must_restart_, false) || (stream_ != nullptr && stream_->should_restart()))
    return restart_stream(packets);
  send_packet(batches_when_idle, packets, stats);
  if (backfill_) continue_backfill(packets, stats);
}

void MapViewer::send_packet(bool batches_when_idle, std::vector<Packet>& packets, ReplicationStats& stats) {
  const PacketBody& packet = stream_ != nullptr ? stream_->packet() : packet_;
  stats += packet.stats;
  // Writing to its socket is most of what an idle player costs.
  const auto most_idle = std::min(static_cast<Tick>(shared_.world.game().ticks_per_second), protocol::most_idle_ticks);
  if (batches_when_idle && packet.is_idle && !backfill_ && !retry_at_ && idle_ticks_unsent_ + 1 < most_idle) {
    ++idle_ticks_unsent_;
    return;
  }
  packets.push_back(
      {info_.id, protocol::tick_frame({stream_ != nullptr, std::exchange(idle_ticks_unsent_, 0)}, packet.bits)});
  budget_.spend(Budget::fixed, frame_overhead_bytes);
  budget_.spend(stream_ != nullptr ? Budget::stream : Budget::fixed, std::ssize(packets.back().frame));
}

void MapViewer::restart_stream(std::vector<Packet>& packets) {
  SharedStream& fresh = shared_.streams.open(info_.player, stream_use_);
  close_stream();
  stream_ = &fresh;
  idle_ticks_unsent_ = 0;
  packets.push_back({info_.id, protocol::opening_frame(shared_.world, info_.player)});
  budget_.spend(Budget::fixed, frame_overhead_bytes + std::ssize(packets.back().frame));
}

void MapViewer::send_fragment(const protocol::BackfillFragment& fragment, std::vector<Packet>& packets) {
  packets.push_back({info_.id, protocol::backfill_frame(fragment)});
  budget_.spend(Budget::fragments, frame_overhead_bytes + std::ssize(fragment.bytes));
}

void MapViewer::continue_backfill(std::vector<Packet>& packets, ReplicationStats& stats) {
  using Step = protocol::BackfillFragment::Step;
  if (backfill_->is_hopeless(budget_)) {
    send_fragment({Step::abandoned, {}}, packets);
    return end_regions();
  }
  const std::optional<protocol::BackfillFragment> fragment = backfill_->next_fragment(budget_);
  if (!fragment) return;
  send_fragment(*fragment, packets);
  if (fragment->step != Step::last) return;
  backfill_.reset();
  close_stream();
  failures_ = 0;
  ++stats.backfills;
}

std::optional<std::vector<RegionKey>> MapViewer::wants_backfill() {
  if (!retry_at_ || shared_.world.tick() < *retry_at_) return std::nullopt;
  retry_at_ =
      shared_.world.tick() + seconds_between_requests * static_cast<Tick>(shared_.world.game().ticks_per_second);
  return first_interest().regions();
}

void MapViewer::begin_backfill(std::vector<Packet>& packets) {
  retry_at_.reset();
  begin_regions(first_interest());
  backfill_.emplace(shared_.world.game().ticks_per_second);
  send_fragment({protocol::BackfillFragment::Step::first, {}}, packets);
}

}  // namespace myriad
