#include "client/replica/space_pilot.h"

#include "sim/space/physics.h"

namespace myriad {
namespace {

constexpr size_t most_controls = 64;
constexpr Tick longest_glide = 64;
constexpr int64_t longest_own_slip = metres(200);
constexpr int64_t slip_kept = unit_one * 4 / 5;

}  // namespace

Quaternion part_of(const Quaternion& rotation, int64_t fraction) {
  const int64_t sign = rotation.w < 0 ? -1 : 1;
  const Long3 axis = scaled(Long3{rotation.x, rotation.y, rotation.z} * sign, fraction);
  return normalised(unit_one - fraction + multiply_shift(rotation.w * sign, fraction, unit_shift), axis.x, axis.y,
                    axis.z);
}

Pilot::Pilot(const Game& game, Value settings, Tick tick)
    : game_(game), settings_(std::move(settings)), tick_(tick), sky_(sky_at(tick)) {}

Sky Pilot::sky_at(Tick tick) const { return {game_.space->celestials(settings_.data()), game_.ticks_per_second, tick}; }

void Pilot::control(uint64_t request, Value command) {
  if (controls_.size() == most_controls) controls_.pop_front();
  controls_.push_back({request, std::move(command), tick_, tick_ + lead_ + 1});
}

void Pilot::landed(uint64_t request, Tick tick) {
  const auto control = std::ranges::find(controls_, request, &Control::request);
  if (control == controls_.end()) return;
  control->lands_at = tick;
  control->certain = true;
  // A control takes hold on the tick after the one that is shown.
  const Tick delay = std::min(tick - std::min(tick, control->sent_at + 1), longest_lead);
  delay_sixteenths_ += (16 * static_cast<int64_t>(delay) - delay_sixteenths_) / 4;
}

void Pilot::refused(uint64_t request) {
  std::erase_if(controls_, [&](const Control& control) { return control.request == request; });
}

void Pilot::confirm(EntityCopy state, Tick tick) {
  if (predicted_ && predicted_->head().id != state.head().id) predicted_.reset();
  confirmed_ = std::move(state);
  confirmed_at_ = tick;
  // One that is long overdue was lost on the way.
  std::erase_if(controls_, [&](const Control& control) {
    return control.lands_at + (control.certain ? 0 : longest_lead) <= tick;
  });
}

void Pilot::lose_body() {
  confirmed_.reset();
  predicted_.reset();
}

void Pilot::glide(EntityCopy& state, Tick from, Tick to) const {
  const auto step = game_.kinds[state.kind()].glide;
  for (Tick tick = std::max(from, to - std::min(to, longest_glide)) + 1; tick <= to; ++tick) {
    Value latest;
    for (const Control& control : controls_) {
      if (std::max(control.lands_at, confirmed_at_ + 1) == tick) latest = control.command;
    }
    if (step != nullptr) {
      step(state_of(state.head()), latest, sky_at(tick - 1), settings_.data());
    } else {
      fly(*static_cast<RigidBody*>(state_of(state.head())), sky_at(tick - 1));
    }
  }
}

void Pilot::catch_up(Tick tick) {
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

  EntityCopy fresh = *confirmed_;
  glide(fresh, confirmed_at_, now);
  const RigidBody& body = body_of(fresh.head());
  if (predicted_) {
    glide(*predicted_, was, now);
    const RigidBody& stale = body_of(predicted_->head());
    slip_ = scaled(slip_ + stale.at - body.at, slip_kept);
    twist_ = part_of(twist_ * stale.facing * body.facing.inverse(), slip_kept);
  }
  if (!predicted_ || !within(slip_, {}, longest_own_slip)) {
    slip_ = {};
    twist_ = {};
  }
  shown_ = body;
  shown_.at += slip_;
  shown_.facing = twist_ * body.facing;
  predicted_ = std::move(fresh);
}

}  // namespace myriad
