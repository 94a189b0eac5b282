#include "replication/space/baselines.h"

#include "protocol/space/packet.h"

namespace myriad {

const protocol::Track* Baselines::find(uint32_t handle) const {
  const Baseline& baseline = by_handle_[handle];
  const bool remembered = baseline.track && baseline.last_sent - baseline.sequence < protocol::tracks_remembered;
  return remembered ? &*baseline.track : nullptr;
}

void Baselines::on_sent(uint32_t handle, bool is_first) {
  if (handle >= by_handle_.size()) by_handle_.resize(size_t{handle} + 1);
  if (is_first) by_handle_[handle].track.reset();
  ++by_handle_[handle].last_sent;
}

void Baselines::on_acknowledged(uint32_t handle, const protocol::Track& track) {
  Baseline& baseline = by_handle_[handle];
  baseline.track = track;
  baseline.sequence = ++baseline.last_resolved;
}

void Baselines::discard_oldest(uint32_t handle) { ++by_handle_[handle].last_resolved; }

}  // namespace myriad
