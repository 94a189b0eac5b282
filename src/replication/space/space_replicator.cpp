#include "replication/space/space_replicator.h"

#include <algorithm>

#include "protocol/session/frames.h"

namespace myriad {
namespace {

constexpr size_t least_tracked_each = 64;

}  // namespace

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

// An equal share of the limit, with whatever those who see fewer leave over.
size_t SpaceReplicator::most_tracked_each() const {
  std::vector<size_t> wanted;
  wanted.reserve(viewers_.size());
  for (const auto& entry : viewers_) wanted.push_back(entry.second.viewer.bodies_in_range());
  // One that has not searched yet may want as many as any other.
  const size_t most = std::ranges::max(wanted);
  std::ranges::replace(wanted, size_t{0}, most);
  std::ranges::sort(wanted);
  size_t left = rates_.tracked_bodies;
  for (size_t nth = 0; nth < wanted.size(); left -= wanted[nth++]) {
    const size_t share = left / (wanted.size() - nth);
    if (wanted[nth] >= share || wanted[nth] == most) return std::max(share, least_tracked_each);
  }
  return least_tracked_each;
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
  const size_t most_tracked = most_tracked_each();
  world().parallel().for_each(streamed.size(), [&](size_t index, size_t /*lane*/) {
    frames[index] = streamed[index].second->packets(world(), bodies_, most_tracked);
  });
  for (size_t index = 0; index < streamed.size(); ++index) {
    for (std::string& frame : frames[index]) packets.push_back({streamed[index].first, std::move(frame), false});
  }
  return packets;
}

}  // namespace myriad
