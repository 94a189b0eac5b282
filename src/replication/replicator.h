// The server's side of replication: it turns each tick of one world into packets for that world's viewers. Callers
// need not know how, or what kind of world it is. Each kind of world has a subclass.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "protocol/session/messages.h"
#include "protocol/space/messages.h"
#include "replication/options.h"
#include "replication/stats.h"
#include "sim/simulation.h"

namespace myriad {

using ViewerId = uint64_t;

struct Packet {
  ViewerId viewer = 0;
  std::string frame;
  bool reliable = true;
};

struct ViewerInfo {
  ViewerId id = 0;
  Player player = 0;
  bool json = false;      // A JSON client is never added as a viewer, but may look around.
  bool lossy = false;     // Its unreliable packets may be lost.
  bool streamed = false;  // It has asked to run no rules.
};

// What a client has asked to see. Its session keeps this, so that it outlasts the viewer's removal during a resync.
struct ViewSettings {
  protocol::Viewports viewports = {};
  protocol::Camera camera = {};
};

// Either may be empty.
struct ViewReply {
  Value body = {};         // To send as the request's reply.
  std::string frame = {};  // To send as it is, in the client's own protocol.
};

class Replicator {
 public:
  explicit Replicator(const Simulation& world) : world_(world) {}
  Replicator(const Replicator&) = delete;
  Replicator& operator=(const Replicator&) = delete;
  virtual ~Replicator() = default;

  // A tick calls these three in order: between the world's step and its commit, after the commit, and last.
  virtual void observe_step() {}
  virtual void update_interest() {}
  virtual std::vector<Packet> finish_tick() = 0;

  // Everything below is for between ticks. An unknown viewer is ignored.

  // Returns the frame that makes the client discard its state. A viewer that is already there starts again.
  virtual std::string add_viewer(const ViewerInfo& viewer, const ViewSettings& settings) = 0;
  virtual void remove_viewer(ViewerId viewer) = 0;
  // Counts another frame on the viewer's connection against its bandwidth budget.
  virtual void charge(ViewerId /*viewer*/, size_t /*bytes*/) {}

  // Answers a camera, viewports, an ack, a look around or a request for a resync, and keeps in `settings` what it
  // changes. Rate limits are the caller's.
  ViewReply handle(const ViewerInfo& viewer, ViewSettings& settings, const protocol::Request& request);

  // For jobs, which are cheap to offer to a client that already predicts their regions. Lists of regions are in
  // ascending order.
  virtual std::span<const RegionKey> predicted_regions(ViewerId /*viewer*/) const { return {}; }
  virtual std::vector<ViewerId> viewers_predicting(const RegionKey& /*key*/, size_t /*most*/) const { return {}; }
  // What could be sent to it now and leave half of its budget for its own play.
  virtual int64_t spare_bytes(ViewerId /*viewer*/) const { return 0; }
  virtual int64_t most_spare_bytes() const { return 0; }
  // The viewer is sent these as well as the regions that it sees, until the next call.
  virtual void set_extra_regions(ViewerId /*viewer*/, std::span<const RegionKey> /*regions*/) {}

  virtual ReplicationStats stats() const { return {}; }

 protected:
  const Simulation& world() const { return world_; }
  static ViewReply refusal(std::string reason);

 private:
  // The client's checksums of these regions failed. None means all.
  virtual void resync(ViewerId viewer, std::span<const RegionKey> regions) = 0;
  // A camera, viewports or an ack. Only a world in space takes them.
  virtual ViewReply handle_camera(const ViewerInfo& viewer, ViewSettings& settings, const Value& body);

  const Simulation& world_;
};

// For a persistent world, flat or in space.
std::unique_ptr<Replicator> make_replicator(Simulation& world, const ReplicationOptions& options = {});

}  // namespace myriad
