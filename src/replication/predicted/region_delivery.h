// Sends each viewer of a tile map the regions that it is given: predicted if the mode and its budget allow, and
// streamed if not. The server never simulates for a viewer. The witnesses that a tick records say who needs what.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "replication/predicted/backfills.h"

namespace myriad {

// Replicator documents the methods that it has too.
class RegionDelivery {
 public:
  explicit RegionDelivery(Simulation& world, const ReplicationOptions& options = {})
      : options_(options), context_(world, options.mode), backfills_(context_) {}

  // Returns the opening frame. After it, every tick has a packet or is counted in a later one.
  std::string add(ViewerId viewer, Player player);
  void remove(ViewerId viewer);
  // The regions that the viewer should be shown, in ascending order.
  void set_view(ViewerId viewer, std::vector<RegionKey> wanted);
  void resend(ViewerId viewer, std::span<const RegionKey> regions) { channels_.at(viewer)->resend(regions); }
  void charge(ViewerId viewer, size_t bytes);

  void observe_step();
  std::vector<Packet> finish_tick();

  // Whether its budget keeps it from predicting a region that it wants, and no backfill is being sent.
  bool is_over_budget(ViewerId viewer) const;
  std::span<const RegionKey> predicted_regions(ViewerId viewer) const;
  std::vector<ViewerId> viewers_predicting(const RegionKey& key, size_t most) const;
  int64_t spare_bytes(ViewerId viewer) const;
  int64_t most_spare_bytes() const { return options_.bytes_per_second; }
  const ReplicationStats& stats() const { return context_.stats; }

 private:
  template <class Visit>
  void each_channel(Visit visit) {
    for (auto& entry : channels_) visit(*entry.second);
    backfills_.each_channel(visit);
  }
  bool batches_idle_ticks() const;
  void distribute_published(const FarMessage& message);
  void distribute_ground_change(const FarMessage& message, ChunkKey first, ChunkKey last);
  void prepare_checksums();

  ReplicationOptions options_;
  DeliveryContext context_;
  LiveChannels channels_;
  Backfills backfills_;
};

}  // namespace myriad
