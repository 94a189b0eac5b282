#include "client/replica/space/body_predictor.h"

#include "sim/space/physics.h"

namespace myriad {
namespace {

constexpr size_t most_pending = 64;
constexpr Tick longest_prediction = 64;
constexpr int64_t longest_own_position_error = metres(200);
constexpr int64_t position_error_kept = unit_one * 4 / 5;

}  // namespace

Quaternion fraction_of(const Quaternion& rotation, int64_t fraction) {
  const int64_t sign = rotation.w < 0 ? -1 : 1;
  const Long3 axis = scaled(Long3{rotation.x, rotation.y, rotation.z} * sign, fraction);
  return normalised(unit_one - fraction + multiply_shift(rotation.w * sign, fraction, unit_shift), axis.x, axis.y,
                    axis.z);
}

BodyPredictor::BodyPredictor(const Game& game, Value settings, Tick tick)
    : game_(game), settings_(std::move(settings)), tick_(tick), sky_(sky_at(tick)) {}

Sky BodyPredictor::sky_at(Tick tick) const {
  return {game_.space->celestials(settings_.data()), game_.ticks_per_second, tick};
}

void BodyPredictor::sent(uint64_t request, Value command) {
  if (pending_.size() == most_pending) pending_.pop_front();
  pending_.push_back({request, std::move(command), tick_, tick_ + lead_ + 1});
}

void BodyPredictor::accepted(uint64_t request, Tick tick) {
  const auto pending = std::ranges::find(pending_, request, &PendingCommand::request);
  if (pending == pending_.end()) return;
  pending->applies_at = tick;
  pending->accepted = true;
  // A command takes effect on the tick after the one that is shown.
  const Tick delay = std::min(tick - std::min(tick, pending->sent_at + 1), longest_lead);
  delay_sixteenths_ += (16 * static_cast<int64_t>(delay) - delay_sixteenths_) / 4;
}

void BodyPredictor::refused(uint64_t request) {
  std::erase_if(pending_, [&](const PendingCommand& pending) { return pending.request == request; });
}

void BodyPredictor::confirm(EntityCopy state, Tick tick) {
  if (predicted_ && predicted_->head().id != state.head().id) predicted_.reset();
  confirmed_ = std::move(state);
  confirmed_at_ = tick;
  // One that is long overdue was lost on the way.
  std::erase_if(pending_, [&](const PendingCommand& pending) {
    return pending.applies_at + (pending.accepted ? 0 : longest_lead) <= tick;
  });
}

void BodyPredictor::lose_body() {
  confirmed_.reset();
  predicted_.reset();
}

void BodyPredictor::simulate(EntityCopy& state, Tick from, Tick to) const {
  const auto step = game_.kinds[state.kind()].glide;
  for (Tick tick = std::max(from, to - std::min(to, longest_prediction)) + 1; tick <= to; ++tick) {
    Value latest;
    for (const PendingCommand& pending : pending_) {
      if (std::max(pending.applies_at, confirmed_at_ + 1) == tick) latest = pending.command;
    }
    if (step != nullptr) {
      step(state_of(state.head()), latest, sky_at(tick - 1), settings_.data());
    } else {
      fly(*static_cast<RigidBody*>(state_of(state.head())), sky_at(tick - 1));
    }
  }
}

void BodyPredictor::catch_up(Tick tick) {
  if (std::exchange(tick_, tick) == tick) return;
  // By one tick at a time and only for a clear difference, since the whole scene moves with it.
  const int64_t excess = delay_sixteenths_ - 16 * static_cast<int64_t>(lead_);
  if (excess > 12) ++lead_;
  if (excess < -12) --lead_;
  const Tick was = sky_.tick();
  const Tick now = std::max(tick + lead_, was);
  const RestFrame frame_before = sky_.frame(shown_.frame);
  sky_ = sky_at(now);
  if (!confirmed_) {
    shown_.at += sky_.frame(shown_.frame).at - frame_before.at;
    shown_.velocity = sky_.frame(shown_.frame).velocity;
    return;
  }

  EntityCopy current = *confirmed_;
  simulate(current, confirmed_at_, now);
  const RigidBody& body = body_of(current.head());
  if (predicted_) {
    simulate(*predicted_, was, now);
    const RigidBody& previous = body_of(predicted_->head());
    position_error_ = scaled(position_error_ + previous.at - body.at, position_error_kept);
    facing_error_ = fraction_of(facing_error_ * previous.facing * body.facing.inverse(), position_error_kept);
  }
  if (!predicted_ || !within(position_error_, {}, longest_own_position_error)) {
    position_error_ = {};
    facing_error_ = {};
  }
  shown_ = body;
  shown_.at += position_error_;
  shown_.facing = facing_error_ * body.facing;
  predicted_ = std::move(current);
}

}  // namespace myriad
