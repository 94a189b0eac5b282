// What is too large for a region: stars, planets and moons. Each follows a circle in closed form, so every machine
// knows where it is on any tick, and nothing about it is ever sent.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "myriad/sim/body.h"

namespace myriad {

// One with no gravity or radius is a frame in which things at rest stay at rest: a place to put a station.
struct Celestial {
  std::string name;
  std::string kind;           // For the game's page, such as "star".
  uint8_t parent = no_frame;  // An earlier one.
  int64_t radius_metres = 0;
  int64_t gravity = 0;           // G times its mass, in km^3/s^2.
  int64_t influence_metres = 0;  // Within this, bodies are in its frame.
  int64_t orbit_metres = 0;
  uint64_t phase = 0;  // These three are in 2^-64 turns.
  uint64_t tilt = 0;
  uint64_t turn_per_tick = 0;

  static void describe(Describe<Celestial>& celestial);
};

// What gives a circular orbit of that size about something of that gravity.
uint64_t turn_per_tick(int64_t gravity, int64_t orbit_metres, int32_t ticks_per_second);

// A celestial's motion on one tick, in the units of a `RigidBody`.
struct RestFrame {
  Long3 at;
  Long3 velocity;  // Its last step.
  Long3 acceleration;
};

// The celestials as a tick left them.
class Sky {
 public:
  Sky() = default;
  // The celestials must outlive it.
  Sky(std::span<const Celestial> celestials, int32_t ticks_per_second, Tick tick);

  // The tick that it shows.
  Tick tick() const { return tick_; }
  // As the game listed them.
  std::span<const Celestial> celestials() const { return celestials_; }
  // Where a celestial is. For `no_frame`, or any other index that is not there, the origin at rest.
  const RestFrame& frame(size_t index) const { return index < frames_.size() ? frames_[index] : still_; }
  // The deepest celestial whose influence holds the point.
  uint8_t frame_at(const Long3& at) const;
  // Whether it is still inside a frame that holds no others, which saves the search.
  bool is_settled_in(const RigidBody& body) const {
    return body.frame < frames_.size() && first_child_[body.frame] == no_frame &&
           2 * extent(body.at - frames_[body.frame].at) < metres(celestials_[body.frame].influence_metres);
  }
  // Its frame's acceleration, and its frame's pull.
  Long3 gravity_on(const RigidBody& body) const;
  // Whether it is below the surface of its frame's celestial.
  bool is_underground(const RigidBody& body) const;

 private:
  struct Pull {
    int64_t mantissa = 0;
    int shift = 0;
  };

  std::span<const Celestial> celestials_;
  Tick tick_ = 0;
  std::vector<RestFrame> frames_;
  std::vector<Pull> pulls_;
  // Each celestial's children are a chain. The last entry starts that of those with no parent.
  std::vector<uint8_t> first_child_;
  std::vector<uint8_t> next_sibling_;
  RestFrame still_;
};

// A celestial's position on any tick, without making a whole sky.
Long3 celestial_at(std::span<const Celestial> celestials, size_t index, Tick tick);

}  // namespace myriad
