#include "replication/replicator.h"

#include <fmt/core.h>

#include "base/logging.h"
#include "protocol/session/json_frames.h"
#include "replication/map/map_replicator.h"
#include "replication/space/space_replicator.h"

namespace myriad {

ViewReply Replicator::handle(const ViewerInfo& viewer, ViewSettings& settings, const protocol::Request& request) {
  if (request.body.as<protocol::LookAround>() != nullptr) {
    if (!viewer.json) return refusal("look is for the JSON protocol");
    return {.frame = protocol::json_seen(Survey(world_), viewer.player, request.id)};
  }
  const auto* resend = request.body.as<protocol::Resend>();
  if (resend == nullptr) return handle_camera(viewer, settings, request.body);
  if (viewer.json) return refusal("resend is for the binary protocol");

  std::vector<RegionKey> regions;
  regions.reserve(resend->regions.size());
  for (const Point corner : resend->regions) regions.push_back(region_of(corner));
  log_event(LogLevel::warning, "checksum failed",
            {{"player", viewer.player},
             {"before_tick", world_.tick()},
             {"regions", regions.size()},
             {"first", regions.empty() ? "all" : fmt::format("{},{}", regions[0].x, regions[0].y)}});
  resync(viewer.id, regions);
  return {};
}

ViewReply Replicator::refusal(std::string reason) {
  return {.body = Value::of(protocol::Refused{.reason = std::move(reason)})};
}

ViewReply Replicator::handle_camera(const ViewerInfo& /*viewer*/, ViewSettings& /*settings*/, const Value& /*body*/) {
  return refusal(fmt::format("{} is not a game in space", world_.game().name));
}

std::unique_ptr<Replicator> make_replicator(Simulation& world, const ReplicationOptions& options) {
  if (world.game().space) return std::make_unique<SpaceReplicator>(world, options.space);
  return std::make_unique<MapReplicator>(world, options);
}

}  // namespace myriad
