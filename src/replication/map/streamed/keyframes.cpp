#include "replication/map/streamed/keyframes.h"

namespace myriad {
namespace {

using protocol::MotionKeyframe;
using protocol::Precision;

// From this much jitter, an entity is being pushed about, and its last step says little of its next.
constexpr uint8_t jitter_of_a_crowd = 90;
constexpr uint8_t steps_until_steady = 10;
constexpr int32_t least_change_of_course = 8;

MotionKeyframe exact(MotionKeyframe::Kind kind, Point error, Precision precision) {
  return {.kind = kind, .jump = MotionKeyframe::Jump::exact, .grains = precision.in_grains(error)};
}

// The cheapest jump that leaves the track within `tolerance`, toward `aim` if that will do.
MotionKeyframe jump(MotionKeyframe::Kind kind, Point error, Point aim, int32_t tolerance, Precision precision) {
  MotionKeyframe keyframe = {.kind = kind, .direction = protocol::direction_of(aim)};
  const auto will_do = [&] { return within(keyframe.offset(precision), error, tolerance); };
  if (will_do()) return keyframe;
  keyframe.direction = protocol::direction_of(error);
  if (will_do()) return keyframe;
  keyframe.jump = MotionKeyframe::Jump::far;
  return will_do() ? keyframe : exact(kind, error, precision);
}

}  // namespace

MotionKeyframe keyframe_for(const protocol::MapTrack& track, const SeenEntity& entity, const KeyframeTerms& terms) {
  using enum MotionKeyframe::Kind;
  const Precision precision = terms.precision;
  const Point error = entity.at - track.at;
  const bool is_at_rest = entity.moved_at + ticks_until_at_rest <= terms.now;
  const int32_t tolerance = is_at_rest ? precision.tolerance() / 2 : precision.tolerance();
  const bool is_off = !within(error, {}, tolerance);
  const bool follows = terms.follows_closely && track.jitter < jitter_of_a_crowd;
  if (!is_off && !follows) return {};

  const Point step = entity.step_on(terms.now);
  if (!within(step, {}, terms.longest_step) || !within(error, {}, 4 * tolerance + terms.longest_step))
    return exact(stop, error, precision);
  if (step == Point{}) {
    if (follows)
      return track.is_moving() || !within(error, {}, precision.grain()) ? exact(stop, error, precision)
                                                                        : MotionKeyframe();
    return jump(stop, error, error, tolerance, precision);
  }
  if (follows || entity.steady_steps >= steps_until_steady) {
    if (!is_off && within(step, track.steps_a_tick(), least_change_of_course)) return {};
    MotionKeyframe keyframe = exact(steer, error, precision);
    keyframe.velocity = step;
    return keyframe;
  }
  // Toward where the error would be on the next tick.
  return jump(nudge, error, error + step - track.steps_a_tick(), tolerance, precision);
}

}  // namespace myriad
