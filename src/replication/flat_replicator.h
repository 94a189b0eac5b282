// Replication of a tile map: each viewer's Interest chooses its regions, and RegionDelivery sends them.
#pragma once

#include <map>
#include <vector>

#include "replication/interest/interest.h"
#include "replication/predicted/region_delivery.h"
#include "replication/replicator.h"

namespace myriad {

class FlatReplicator final : public Replicator {
 public:
  FlatReplicator(Simulation& world, const ReplicationOptions& options);

  void observe_step() override { delivery_.observe_step(); }
  void update_interest() override;
  std::vector<Packet> finish_tick() override { return delivery_.finish_tick(); }

  std::string add_viewer(const ViewerInfo& viewer, const ViewSettings& settings) override;
  void remove_viewer(ViewerId viewer) override;
  void charge(ViewerId viewer, size_t bytes) override { delivery_.charge(viewer, bytes); }

  std::span<const RegionKey> predicted_regions(ViewerId viewer) const override {
    return delivery_.predicted_regions(viewer);
  }
  std::vector<ViewerId> viewers_predicting(const RegionKey& key, size_t most) const override {
    return delivery_.viewers_predicting(key, most);
  }
  int64_t spare_bytes(ViewerId viewer) const override { return delivery_.spare_bytes(viewer); }
  int64_t most_spare_bytes() const override { return delivery_.most_spare_bytes(); }
  void set_extra_regions(ViewerId viewer, std::span<const RegionKey> regions) override;

  ReplicationStats stats() const override { return delivery_.stats(); }

 private:
  void resync(ViewerId viewer, std::span<const RegionKey> regions) override;
  void update_view(ViewerId viewer, const Interest& interest);

  Interest::Scope scope_;
  RegionDelivery delivery_;
  std::map<ViewerId, Interest> interests_;
  std::map<ViewerId, std::vector<RegionKey>> extra_regions_;
};

}  // namespace myriad
