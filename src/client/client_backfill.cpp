// The replica that is being backfilled, while the one in use goes on.
#include "client/client.h"
#include "protocol/session/frames.h"

namespace myriad {

void Client::hear_piece(BitReader& in) {
  using Step = protocol::BackfillFragment::Step;
  const protocol::BackfillFragment piece = protocol::read_backfill_fragment(in);
  if (!replica_ || space_) in.fail("a piece came before its opening");
  if (!in.ok()) return;
  if (piece.step == Step::abandoned) return successor_.reset();
  if (piece.step == Step::first) successor_ = Successor{replica_->blank_copy(), {}};
  if (!successor_) return in.fail("a piece came before the first");

  successor_->backlog.add_bytes(piece.bytes);
  while (const std::optional<std::string> frame = successor_->backlog.take_frame()) {
    BitReader packet(*frame);
    if (protocol::read_frame_kind(packet) != protocol::Frame::tick) packet.fail("it is no tick");
    if (successor_->replica->world().tick() >= replica_->world().tick()) packet.fail("its tick is yet to come");
    if (packet.ok()) successor_->replica->advance(packet);
    if (!packet.ok()) return in.fail("in the backlog, " + packet.error());
  }
  if (successor_->backlog.size() > protocol::most_backfill_bytes) return in.fail("the backlog is too long");
  if (piece.step != Step::last) return;

  if (successor_->replica->world().tick() != replica_->world().tick()) return in.fail("the last piece came too soon");
  successor_->replica->take_over_from(*replica_);
  replica_ = std::move(successor_->replica);
  successor_.reset();
  checks_failed_in_a_row_ = 0;
}

}  // namespace myriad
