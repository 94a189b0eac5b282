// Under open fog, writes the packets from which each client predicts the regions that it is given. The server never
// simulates for such a client. The witnesses that a tick records say who needs what.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "replication/map/predicted/region_channel.h"
#include "replication/replicator.h"

namespace myriad {

class RegionDelivery {
 public:
  explicit RegionDelivery(Simulation& world) : world_(world), subscriptions_(world), encodings_(world) {}

  // From the next tick on it has a packet for each. It knows no region at first.
  void add(ViewerId viewer, Player player);
  void remove(ViewerId viewer);
  // The regions that the viewer should know, in ascending order.
  void set_view(ViewerId viewer, std::vector<RegionKey> wanted) {
    channels_.at(viewer).regions().set_wanted(std::move(wanted));
  }
  void resend(ViewerId viewer, std::span<const RegionKey> regions) { channels_.at(viewer).regions().resend(regions); }
  std::span<const RegionKey> known_regions(ViewerId viewer) const { return channels_.at(viewer).regions().known(); }
  std::span<const Subscriptions::Subscriber> subscribers_to(const RegionKey& key) const {
    return subscriptions_.to(key);
  }

  // Between the world's step and its commit. Without `finds_idle`, no packet's `is_idle` can be trusted.
  void observe_step(bool finds_idle = false);
  // After the commit, in ascending order of viewer.
  std::vector<std::pair<ViewerId, PacketBody>> finish_tick();
  uint64_t segments_encoded() const { return segments_encoded_; }

 private:
  void distribute_published(const FarMessage& message);
  void distribute_ground_change(const FarMessage& message, ChunkKey first, ChunkKey last);

  const Simulation& world_;
  Subscriptions subscriptions_;
  SharedEncodings encodings_;
  std::map<ViewerId, RegionChannel> channels_;
  uint64_t segments_encoded_ = 0;
};

}  // namespace myriad
