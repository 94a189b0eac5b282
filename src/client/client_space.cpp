// The client's part in a game in space.
#include "client/client.h"
#include "protocol/session/frames.h"

namespace myriad {

void Client::advance_space(BitReader& in) {
  // On a lossy link a packet may overtake the opening.
  if (!space_) return;
  const Tick before = space_->tick();
  const SpaceReplica::Checked checked = space_->receive(in);
  if (!in.ok()) return;
  totals_.ticks += space_->tick() - before;
  totals_.checksums += checked.count;
  totals_.mismatches += checked.failed;
  if (checked.failed != 0) request(Value::of(protocol::Resend{}));
  if (const auto heard = space_->acknowledgement(); heard && space_->tick() != before) mention(Value::of(*heard));
}

void Client::mention(Value body) {
  if (welcomed_) outgoing_.push_back(protocol::request_frame(game(), {0, std::move(body)}));
}

void Client::watch_own() {
  if (!space_ || !welcomed_) return;
  if (std::exchange(watched_epoch_, epoch_) != epoch_) request(Value::of(protocol::Viewports{}));
  mention(Value::of(protocol::Camera{}));
}

std::unique_ptr<World> Client::followed_alone() const {
  auto alone = std::make_unique<World>(*game_, space_->charter(), Terrain(), space_->tick());
  if (std::optional<EntityCopy> followed = space_->pilot().confirmed()) {
    followed->head().owner = player_;
    alone->put_region(game_->home_of(followed->kind(), followed->head()), {*followed});
  }
  return alone;
}

}  // namespace myriad
