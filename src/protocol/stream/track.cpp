#include "protocol/stream/track.h"

#include <array>
#include <cstdlib>
#include <utility>

namespace myriad::protocol {
namespace {

constexpr int32_t unit_length = 64;
constexpr std::array<Point, directions> unit_vectors = {
    {{64, 0}, {32, 55}, {-32, 55}, {-64, 0}, {-32, -55}, {32, -55}}};
constexpr int32_t jitter_of_a_keyframe = 63;

}  // namespace

Point Precision::in_grains(Point steps) const {
  const auto nearest = [size = grain()](int32_t part) { return (part + (part < 0 ? -size : size) / 2) / size; };
  return {nearest(steps.x), nearest(steps.y)};
}

uint8_t direction_of(Point way) {
  const bool level = std::abs(int64_t{way.y}) * 55 < std::abs(int64_t{way.x}) * 32;
  if (way.x >= 0) return level ? 0 : way.y >= 0 ? 1 : 5;
  return level ? 3 : way.y >= 0 ? 2 : 4;
}

Point MotionKeyframe::offset(Precision precision) const {
  if (jump == Jump::exact) return grains * precision.grain();
  const int32_t quarters = jump == Jump::far ? 7 : kind == Kind::stop ? 3 : 5;
  return unit_vectors[direction] * (precision.tolerance() * quarters / 4) / unit_length;
}

void MapTrack::halt() {
  at -= std::exchange(last_step, {});
  velocity = fraction = {};
  last_kind = MotionKeyframe::Kind::stop;
}

void MapTrack::apply(const MotionKeyframe& keyframe, Precision precision) {
  constexpr int32_t scale = 1 << velocity_shift;
  const Point jump = keyframe.offset(precision);
  at = within_any_world(at + jump);
  if (keyframe.kind == MotionKeyframe::Kind::nudge) {
    // The error built up over `age` ticks, so this is exact for a steady mover. A recent one is mostly noise.
    const Point error = boxed(jump, fastest) * scale;
    velocity += last_kind == MotionKeyframe::Kind::stop ? error / 2 : error / std::max<int32_t>(age, 4);
    velocity = boxed(velocity, fastest * scale);
  } else {
    velocity = keyframe.kind == MotionKeyframe::Kind::steer ? boxed(keyframe.velocity, fastest) * scale : Point{};
    fraction = {};
  }
  if (keyframe.jump != MotionKeyframe::Jump::exact) last_direction = keyframe.direction;
  last_kind = keyframe.kind;
  age = 0;
  jitter = static_cast<uint8_t>(std::min(jitter + jitter_of_a_keyframe, UINT8_MAX));
}

}  // namespace myriad::protocol
