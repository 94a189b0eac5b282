// Replication of a world in space: every viewer is streamed the bodies around its camera.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "replication/replicator.h"
#include "replication/space/space_viewer.h"

namespace myriad {

class SpaceReplicator final : public Replicator {
 public:
  SpaceReplicator(const Simulation& world, const StreamRates& rates)
      : Replicator(world), rates_(rates), settings_(world.charter().settings) {}

  // On a lossy link a viewer may get several packets.
  std::vector<Packet> finish_tick() override;

  std::string add_viewer(const ViewerInfo& viewer, const ViewSettings& settings) override;
  void remove_viewer(ViewerId viewer) override { viewers_.erase(viewer); }

 private:
  struct Entry {
    SpaceViewer viewer;
    Player player = 0;
    bool needs_resync = false;
  };

  // The viewer gets a new opening with the next tick, whichever regions failed.
  void resync(ViewerId viewer, std::span<const RegionKey> regions) override;
  ViewReply handle_camera(const ViewerInfo& viewer, ViewSettings& settings, const Value& body) override;

  size_t most_tracked_each() const;

  StreamRates rates_;
  Value settings_;
  BodyTable bodies_;
  std::map<ViewerId, Entry> viewers_;
};

}  // namespace myriad
