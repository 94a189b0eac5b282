#include "replication/space/camera_tracker.h"

#include "protocol/space/track.h"
#include "sim/save/state_codec.h"
#include "sim/space/sight.h"

namespace myriad {

namespace {

constexpr Tick ticks_between_own_states = 3;
// After the body that it followed has gone, so that its player sees how.
constexpr Tick linger_seconds = 5;

}  // namespace

void CameraTracker::reset() {
  followed_ = Id::none;
  followed_as_sent_.reset();
  jumped_ = true;
}

void CameraTracker::update(const Simulation& world, const Sky& sky, bool lossy, BitWriter& out) {
  const Game& game = world.game();
  const Survey survey(world);
  const auto usable = [&](Found found) {
    return found.head != nullptr && found.head->owner == player_ && game.kinds[found.kind].has_body;
  };
  Found found = survey.outermost(camera_.on);
  if (!usable(found)) found = survey.outermost(game.space->avatar(survey, player_));
  const bool present = usable(found);
  const Id id = present ? found.head->id : Id::none;
  const bool changed = std::exchange(followed_, id) != id;
  const Long3 was = position_in_frame_;
  if (present) {
    const RigidBody& body = body_of(*found.head);
    followed_at_ = world.tick();
    frame_ = body.frame;
    position_in_frame_ = body.at - sky.frame(body.frame).at + (camera_.offset << metre_shift);
  }
  position_ = sky.frame(frame_).at + position_in_frame_;
  active_ =
      followed_at_ != 0 && world.tick() - followed_at_ <= linger_seconds * static_cast<uint32_t>(game.ticks_per_second);
  if (changed || extent(position_in_frame_ - was) > kilometres(2)) jumped_ = true;

  const bool due = changed || ((present || lossy) && world.tick() % ticks_between_own_states == 0);
  if (!present) followed_as_sent_.reset();
  if (out.flag(due) && out.flag(present)) write_followed(world, found, lossy, out);
}

void CameraTracker::write_followed(const Simulation& world, Found found, bool lossy, BitWriter& out) {
  const Game& game = world.game();
  const Kind& kind = game.kinds[found.kind];
  const bool from_last = out.flag(!lossy && followed_as_sent_ && followed_as_sent_->head().id == followed_);
  if (!from_last) {
    out.number(found.kind);
    out.bits(raw(followed_), 64);
    followed_as_sent_ = blank_entity(game, found.kind);
  }
  protocol::write_followed(out, kind, *found.head, followed_as_sent_->head(), world.tick() - followed_sent_at_);
  followed_sent_at_ = world.tick();
  followed_as_sent_.emplace(found.kind, kind.stride, *found.head);
}

}  // namespace myriad
