#include "replication/space/space_delivery.h"

#include "protocol/session/frames.h"

namespace myriad {

std::string SpaceDelivery::add(ViewerId id, Player player, bool lossy) {
  viewers_.insert_or_assign(id, Seat{SpaceViewer(world_, player, lossy, rates_)});
  return protocol::opening_frame(world_);
}

void SpaceDelivery::resend(ViewerId id) {
  if (const auto found = viewers_.find(id); found != viewers_.end()) found->second.must_reopen = true;
}

SpaceViewer* SpaceDelivery::find(ViewerId id) {
  const auto found = viewers_.find(id);
  return found == viewers_.end() ? nullptr : &found->second.viewer;
}

std::vector<Packet> SpaceDelivery::finish_tick() {
  const bool new_settings =
      std::exchange(settings_, world_.charter().settings).data() != world_.charter().settings.data();
  if (viewers_.empty()) {
    radar_ = {};
    return {};
  }
  radar_.sweep(world_);
  std::vector<Packet> packets;
  std::vector<std::pair<ViewerId, SpaceViewer*>> watching;
  for (auto& [id, seat] : viewers_) {
    if (std::exchange(seat.must_reopen, false) || new_settings) {
      seat.viewer.start_afresh(world_.tick());
      packets.push_back({id, protocol::opening_frame(world_)});
    } else {
      watching.emplace_back(id, &seat.viewer);
    }
  }
  std::vector<std::vector<std::string>> frames(watching.size());
  world_.parallel().for_each(watching.size(), [&](size_t index, size_t /*lane*/) {
    frames[index] = watching[index].second->packets(world_, radar_);
  });
  for (size_t index = 0; index < watching.size(); ++index) {
    for (std::string& frame : frames[index]) packets.push_back({watching[index].first, std::move(frame), false});
  }
  return packets;
}

}  // namespace myriad
