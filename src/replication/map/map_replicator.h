// Replication of a tile map. It takes each `MapViewer` through a tick, with the deliveries that they share.
#pragma once

#include <map>
#include <vector>

#include "replication/map/map_viewer.h"

namespace myriad {

class MapReplicator final : public Replicator {
 public:
  MapReplicator(Simulation& world, const ReplicationOptions& options);

  void observe_step() override { regions_.observe_step(batches_when_idle()); }
  void update_interest() override;
  std::vector<Packet> finish_tick() override;

  std::string add_viewer(const ViewerInfo& viewer, const ViewSettings& settings) override;
  void remove_viewer(ViewerId viewer) override;
  void charge(ViewerId viewer, size_t bytes) override;

  std::span<const RegionKey> predicted_regions(ViewerId viewer) const override;
  std::vector<ViewerId> viewers_predicting(const RegionKey& key, size_t most) const override;
  int64_t spare_bytes(ViewerId viewer) const override;
  int64_t most_spare_bytes() const override { return options_.bytes_per_second; }
  void set_extra_regions(ViewerId viewer, std::span<const RegionKey> regions) override;

  ReplicationStats stats() const override;

 private:
  void resync(ViewerId viewer, std::span<const RegionKey> regions) override;
  bool batches_when_idle() const { return viewers_.size() >= options_.viewers_for_idle_batching; }
  void begin_backfills(size_t under_way, std::vector<Packet>& packets);

  ReplicationOptions options_;
  RegionDelivery regions_;
  StreamDelivery streams_;
  MapViewer::Shared shared_;
  std::map<ViewerId, MapViewer> viewers_;
  // They outlast a viewer's removal during a resync.
  std::map<ViewerId, std::vector<RegionKey>> extra_regions_;
  ReplicationStats stats_;
};

}  // namespace myriad
