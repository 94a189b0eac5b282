// Dead reckoning on a tile map. Both ends carry a streamed entity along its velocity with the same integers, so the
// server knows what the client shows, and sends a keyframe only when that would be too far off.
#pragma once

#include <algorithm>
#include <cstdint>

#include "myriad/fixed/point.h"

namespace myriad::protocol {

// How exact one packet's positions are.
struct Precision {
  static constexpr uint8_t finest = 0;
  static constexpr uint8_t usual = 1;
  static constexpr uint8_t coarsest = 15;

  uint8_t level = usual;

  // How far a track may be from its entity. Past the usual quarter tile, each level adds a quarter to a half.
  int32_t tolerance() const {
    const int32_t above = std::max(level - usual, 0);
    return (steps_per_tile / 4 + (above % 2) * steps_per_tile / 10) << (above / 2);
  }
  // Exact positions and jumps are multiples of this.
  int32_t grain() const { return level == finest ? steps_per_tile / 32 : steps_per_tile / 8; }
  Point in_grains(Point steps) const;
};

inline constexpr uint8_t directions = 6;
// The nearest of six, counted from the x axis toward the y axis.
uint8_t direction_of(Point way);

struct MotionKeyframe {
  enum class Kind : uint8_t {
    none,
    nudge,  // The velocity turns toward the jump. In a crowd that is all that can be foreseen, and it takes three bits.
    stop,
    steer  // The velocity is given.
  };
  enum class Jump : uint8_t { near, far, exact };

  Kind kind = Kind::none;
  Jump jump = Jump::near;
  uint8_t direction = 0;  // Of a near or a far jump.
  Point grains = {};      // An exact jump.
  Point velocity = {};    // For `steer`, in steps a tick.

  Point offset(Precision precision) const;
};

struct MapTrack {
  // A velocity is in 16ths of a step.
  static constexpr int32_t velocity_shift = 4;
  static constexpr int32_t fastest = tiles(16);

  Point at;
  Point velocity = {};
  Point fraction = {};  // Of a step, left over from the last tick.
  Point last_step = {};
  MotionKeyframe::Kind last_kind = MotionKeyframe::Kind::stop;
  uint8_t last_direction = 0;
  uint8_t age = UINT8_MAX;  // Ticks since the last keyframe.
  uint8_t jitter = 0;       // The share of recent ticks that had a keyframe, in 256ths.

  bool is_moving() const { return (velocity.x | velocity.y) != 0; }
  Point steps_a_tick() const { return velocity / (1 << velocity_shift); }

  void advance() {
    constexpr int32_t mask = (1 << velocity_shift) - 1;
    const Point sum = fraction + velocity;
    last_step = {sum.x >> velocity_shift, sum.y >> velocity_shift};
    fraction = {sum.x & mask, sum.y & mask};
    at = within_any_world(at + last_step);
    age = static_cast<uint8_t>(age + (age < UINT8_MAX ? 1 : 0));
    jitter = static_cast<uint8_t>(jitter * 3 / 4);
  }
  // Takes back this tick's step. An entity that takes a target has most often stopped for it.
  void halt();
  void apply(const MotionKeyframe& keyframe, Precision precision);

  static Point boxed(Point point, int32_t most) {
    return {std::clamp(point.x, -most, most), std::clamp(point.y, -most, most)};
  }
  static Point within_any_world(Point point) { return boxed(point, 1 << 29); }
};

}  // namespace myriad::protocol
