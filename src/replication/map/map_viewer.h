// One client of a tile map: its budget, and which packets it is sent. Under open fog it predicts whole regions for as
// long as their packets fit, and is streamed while a backfill catches up. Otherwise it is always streamed.
#pragma once

#include <optional>
#include <vector>

#include "replication/map/interest/interest.h"
#include "replication/map/predicted/backfill.h"
#include "replication/map/predicted/region_delivery.h"
#include "replication/map/streamed/stream_delivery.h"

namespace myriad {

class MapViewer {
 public:
  struct Shared {
    Simulation& world;
    const ReplicationOptions& options;
    RegionDelivery& regions;
    StreamDelivery& streams;
  };

  MapViewer(const Shared& shared, const ViewerInfo& info);
  MapViewer(const MapViewer&) = delete;
  MapViewer& operator=(const MapViewer&) = delete;
  // It leaves its regions to be removed by its owner, since the world may have gone first.
  ~MapViewer();

  Budget& budget() { return budget_; }
  const Budget& budget() const { return budget_; }
  // Whether its client has its known regions as they are now.
  bool predicts_regions() const { return interest_ && stream_ == nullptr; }
  bool is_backfilling() const { return backfill_.has_value(); }

  // Between ticks.
  void set_extra_regions(std::vector<RegionKey> regions);
  void resync(std::span<const RegionKey> regions);

  // After each tick, in this order. The one marked "together" may run at the same time as other viewers'.
  bool is_interest_due() const { return interest_ && interest_->is_due(shared_.world.tick()); }
  void update_interest();  // Together.
  void begin_packets();
  void take_predicted(PacketBody packet, bool may_backfill);
  void offer_budget();  // Then the streams write.
  void end_tick(bool batches_when_idle, std::vector<Packet>& packets, ReplicationStats& stats);
  // The regions that it would like a backfill of, if it is time to try. Then it may be given one.
  std::optional<std::vector<RegionKey>> wants_backfill();
  void begin_backfill(std::vector<Packet>& packets);

 private:
  void begin_regions(Interest interest);
  void show_regions();
  void end_regions();
  void close_stream();
  void send_packet(bool batches_when_idle, std::vector<Packet>& packets, ReplicationStats& stats);
  void restart_stream(std::vector<Packet>& packets);
  void send_fragment(const protocol::BackfillFragment& fragment, std::vector<Packet>& packets);
  void continue_backfill(std::vector<Packet>& packets, ReplicationStats& stats);
  Interest first_interest() const;

  Shared shared_;
  ViewerInfo info_;
  Budget budget_;
  SharedStream::Use stream_use_;
  SharedStream* stream_ = nullptr;
  bool must_restart_ = false;
  std::optional<Interest> interest_;  // While it has a channel in `shared_.regions`.
  bool interest_changed_ = false;
  std::vector<RegionKey> extra_regions_;
  std::optional<Backfill> backfill_;
  std::optional<Tick> retry_at_;  // While it waits for a backfill.
  uint8_t failures_ = 0;
  Tick idle_ticks_unsent_ = 0;

  // The tick in progress.
  PacketBody packet_;
  ReplicationStats unsent_stats_;
};

// Of the entities in these regions.
size_t population_of(const Simulation& world, std::span<const RegionKey> regions);

}  // namespace myriad
