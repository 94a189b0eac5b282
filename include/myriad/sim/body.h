// A body in space, and the units that it is measured in. A position's high bits are its cell, which is its region, and
// its low 31 are the offset in that cell, so arithmetic is as exact at 40 AU as at the origin.
#pragma once

#include <cstdint>

#include "myriad/fixed/quaternion.h"
#include "myriad/schema/describe.h"
#include "myriad/sim/entity.h"
#include "myriad/sim/region.h"

namespace myriad {

// Lengths are in 2^-16 metres. Velocities are lengths a tick, and accelerations those a tick, with 16 bits more.
inline constexpr int metre_shift = 16;
inline constexpr int velocity_shift = 16;
inline constexpr int space_cell_shift = 31;  // 32,768 m.

// These two convert to lengths, and `in_metres` converts back, to the nearest metre.
constexpr int64_t metres(int64_t count) { return count << metre_shift; }
constexpr int64_t kilometres(int64_t count) { return metres(count * 1000); }
constexpr int64_t in_metres(int64_t size) { return shift_down(size, metre_shift); }
inline constexpr int64_t astronomical_unit = metres(149'597'870'700);

// Nothing goes further than this from the origin on any axis.
inline constexpr int64_t space_edge = 100 * astronomical_unit;
// How far a query reaches. That and two of a solid body's longest steps fit in a cell, so near messages always arrive.
inline constexpr int32_t space_reach = kilometres(8);
inline constexpr int64_t fastest_solid = kilometres(4) << velocity_shift;
inline constexpr int32_t largest_body = kilometres(2);
// How many celestials a game may have, and the index that means none of them.
inline constexpr size_t most_celestials = 64;
inline constexpr uint8_t no_frame = most_celestials;

// The first member of a kind's state, named `body`. It is a sphere.
struct RigidBody {
  Long3 at;
  Long3 velocity;
  Long3 spin;  // In the world's axes, in radians a tick with 30 bits after the point.
  Quaternion facing;
  int32_t radius = 0;
  uint32_t mass = 0;         // In kilograms. With none, no collision moves it.
  uint8_t frame = no_frame;  // The celestial whose gravity it is under.
  bool solid = true;         // Others can run into it.

  static void describe(Describe<RigidBody>& body) {
    body.field("at", &RigidBody::at);
    body.field("velocity", &RigidBody::velocity);
    body.field("spin", &RigidBody::spin);
    body.field("facing", &RigidBody::facing);
    body.field("radius", &RigidBody::radius).range(0, largest_body);
    body.field("mass", &RigidBody::mass);
    body.field("frame", &RigidBody::frame).range(0, no_frame);
    body.field("solid", &RigidBody::solid);
  }
};

// A kind in space.
template <class State>
concept HasBody = std::is_same_v<decltype(State::body), RigidBody>;

// The body of an entity in space, whatever its kind.
inline const RigidBody& body_of(const Head& head) { return *static_cast<const RigidBody*>(state_of(head)); }

// Another solid body that this one will touch during the coming tick.
struct Contact {
  const Head* other = nullptr;
  size_t kind = 0;
  int64_t when = 0;  // As a fraction of the tick, where `unit_one` is all of it.
};

// The region that a position is in, and that region's least corner.
constexpr RegionKey cell_of(const Long3& at) {
  return {.z = static_cast<int32_t>(at.z >> space_cell_shift),
          .y = static_cast<int32_t>(at.y >> space_cell_shift),
          .x = static_cast<int32_t>(at.x >> space_cell_shift)};
}
constexpr Long3 corner_of(const RegionKey& cell) { return Long3{cell.x, cell.y, cell.z} << space_cell_shift; }

}  // namespace myriad
