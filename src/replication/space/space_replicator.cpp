#include "replication/space/space_replicator.h"

#include "protocol/session/frames.h"

namespace myriad {

std::string SpaceReplicator::add_viewer(const ViewerInfo& viewer, const ViewSettings& settings) {
  SpaceViewer added(world(), viewer.player, viewer.lossy, rates_);
  added.set_viewports(settings.viewports);
  added.set_camera(settings.camera);
  viewers_.insert_or_assign(viewer.id, Entry{std::move(added), viewer.player});
  return protocol::opening_frame(world(), viewer.player);
}

void SpaceReplicator::resync(ViewerId viewer, std::span<const RegionKey> /*regions*/) {
  if (const auto found = viewers_.find(viewer); found != viewers_.end()) found->second.needs_resync = true;
}

ViewReply SpaceReplicator::handle_camera(const ViewerInfo& viewer, ViewSettings& settings, const Value& body) {
  const auto* viewports = body.as<protocol::Viewports>();
  const auto* camera = body.as<protocol::Camera>();
  std::optional<Error> error;
  if (viewports != nullptr) error = protocol::validate(*viewports);
  if (camera != nullptr) error = protocol::validate(*camera, Survey(world()), viewer.player);
  if (error) return refusal(error->message);
  if (viewer.json) return refusal("only the binary protocol is streamed; use look");

  const auto found = viewers_.find(viewer.id);
  SpaceViewer* streamed = found == viewers_.end() ? nullptr : &found->second.viewer;
  if (viewports != nullptr) {
    settings.viewports = *viewports;
    if (streamed != nullptr) streamed->set_viewports(*viewports);
    return {.body = Value::of(protocol::Done{})};
  }
  if (camera != nullptr) {
    settings.camera = *camera;
    if (streamed != nullptr) streamed->set_camera(*camera);
  } else if (streamed != nullptr) {
    streamed->acknowledge(*body.as<protocol::Ack>());
  }
  return {};
}

std::vector<Packet> SpaceReplicator::finish_tick() {
  const bool new_settings =
      std::exchange(settings_, world().charter().settings).data() != world().charter().settings.data();
  if (viewers_.empty()) {
    bodies_ = {};
    return {};
  }
  bodies_.update(world());
  std::vector<Packet> packets;
  std::vector<std::pair<ViewerId, SpaceViewer*>> streamed;
  for (auto& [id, entry] : viewers_) {
    if (std::exchange(entry.needs_resync, false) || new_settings) {
      entry.viewer.reset(world().tick());
      packets.push_back({id, protocol::opening_frame(world(), entry.player)});
    } else {
      streamed.emplace_back(id, &entry.viewer);
    }
  }
  std::vector<std::vector<std::string>> frames(streamed.size());
  world().parallel().for_each(streamed.size(), [&](size_t index, size_t /*lane*/) {
    frames[index] = streamed[index].second->packets(world(), bodies_);
  });
  for (size_t index = 0; index < streamed.size(); ++index) {
    for (std::string& frame : frames[index]) packets.push_back({streamed[index].first, std::move(frame), false});
  }
  return packets;
}

}  // namespace myriad
