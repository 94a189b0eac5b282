#include "client/replica/map/backfill_receiver.h"

#include "protocol/session/frames.h"

namespace myriad {

std::unique_ptr<MapState> BackfillReceiver::receive(BitReader& in, const MapState& current) {
  using Step = protocol::BackfillFragment::Step;
  const protocol::BackfillFragment fragment = protocol::read_backfill_fragment(in);
  if (!in.ok()) return nullptr;
  if (fragment.step == Step::first || fragment.step == Step::abandoned) *this = {};
  if (fragment.step == Step::abandoned) return nullptr;
  if (fragment.step == Step::first) state_ = current.blank_copy();
  if (!state_) {
    in.fail("a backfill fragment came before the first");
    return nullptr;
  }

  queue_.add_bytes(fragment.bytes);
  apply_queued_frames(in, current.world().tick());
  if (!in.ok() || fragment.step != Step::last) return nullptr;
  if (state_->world().tick() != current.world().tick()) {
    in.fail("the last backfill fragment came too soon");
    return nullptr;
  }
  state_->take_over_from(current);
  queue_ = {};
  return std::move(state_);
}

void BackfillReceiver::apply_queued_frames(BitReader& in, Tick current_tick) {
  while (const std::optional<std::string> frame = queue_.take_frame()) {
    BitReader packet(*frame);
    if (protocol::read_frame_kind(packet) != protocol::Frame::tick) packet.fail("a frame is not a tick");
    if (state_->world().tick() >= current_tick) packet.fail("a tick is yet to come");
    if (packet.ok()) state_->advance(packet);
    if (!packet.ok()) return in.fail("in the backfill, " + packet.error());
  }
  if (queue_.size() > protocol::most_backfill_bytes) in.fail("the backfill is too long");
}

}  // namespace myriad
