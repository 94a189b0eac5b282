// The tick packets of one client's replica. protocol/world/packet.h has their layout.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replication/predicted/known_records.h"
#include "replication/predicted/known_regions.h"
#include "replication/predicted/known_secrets.h"
#include "replication/streamed/stream.h"

namespace myriad {

class ViewerChannel {
 public:
  enum class Role : uint8_t {
    live,
    backfill,  // Its packets are queued for the client's second replica.
    dry_run    // Its packets are only measured, and have no snapshots.
  };

  ViewerChannel(DeliveryContext& context, ViewerId id, Player player, int64_t bytes_per_second, Role role);
  // Subscriptions point at it.
  ViewerChannel(const ViewerChannel&) = delete;
  ViewerChannel& operator=(const ViewerChannel&) = delete;

  ViewerId id() const { return id_; }
  Player player() const { return player_; }
  bool is_live() const { return role_ == Role::live; }
  const Budget& budget() const { return budget_; }
  Budget& budget() { return budget_; }
  const KnownRegions& regions() const { return regions_; }
  const Stream& stream() const { return stream_; }
  bool holds_record_of(Player player) const { return records_.contains(player); }
  bool is_due_for_checksums() const;

  // Between ticks.
  void set_view(std::vector<RegionKey> wanted);
  void resend(std::span<const RegionKey> regions) { regions_.resend(regions); }
  // Takes the place of the client's live channel, and goes on with its budget.
  void go_live(const Budget& budget);
  // Call before destroying a channel whose world goes on.
  void unsubscribe() { regions_.clear(); }

  // Between the world's step and its commit. What they are given must last until the packet is written.
  void add_published(const FarMessage& message);
  void add_new_settings(const FarMessage& message);
  void add_segment(const RegionKey& key, const SharedEncodings::RegionSegments& region,
                   const Subscriptions::Subscriber& subscription);
  // Puts off the time when it counts as idle.
  void mark_active() { last_active_ = context_.world.tick(); }

  // After the commit, in this order.
  void write_predicted(bool receiving_backfill);
  // Only if the stream is not idle. Channels may do this in parallel.
  void write_stream(int64_t reserved_bytes);
  // None if the packet is empty and has been left to be counted in a later one.
  std::optional<std::string> finish_packet(bool batch_when_idle);

 private:
  void write_preface(ReplicationStats& stats);
  void write_published();
  std::vector<RegionKey> write_view_changes(bool receiving_backfill, ReplicationStats& stats);
  void write_secrets(BitWriter& out, std::span<const RegionKey> added);
  void write_checksums();
  void on_dropped(std::span<const RegionKey> regions);
  void on_shed(size_t regions, ReplicationStats& stats);
  bool is_idle() const;

  DeliveryContext& context_;
  ViewerId id_;
  Player player_;
  Role role_;
  Budget budget_;
  KnownRegions regions_;
  KnownRecords records_;
  KnownSecrets secrets_;
  SegmentCompressor segments_;
  Stream stream_;
  bool streamed_regions_changed_ = false;
  Tick last_active_;
  uint32_t idle_ticks_unsent_ = 0;

  // The tick in progress.
  std::vector<const FarMessage*> published_;
  BitWriter packet_;
  size_t preface_bits_ = 0;
  Stream::Update stream_update_;
};

}  // namespace myriad
