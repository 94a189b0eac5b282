// The predicted packets of one client, under open fog. protocol/map/packet.h has their layout.
#pragma once

#include <span>
#include <vector>

#include "replication/map/predicted/known_records.h"
#include "replication/map/predicted/known_regions.h"
#include "replication/map/predicted/known_secrets.h"
#include "replication/map/predicted/segment_compressor.h"
#include "replication/stats.h"

namespace myriad {

class RegionChannel {
 public:
  RegionChannel(const Simulation& world, Subscriptions& subscriptions, uint64_t id, Player player);
  // Subscriptions point at it.
  RegionChannel(const RegionChannel&) = delete;
  RegionChannel& operator=(const RegionChannel&) = delete;

  uint64_t id() const { return id_; }
  const KnownRegions& regions() const { return regions_; }
  KnownRegions& regions() { return regions_; }
  bool holds_record_of(Player player) const { return records_.contains(player); }
  bool is_due_for_checksums() const;

  // Between the world's step and its commit. What they are given must last until the packet is written.
  void add_published(const FarMessage& message);
  void add_segment(const RegionKey& key, const SharedEncodings::RegionSegments& region, RegionMask known);
  // Puts off the time when it counts as idle.
  void mark_active() { last_active_ = world_.tick(); }

  // After the commit, one channel at a time. Returns the regions whose snapshots it needs.
  std::span<const RegionKey> update_view();
  // Then this, which channels may do at the same time.
  PacketBody write(const SharedEncodings& encodings);

 private:
  bool write_published(BitWriter& out);
  bool write_records_and_secrets(BitWriter& out);
  bool write_checksums(BitWriter& out, const SharedEncodings& encodings) const;

  const Simulation& world_;
  uint64_t id_;
  Player player_;
  KnownRegions regions_;
  KnownRecords records_;
  KnownSecrets secrets_;
  SegmentCompressor segments_;
  Tick last_active_;

  // The tick in progress.
  std::vector<const FarMessage*> published_;
  size_t segment_count_ = 0;
  KnownRegions::Changes changes_;
};

}  // namespace myriad
