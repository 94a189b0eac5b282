#include "sim/space/physics.h"

namespace myriad {
namespace {

constexpr int64_t fastest_spin = unit_one;

}  // namespace

void put_beside(Head& head, const Head& other) {
  auto& body = *static_cast<RigidBody*>(state_of(head));
  const RigidBody& model = body_of(other);
  body.at = model.at;
  body.velocity = model.velocity;
  body.frame = model.frame;
}

std::optional<int64_t> time_of_contact(const RigidBody& a, const RigidBody& b) {
  const Long3 gap = b.at - a.at;
  const Long3 step = (b.velocity - a.velocity) >> velocity_shift;
  // No two solid bodies can meet from further, and this keeps the products below within 128 bits.
  if (extent(gap) > kilometres(16) || extent(step) > kilometres(16)) return std::nullopt;
  const int64_t touching = int64_t{a.radius} + b.radius;
  const Int128 clearance = dot(gap, gap) - Int128{touching} * touching;
  if (clearance <= 0) return 0;
  const Int128 closing = -dot(gap, step);
  const Int128 speed_squared = dot(step, step);
  const Int128 discriminant = closing * closing - speed_squared * clearance;
  if (closing <= 0 || discriminant < 0) return std::nullopt;
  const Int128 first = std::max<Int128>(closing - wide_sqrt(discriminant), 0);
  if (first > speed_squared) return std::nullopt;
  return static_cast<int64_t>((first << unit_shift) / speed_squared);
}

int64_t rebound(RigidBody& body, std::span<const Contact> contacts, int64_t elasticity) {
  if (body.mass == 0 || !body.solid) return 0;
  Long3 change;
  Long3 too_early;
  int64_t hardest = 0;
  for (const Contact& contact : contacts) {
    const RigidBody& other = body_of(*contact.other);
    const Long3 relative = other.velocity - body.velocity;
    const Long3 normal = direction_of(other.at - body.at + scaled(relative >> velocity_shift, contact.when));
    const int64_t parting = multiply_shift(-along(relative, normal), unit_one + elasticity, unit_shift);
    if (parting <= 0) continue;
    const int64_t share =
        other.mass == 0 ? parting : multiply_divide(parting, other.mass, int64_t{other.mass} + body.mass);
    const Long3 kick = scaled(normal, -share);
    change += kick;
    too_early += scaled(kick, contact.when);
    hardest = std::max(hardest, share);
  }
  body.velocity += change;
  // The new velocity will carry it for the whole tick, though it had the old one until they touched.
  body.at -= too_early >> velocity_shift;
  return hardest;
}

void fly(RigidBody& body, const Sky& sky, const Long3& push, const Long3& twist) {
  if (!sky.is_settled_in(body)) body.frame = sky.frame_at(body.at);
  body.velocity += sky.gravity_on(body) + push;
  if (body.solid) body.velocity = boxed(body.velocity, fastest_solid);
  body.at = boxed(body.at + (body.velocity >> velocity_shift), space_edge);
  body.spin = boxed(body.spin + twist, fastest_spin);
  body.facing = turned(body.facing, body.spin);
}

}  // namespace myriad
